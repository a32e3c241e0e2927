"""One flagged fact at a time, in place of the admin's list and form."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from extraction.claims import Kind
from extraction.document import Span
from recruiter.accounts import permissions
from recruiter.admin.base import RecordAdmin, found
from recruiter.display import highlights, kinds
from recruiter.display.sheet import Shown, sheet, standing
from recruiter.grid.dependencies import depended_on
from recruiter.models import Decision, Fact, Resume
from recruiter.review import decisions, queue

QUEUE, ONE_FACT = "admin:recruiter_fact_changelist", "admin:recruiter_fact_change"


class DecisionForm(forms.Form):
    accept = forms.IntegerField(required=False)
    action = forms.ChoiceField(
        required=False, choices=[(each, each) for each in ("correct", "reject", "add")]
    )
    version = forms.CharField(required=False)
    start = forms.IntegerField(required=False)
    end = forms.IntegerField(required=False)
    quote = forms.CharField(required=False)
    kind = forms.ChoiceField(required=False, choices=list(kinds.LABELS.items()))
    entry = forms.CharField(required=False)

    def decide(self, user: User, resume: Resume, fact: Fact | None) -> Decision:
        if not self.is_valid():
            raise BadRequest
        data = self.cleaned_data
        span = Span(data["start"] or 0, data["end"] or 0)
        if data["action"] == "add":
            if not data["kind"]:
                raise decisions.ReviewError("Choose what kind of fact this is.")
            return decisions.add(user, resume, Kind(data["kind"]), span, data["quote"], data["entry"])
        if fact and data["action"] == "correct":
            return decisions.correct(user, fact, data["version"], span, data["quote"])
        if fact and data["action"] == "reject":
            return decisions.reject(user, fact, data["version"])
        if fact and data["accept"] is not None:
            return decisions.accept(user, fact, data["version"], data["accept"])
        raise BadRequest


class ReviewQueueAdmin(RecordAdmin):
    def get_queryset(self, request: HttpRequest) -> QuerySet[Fact]:
        return permissions.facts(permissions.user_of(request))

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("", view(self.first_view), name="recruiter_fact_changelist"),
            path("<int:fact_id>/", view(self.fact_view), name="recruiter_fact_change"),
            path("missed/<int:resume_id>/", view(self.missed_view), name="recruiter_fact_missed"),
            path("undo/", view(require_POST(self.undo_view)), name="recruiter_fact_undo"),
        ]

    def first_view(self, request: HttpRequest) -> HttpResponse:
        if first := queue.in_order(self.get_queryset(request)).first():
            return redirect(ONE_FACT, first.pk)
        return self.page(request, "admin/review/empty.html", self._queue_context(request))

    def fact_view(self, request: HttpRequest, fact_id: int) -> HttpResponse:
        facts = self.get_queryset(request)
        fact = facts.filter(pk=fact_id).first()
        if fact is None:
            messages.warning(request, "That fact is gone: a newer reading replaced it. Nothing was saved.")
            return redirect(QUEUE)
        following = queue.next_after(facts, fact)
        if request.method == "POST":
            decision = self._decide(request, fact.resume, fact)
            if decision is None or decision.action == Decision.Action.ADD:
                return redirect(ONE_FACT, fact.pk)
            return redirect(ONE_FACT, following.pk) if following else redirect(QUEUE)
        marks = highlights.fact_marks(Shown(fact))
        context = self._resume_context(request, fact.resume, marks)
        context |= {
            "fact": fact,
            "shown": Shown(fact),
            "following": following,
            "depended_on": bool(depended_on(facts.filter(pk=fact.pk))),
            "entry": next((entry for entry in context["entries"] if entry.key == fact.entry), None),
        }
        return self.page(request, "admin/review/fact.html", context)

    def missed_view(self, request: HttpRequest, resume_id: int) -> HttpResponse:
        resumes = permissions.resumes(permissions.user_of(request)).exclude(extraction=None)
        resume = found(resumes, str(resume_id))
        if request.method == "POST":
            self._decide(request, resume, None)
            return redirect(request.path)
        marks = [highlights.fact_marks(each)[0] for each in standing(resume.facts.all())]
        context = self._resume_context(request, resume, marks) | {"title": "Add a missed fact"}
        return self.page(request, "admin/review/missed.html", context)

    def undo_view(self, request: HttpRequest) -> HttpResponse:
        user = permissions.user_of(request)
        visible = Decision.objects.filter(resume__in=permissions.resumes(user))
        decision = found(visible, request.POST.get("decision", ""))
        affected = list(decision.facts.values_list("pk", flat=True))
        try:
            decisions.undo(user, decision)
            messages.success(request, f"Undone: {decision.get_action_display().lower()} “{decision.value}”.")
        except decisions.ReviewError as error:
            messages.error(request, str(error))
        fact = self.get_queryset(request).filter(pk__in=affected).first()
        return redirect(ONE_FACT, fact.pk) if fact else redirect(QUEUE)

    def _decide(self, request: HttpRequest, resume: Resume, fact: Fact | None) -> Decision | None:
        try:
            decision = DecisionForm(request.POST).decide(permissions.user_of(request), resume, fact)
        except decisions.ReviewError as error:
            messages.error(request, str(error))
            return None
        messages.success(request, f"{decision.get_action_display()}: “{decision.value}”.")
        return decision

    def _queue_context(self, request: HttpRequest) -> dict[str, Any]:
        return {
            "title": "Review queue",
            "remaining": queue.waiting(self.get_queryset(request)).count(),
            "undoable": decisions.last_undoable(permissions.user_of(request)),
        }

    def _resume_context(
        self, request: HttpRequest, resume: Resume, marks: list[highlights.Mark]
    ) -> dict[str, Any]:
        assert resume.extraction
        self.log_view(request, resume=resume.pk)
        facts = sheet(standing(resume.facts.all()), resume.entries)
        return self._queue_context(request) | {
            "resume": resume,
            "upload": permissions.uploads(permissions.user_of(request)).filter(resume=resume).first(),
            "crops": highlights.crops(resume.extraction.pages, marks),
            "pieces": highlights.plain_pieces(resume.extraction.text, marks),
            "entries": facts.jobs + facts.education,
            "kinds": kinds.LABELS.items(),
        }
