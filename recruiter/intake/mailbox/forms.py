from django import forms

from recruiter.intake.mailbox.routes import INBOX


class RouteForm(forms.Form):
    tag = forms.RegexField(
        r"^[A-Za-z0-9]+([._-][A-Za-z0-9]+)*\Z",
        required=False,
        strip=True,
        max_length=40,
        error_messages={
            "invalid": "After the plus, use a to z and digits, with single hyphens or dots between.",
            "max_length": "After the plus, use 40 characters at most.",
        },
    )
    folder = forms.RegexField(
        r"^[^\x00-\x1f\x7f]*\Z",
        required=False,
        strip=True,
        max_length=200,
        error_messages={
            "invalid": "A folder’s name is one line of text.",
            "max_length": "A folder’s name has 200 characters at most.",
        },
    )

    def clean_tag(self) -> str:
        return str(self.cleaned_data["tag"]).lower()

    def clean_folder(self) -> str:
        """IMAP knows the inbox in any case of letters, and no other folder."""
        folder: str = self.cleaned_data["folder"]
        return INBOX if folder.upper() == INBOX else folder
