from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm, UsernameField
from django.contrib.auth.models import User
from django.http import HttpRequest

from recruiter.models import EmailDigest, ManagerAnswer, Opening, Role
from recruiter.views.selection import Refused, posted_ids

LONGEST_MESSAGE = 2000


def _text_field(name: str, longest: int) -> forms.CharField:
    errors = {
        "max_length": f"The {name} has %(show_value)d characters. Shorten it to %(limit_value)d.",
        "null_characters_not_allowed": f"The {name} has a null character, which cannot be stored.",
    }
    return forms.CharField(required=False, max_length=longest, error_messages=errors)


def _saying(message: str) -> dict[str, str]:
    return {"required": message, "invalid_choice": message}


class CoverForm(forms.Form):
    message = _text_field("cover message", LONGEST_MESSAGE)


class InvitationForm(forms.Form):
    email = forms.EmailField(
        required=False, max_length=254, error_messages={"invalid": "That is not an email address."}
    )
    role = forms.ChoiceField(choices=Role.choices, error_messages=_saying("Choose a role."))


class AnswerForm(forms.Form):
    choice = forms.ChoiceField(
        choices=ManagerAnswer.choices, error_messages=_saying("Choose Interview, Pass or Discuss.")
    )
    comment = _text_field("comment", 10_000)


class AddressForm(forms.Form):
    email = forms.EmailField(max_length=254, error_messages={"invalid": "That is not an email address."})


class DigestForm(forms.Form):
    frequency = forms.ChoiceField(
        choices=EmailDigest.Frequency.choices, error_messages=_saying("Choose how often.")
    )


class NewAccountForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["first_name", "last_name", "username"]
        field_classes = {"username": UsernameField}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs.pop("autofocus")


def valid(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise Refused(str(next(iter(form.errors.values()))[0]))
    return form.cleaned_data


def chosen_columns(
    request: HttpRequest, opening: Opening, key: str, before: list[int] | None
) -> list[int] | None:
    """The ticks of one recipient in the Share menu, as `Membership.columns` has them."""
    if key not in request.POST.getlist("columns-for"):
        return before
    offered = set(opening.columns.filter(for_managers=True).values_list("pk", flat=True))
    ticked = offered & posted_ids(request, f"columns-{key}")
    return None if ticked == offered else sorted(ticked)
