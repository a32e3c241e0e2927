from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.http import QueryDict
from django.utils.http import url_has_allowed_host_and_scheme

from extraction.claims import Kind
from extraction.document import Span
from recruiter.accounts import permissions
from recruiter.display import kinds
from recruiter.models import Decision, Fact, Opening, Resume, Stage
from recruiter.review import decisions
from recruiter.review.queue import Queue


class ReportForm(forms.Form):
    version = forms.CharField()
    note = forms.CharField(required=False, max_length=500)


class ScopeForm(forms.Form):
    """Which part of the queue is being worked on. A value that means nothing is ignored."""

    opening: "forms.ModelChoiceField[Opening]" = forms.ModelChoiceField(
        None, required=False, empty_label="Every opening", widget=forms.Select({"aria-label": "Opening"})
    )
    stage = forms.ChoiceField(
        required=False,
        choices=[("", "Any stage"), *Stage.choices],
        widget=forms.Select({"aria-label": "Stage"}),
    )
    all = forms.BooleanField(required=False)
    next = forms.CharField(required=False)  # the resume page that the reviewer came from

    def __init__(self, user: User, query: QueryDict) -> None:
        super().__init__(query)
        self.user = user
        opening: Any = self.fields["opening"]
        opening.queryset = permissions.openings(user)
        self.full_clean()

    @property
    def back(self) -> str:
        address: str = self.cleaned_data.get("next", "")
        return address if address.startswith("/") and url_has_allowed_host_and_scheme(address, None) else ""

    @property
    def query(self) -> str:
        kept = {name: self.data[name] for name, value in self.cleaned_data.items() if value}
        return f"?{urlencode(kept)}" if kept else ""

    def queue(self) -> Queue:
        chosen = self.cleaned_data
        applications = permissions.applications(self.user, chosen.get("opening"))
        return Queue(applications, stage=chosen.get("stage", ""), everything=chosen["all"])


class DecisionForm(forms.Form):
    accept = forms.IntegerField(required=False)
    action = forms.ChoiceField(
        required=False, choices=[(each, each) for each in ("correct", "reject", "add", "accept-entry")]
    )
    version = forms.CharField(required=False)
    beside = forms.CharField(required=False)  # "id:version" for each other doubt of the job or degree
    start = forms.IntegerField(required=False)
    end = forms.IntegerField(required=False)
    quote = forms.CharField(required=False)
    kind = forms.ChoiceField(required=False, choices=list(kinds.LABELS.items()))
    entry = forms.CharField(required=False)

    def decide(self, user: User, resume: Resume, fact: Fact | None) -> list[Decision]:
        if not self.is_valid():
            raise BadRequest
        data = self.cleaned_data
        span = Span(data["start"] or 0, data["end"] or 0)
        if data["action"] == "add":
            if not data["kind"]:
                raise decisions.ReviewError("Choose what kind of fact this is.")
            return [decisions.add(user, resume, Kind(data["kind"]), span, data["quote"], data["entry"])]
        if fact and data["action"] == "correct":
            return [decisions.correct(user, fact, data["version"], span, data["quote"])]
        if fact and data["action"] == "reject":
            return [decisions.reject(user, fact, data["version"])]
        if fact and data["action"] == "accept-entry":
            return decisions.accept_together(user, resume, {fact.pk: data["version"], **self._beside()})
        if fact and data["accept"] is not None:
            return [decisions.accept(user, fact, data["version"], data["accept"])]
        raise BadRequest

    def _beside(self) -> dict[int, str]:
        pairs = [each.partition(":") for each in self.cleaned_data["beside"].split()]
        if not all(pk.isdecimal() for pk, _, _ in pairs):
            raise BadRequest
        return {int(pk): version for pk, _, version in pairs}
