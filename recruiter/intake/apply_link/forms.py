import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from django import forms

from extraction.reading.formats import READABLE
from extraction.reading.sniff import sniff
from recruiter.intake.unpacking import MB, label
from recruiter.models import Opening, PrivacyNotice

LARGEST_FILE = 10 * MB
LONGEST_NAME = 150
TOO_LARGE = f"The file is larger than {LARGEST_FILE // MB} MB. Choose a smaller copy."

# Control characters, and the marks that turn the text after them around.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True, slots=True)
class SentFile:
    name: str
    data: bytes
    format: str


class ApplyForm(forms.Form):
    """Its errors follow from what was sent alone, and never from who has applied."""

    name = forms.CharField(
        label="Your name",
        max_length=LONGEST_NAME,
        widget=forms.TextInput({"autocomplete": "name", "dir": "auto"}),
        error_messages={
            "required": "Enter your name.",
            "max_length": "Your name has %(show_value)d characters. Shorten it to %(limit_value)d.",
        },
    )
    email = forms.EmailField(
        label="Your email address",
        widget=forms.EmailInput({"autocomplete": "email"}),
        error_messages={
            "required": "Enter your email address.",
            "invalid": "Enter an email address such as name@example.com.",
        },
    )
    resume = forms.FileField(
        label="Your resume",
        help_text=f"One PDF, Word, OpenDocument or text file, or a scan, of up to {LARGEST_FILE // MB} MB.",
        error_messages={
            "required": "Choose your resume’s file.",
            "empty": "The file is empty. Choose another copy.",
        },
    )
    # The notice may be rewritten while the page is open, so the page says which version it showed.
    notice = forms.ModelChoiceField(
        PrivacyNotice.objects.none(),
        to_field_name="version",
        error_messages=dict.fromkeys(
            ["required", "invalid_choice"], "Read the privacy notice below, and send the form again."
        ),
    )

    def __init__(self, opening: Opening, *sent: Any) -> None:
        super().__init__(*sent)
        self.fields["notice"].queryset = opening.privacy_notices.all()  # type: ignore[attr-defined]

    def clean_name(self) -> str:
        name = " ".join(_UNPRINTABLE.sub(" ", self.cleaned_data["name"]).split())
        if not any(map(str.isalpha, name)):
            raise forms.ValidationError("Enter your name, in letters of any alphabet.")
        return unicodedata.normalize("NFC", name)

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"]
        if not email.isprintable():  # Django lets control characters through inside quotation marks
            raise forms.ValidationError(self.fields["email"].error_messages["invalid"])
        return email

    def clean_resume(self) -> SentFile:
        """What can be told at once is said while the applicant can still choose another file."""
        file = self.cleaned_data["resume"]
        if file.size > LARGEST_FILE:
            raise forms.ValidationError(TOO_LARGE)
        data = file.read()
        format = sniff(data)
        if format == "encrypted":
            raise forms.ValidationError("The file is protected by a password. Choose a copy without one.")
        if format not in READABLE:
            raise forms.ValidationError("This kind of file cannot be read. Save your resume as a PDF.")
        return SentFile(label(file.name), data, format)
