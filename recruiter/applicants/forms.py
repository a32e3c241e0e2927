from django import forms


class NoteForm(forms.Form):
    text = forms.CharField(
        max_length=10_000,
        error_messages={
            "required": "The note is empty.",
            "max_length": "The note has %(show_value)d characters. Shorten it to %(limit_value)d.",
        },
    )
    for_managers = forms.BooleanField(required=False)
