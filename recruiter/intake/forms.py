from typing import IO, Any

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
    # Django drops the folders from a file's name, so those of a dropped folder come beside the files.
    paths = forms.JSONField(required=False)

    def named_files(self) -> list[tuple[str, IO[bytes]]]:
        files, paths = self.cleaned_data["resumes"], self.cleaned_data["paths"]
        if not (isinstance(paths, list) and len(paths) == len(files)):
            paths = [None] * len(files)
        return [
            (path if path and isinstance(path, str) else file.name or "", file)
            for path, file in zip(paths, files, strict=True)
        ]
