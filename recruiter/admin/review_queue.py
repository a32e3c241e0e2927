"""One flagged fact at a time, in place of the admin's list and form."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions
from recruiter.admin.base import RecordAdmin, found
from recruiter.display import highlights, kinds
from recruiter.display.sheet import Shown, sheet, standing
from recruiter.models import Decision, Fact, LostDecision, Resume
from recruiter.review import decisions
from recruiter.review.forms import DecisionForm, ScopeForm
from recruiter.review.queue import Queue, lost_decisions

LOST_A_PAGE = 50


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
            path("lost/", view(self.lost_view), name="recruiter_fact_lost"),
        ]

    def first_view(self, request: HttpRequest) -> HttpResponse:
        scope = _scope(request)
        queue = scope.queue()
        if first := queue.facts.first():
            return _go(scope, first)
        return self.page(request, "admin/review/empty.html", _queue_context(scope, queue))

    def fact_view(self, request: HttpRequest, fact_id: int) -> HttpResponse:
        scope, fact = _scope(request), self.get_queryset(request).filter(pk=fact_id).first()
        if fact is None:
            messages.warning(request, "That fact is gone: a newer reading replaced it. Nothing was saved.")
            return _go(scope, None)
        queue = scope.queue()
        beside, following = queue.beside(fact), queue.next_after(fact)
        if request.method == "POST":
            made = self._decide(request, fact.resume, fact)
            if not made or made[0].action == Decision.Action.ADD:
                return _go(scope, fact)
            return _go(scope, None if scope.back else beside[0] if len(made) <= len(beside) else following)
        marks = highlights.fact_marks(Shown(fact))
        context = _queue_context(scope, queue) | self._resume_context(request, fact.resume, marks)
        context |= {
            "fact": fact,
            "shown": Shown(fact),
            "beside": [Shown(each) for each in beside],
            "following": None if scope.back else following,
            "reason": queue.reasons.get(fact.pk),
            "entry": next((entry for entry in context["entries"] if entry.key == fact.entry), None),
        }
        return self.page(request, "admin/review/fact.html", context)

    def missed_view(self, request: HttpRequest, resume_id: int) -> HttpResponse:
        resumes = permissions.resumes(permissions.user_of(request)).exclude(extraction=None)
        resume, scope = found(resumes, str(resume_id)), _scope(request)
        if request.method == "POST":
            self._decide(request, resume, None)
            return redirect(request.path + scope.query)
        marks = [highlights.fact_marks(each)[0] for each in standing(resume.facts.all())]
        context = _queue_context(scope, scope.queue()) | self._resume_context(request, resume, marks)
        return self.page(request, "admin/review/missed.html", context | {"title": "Add a missed fact"})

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
        return _go(_scope(request), self.get_queryset(request).filter(pk__in=affected).first())

    def lost_view(self, request: HttpRequest) -> HttpResponse:
        if request.method == "POST":
            lost = found(LostDecision.objects.all(), request.POST.get("decision", ""))
            decisions.dismiss(permissions.user_of(request), lost)
            return redirect(request.get_full_path())
        self.log_view(request)
        listed = lost_decisions().select_related("decision__resume__person", "decision__decided_by")
        uploads = permissions.originals(permissions.user_of(request)).select_related("batch")
        pages = Paginator(
            listed.prefetch_related(Prefetch("decision__resume__uploads", uploads)), LOST_A_PAGE
        )
        context = {
            "title": "Decisions that were not carried over",
            "page": pages.get_page(request.GET.get("page")),
        }
        return self.page(request, "admin/review/lost.html", context)

    def _decide(self, request: HttpRequest, resume: Resume, fact: Fact | None) -> list[Decision]:
        try:
            made = DecisionForm(request.POST).decide(permissions.user_of(request), resume, fact)
        except decisions.ReviewError as error:
            messages.error(request, str(error))
            return []
        values = ", ".join(f"“{each.value}”" for each in made)
        messages.success(request, f"{made[0].get_action_display()}: {values}.")
        return made

    def _resume_context(
        self, request: HttpRequest, resume: Resume, marks: list[highlights.Mark]
    ) -> dict[str, Any]:
        assert resume.extraction
        self.log_view(request, resume=resume.pk)
        facts = sheet(standing(resume.facts.all()), resume.entries)
        return {
            "resume": resume,
            "upload": permissions.originals(permissions.user_of(request)).filter(resume=resume).first(),
            "crops": highlights.crops(resume.extraction.pages, marks),
            "pieces": highlights.plain_pieces(resume.extraction.text, marks),
            "entries": facts.jobs + facts.education,
            "kinds": kinds.LABELS.items(),
        }


def _scope(request: HttpRequest) -> ScopeForm:
    return ScopeForm(permissions.user_of(request), request.GET)


def _go(scope: ScopeForm, fact: Fact | None) -> HttpResponse:
    """With no fact, back to the resume that the reviewer came from, or to the head of the queue."""
    if fact:
        return redirect(reverse("admin:recruiter_fact_change", args=[fact.pk]) + scope.query)
    return redirect(scope.back or reverse("admin:recruiter_fact_changelist") + scope.query)


def _queue_context(scope: ScopeForm, queue: Queue) -> dict[str, Any]:
    return {
        "title": "Review queue",
        "scope": scope,
        "queue": queue,
        "lost_count": lost_decisions().count(),
        "undoable": decisions.last_undoable(scope.user),
    }
