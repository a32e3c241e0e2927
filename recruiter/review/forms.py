from django import forms


class ReportForm(forms.Form):
    version = forms.CharField()
    note = forms.CharField(required=False, max_length=500)
