from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile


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
