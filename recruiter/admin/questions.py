"""What admins decide about columns in plain words: the credentials, and whether questions go to the model."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.core.exceptions import BadRequest
from django.db.models import Func, TextField, Value
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils import timezone

from extraction.questions.credentials import AMBIGUOUS
from extraction.skills import EXACT
from recruiter.accounts import permissions
from recruiter.admin.base import LogsChanges, RecordAdmin
from recruiter.answering import credentials, passages, switch
from recruiter.models import Column, Credential, IndexJob, ModelAnswer, QuestionJob, log

_MARKS = AMBIGUOUS + EXACT
_PLAIN_NAME = Lower(Func("name", Value(_MARKS), function="ltrim", output_field=TextField()))


class CredentialForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        help_texts = {"name": "It may begin with ?, as an alias may. After !, its capitals must match."}

    def clean(self) -> None:
        for field, text in list(self.cleaned_data.items()):
            lines = text.splitlines() if isinstance(text, str) else []
            if bare := next(
                (each for each in lines if each.strip() and not any(map(str.isalnum, each))), None
            ):
                self.add_error(field, f"“{bare.strip()}” has no letter or digit to look for.")


class CredentialAdmin(LogsChanges, RecordAdmin):
    form = CredentialForm
    fields = ["name", "aliases", "families", "in_use"]
    list_display = ["plain_name", "also_written", "counts_as", "origin", "in_use"]
    list_filter = ["in_use"]
    search_fields = ["name", "aliases", "families"]
    ordering = [_PLAIN_NAME]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return permissions.is_admin(request.user)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return permissions.is_admin(request.user)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # A built-in one would only come back. It can be taken out of use instead.
        return permissions.is_admin(request.user) and not (obj and obj.changed_at is None)

    @admin.display(description="Name", ordering=_PLAIN_NAME)
    def plain_name(self, credential: Credential) -> str:
        return credential.name.lstrip(_MARKS)

    @admin.display
    def also_written(self, credential: Credential) -> str:
        return ", ".join(each.lstrip(_MARKS) for each in credential.aliases.splitlines())

    @admin.display
    def counts_as(self, credential: Credential) -> str:
        return ", ".join(credential.families.splitlines())

    @admin.display
    def origin(self, credential: Credential) -> str:
        return "Added or edited here" if credential.changed_at else "Built in"

    def record_change(self, request: HttpRequest, pk: int, **details: Any) -> None:
        log.record(log.Action.CHANGED_CREDENTIALS, permissions.user_of(request), credential=pk, **details)

    def save_model(self, request: HttpRequest, obj: Credential, form: Any, change: bool) -> None:
        obj.changed_at = timezone.now()
        obj.save()

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        credentials.list_built_in()
        return super().changelist_view(request, {"title": "Credentials"})


class QuestionsAdmin(RecordAdmin):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.questions_view)
        return [path("", view, name="recruiter_questionswitch_changelist")]

    def questions_view(self, request: HttpRequest) -> HttpResponse:
        if request.method == "POST":
            on = {"on": True, "off": False}.get(request.POST.get("switch", ""))
            if on is None:
                raise BadRequest
            switch.turn(on=on)
            log.record(log.Action.SWITCHED_QUESTIONS, permissions.user_of(request), on=on)
            return redirect(request.path)
        context = {
            "title": "Questions",
            "endpoint": settings.ENDPOINT,
            "on": switch.is_on(),
            "asking": Column.objects.exclude(model_use=Column.ModelUse.NOBODY).count(),
            "answers": ModelAnswer.objects.count(),
            "runs_to_come": QuestionJob.objects.count(),
            "encoder_problem": passages.encoder_problem(),
            "to_index": IndexJob.objects.count(),
        }
        return self.page(request, "admin/questions.html", context)
