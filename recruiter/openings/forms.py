from typing import Any

from django import forms

from recruiter.accounts.forms import OpeningForm
from recruiter.grid.suggestions import LONGEST_ADVERT

LONGEST_NOTICE = 50_000


class CopyForm(OpeningForm):
    with_team = forms.BooleanField(required=False, initial=True)


class TextField(forms.CharField):
    default_error_messages = {
        "max_length": "This has %(show_value)d characters. Shorten it to %(limit_value)d.",
    }

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class TextsForm(forms.Form):
    """What applicants read. The apply link needs both."""

    advert = TextField(max_length=LONGEST_ADVERT, required=False)
    notice = TextField(max_length=LONGEST_NOTICE, required=False)
    digest = forms.CharField(required=False)
