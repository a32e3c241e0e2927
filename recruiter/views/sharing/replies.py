"""The page of shared applicants, where hiring managers answer and recruiters read the answers."""

from collections import defaultdict
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET, require_POST

from recruiter.accounts import permissions
from recruiter.applicants import replies
from recruiter.applicants.replies import Team
from recruiter.display import sharing
from recruiter.grid.controls import Controls
from recruiter.grid.filters import Filter
from recruiter.grid.rows import Row, rows
from recruiter.models import ManagerAnswer, Note, Share, log
from recruiter.views import selection
from recruiter.views.access import application_or_404
from recruiter.views.selection import Refused, posted_ids, saying_why_not
from recruiter.views.sharing.forms import AnswerForm, valid


@dataclass(frozen=True, slots=True)
class Card:
    row: Row
    notes: list[Note]  # the oldest first, without the user's own answers
    waiting_for: list[User]
    can_answer: bool
    own: Note | None  # the user's answer


@require_GET
def shared(request: HttpRequest, opening_id: int) -> HttpResponse:
    user = permissions.user_of(request)
    opening = get_object_or_404(permissions.openings(user), pk=opening_id)
    recruits = permissions.can_recruit(user, opening)
    parameters = QueryDict(mutable=True)
    parameters["team"] = next((each for each in Team if each == request.GET.get("team")), Team.SHARED)
    parameters["after"] = request.GET.get("after", "")
    chosen = Filter(user, opening, parameters)
    window = Controls(chosen, parameters).window()
    cards = _cards(user, rows(window.ids, [] if recruits else chosen.columns))
    shown = [note.pk for card in cards for note in card.notes]
    context = {
        "opening": opening,
        "recruits": recruits,
        "filter": chosen,
        "window": window,
        "tabs": [each for each in Team if recruits or each != Team.ANSWERED],
        "covers": sharing.covers(Share.objects.filter(application__in=window.ids, manager__user=user)),
        "cards": cards,
        "unread": set(replies.unread(user).filter(pk__in=shown).values_list("pk", flat=True)),
        "choices": list(ManagerAnswer),
    }
    response = render(request, "sharing/shared.html", context)
    with transaction.atomic():
        replies.mark_read(user, shown)
        log.record(log.Action.VIEWED_SHARED, user, opening=opening.pk, applications=window.ids)
    return response


@require_POST
@saying_why_not
def answer(request: HttpRequest, application_id: int) -> HttpResponse:
    user = permissions.user_of(request)
    with transaction.atomic():
        application = application_or_404(request, application_id, lock=True)
        if not application.shares.filter(manager__user=user).exists():
            raise Refused("Only a hiring manager with whom this applicant is shared can answer.")
        if application.pk != application_id:
            raise Refused("Not saved: this applicant was merged with another. Reload the page.")
        form = valid(AnswerForm(request.POST))
        own = replies.answer(user, application, ManagerAnswer(form["choice"]), form["comment"])
    if "HX-Request" not in request.headers:
        return selection.answer(request, f"Your answer was saved: {own.get_answer_display()}.")
    context = {"application": application, "own": own, "choices": list(ManagerAnswer), "saved": True}
    response = render(request, "sharing/_answer.html", context)
    response["HX-Trigger"] = "applications-changed"
    return response


@require_POST
@transaction.atomic
def mark_read(request: HttpRequest, application_id: int) -> HttpResponse:
    """The Notes tab names the notes that it shows, so that one written meanwhile stays unread."""
    own = application_or_404(request, application_id).notes.filter(pk__in=posted_ids(request, "note"))
    replies.mark_read(permissions.user_of(request), list(own.values_list("pk", flat=True)))
    return HttpResponse(status=204)


def _cards(user: User, shown: list[Row]) -> list[Card]:
    ids = [row.application.pk for row in shown]
    notes, waiting = defaultdict(list), defaultdict(list)
    readable = permissions.notes(user).filter(application__in=ids)
    for note in readable.select_related("written_by").order_by("written_at", "pk"):
        if not (note.answer and note.written_by == user):
            notes[note.application_id].append(note)
    shares = replies.shares(user).filter(application__in=ids)
    for share in replies.unanswered(shares).exclude(manager__user=user).select_related("manager__user"):
        waiting[share.application_id].append(share.manager.user)
    asked = set(shares.filter(manager__user=user).values_list("application", flat=True))
    own = {pk: each[0] for pk, each in replies.standing_answers(readable.filter(written_by=user)).items()}
    return [
        Card(row, notes[pk], waiting[pk], pk in asked, own.get(pk))
        for pk, row in zip(ids, shown, strict=True)
    ]
