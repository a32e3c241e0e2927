from django import forms
from django.contrib.auth.forms import BaseUserCreationForm, UsernameField
from django.contrib.auth.models import User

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
