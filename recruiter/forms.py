from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm, UsernameField
from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile

from recruiter.models import Opening, Role


class FirstAdminForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": UsernameField}


class OpeningForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Opening
        fields = ["name"]


class MemberForm(forms.Form):
    user = forms.ModelChoiceField(
        User.objects.filter(is_active=True),
        error_messages={"required": "Choose an account.", "invalid_choice": "That account is not active."},
    )
    role = forms.ChoiceField(choices=Role.choices)


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.Field):
    """Takes every file as it is. A bad one gets its reason in the ledger, and doesn't stop the others."""

    widget = ManyFilesInput
    default_error_messages = {"required": "Choose at least one file."}

    def to_python(self, value: Any) -> "list[UploadedFile[bytes]]":
        return list(value or [])


class UploadForm(forms.Form):
    resumes = ManyFilesField()


class NoteForm(forms.Form):
    text = forms.CharField(
        max_length=10_000,
        error_messages={
            "required": "The note is empty.",
            "max_length": "The note has %(show_value)d characters. Shorten it to %(limit_value)d.",
        },
    )
    for_managers = forms.BooleanField(required=False)


class ReportForm(forms.Form):
    version = forms.CharField()
    note = forms.CharField(required=False, max_length=500)
