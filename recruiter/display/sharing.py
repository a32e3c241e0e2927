"""Shares, cover messages and answers, shaped for the grid and for the page of shared applicants."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.db.models.functions import Now

from recruiter.accounts import invitations, permissions
from recruiter.accounts.names import name_of
from recruiter.applicants import replies
from recruiter.display.masks import covered_for_all
from recruiter.models import Application, Opening, PendingShare, Share


@dataclass(frozen=True, slots=True)
class Cover:
    """A cover message, once for all the applicants that it came with."""

    by: User
    to: User
    at: datetime
    text: str
    applications: list[Application]


@dataclass(frozen=True, slots=True)
class Mark:
    kind: str  # shared, answered or unread
    text: str


def covers(shares: QuerySet[Share]) -> list[Cover]:
    """The latest first."""
    shown = shares.exclude(message="").select_related(
        "shared_by", "manager__user", "application__person", "application__opening"
    )
    groups = defaultdict(list)
    for share in shown.order_by("application__received_at", "application"):
        groups[share.shared_by, share.manager, share.message].append(share)
    found = [
        Cover(by, to.user, max(s.shared_at for s in own), message_of(own[0]), [s.application for s in own])
        for (by, to, _), own in groups.items()
    ]
    return sorted(found, key=lambda each: each.at, reverse=True)


def marks(
    user: User, opening: Opening, applications: Collection[int], *, recruits: bool
) -> dict[int, list[Mark]]:
    """The caller has checked that these applications may be seen. A few queries, however many they are."""
    found = defaultdict(list)
    for application, mark in _marks(user, opening, applications, recruits):
        found[application].append(mark)
    return found


def _marks(
    user: User, opening: Opening, applications: Collection[int], recruits: bool
) -> Iterator[tuple[int, Mark]]:
    notes = permissions.notes(user, opening).filter(application__in=applications)
    for application, answers in replies.standing_answers(notes).items():
        for note in answers:
            who = "You" if note.written_by == user else name_of(note.written_by)
            yield application, Mark("answered", f"{who}: {note.get_answer_display()}")
    if recruits:
        waiting = replies.unanswered(Share.objects.filter(application__in=applications))
        for share in waiting.select_related("manager__user").order_by("pk"):
            yield share.application_id, Mark("shared", f"Shared with {name_of(share.manager.user)}")
    if recruits and invitations.pending(opening).exists():
        invited = PendingShare.objects.filter(
            upload__application__in=applications, invitation__expires_at__gt=Now()
        ).annotate(whole=invitations.has_every_file())
        for application, whole in sorted(set(invited.values_list("upload__application", "whole"))):
            yield application, Mark("shared", "Shared by invitation" if whole else "Merged: share again")
    for application in set(replies.unread_among(notes, user).values_list("application", flat=True)):
        yield application, Mark("unread", "Unread")


def message_of(share: Share) -> str:
    """Masked for all the applicants that it came with, since it can name any of them."""
    opening = share.application.opening
    if not opening.masked_until:
        return share.message
    about = opening.applications.filter(shares__message=share.message).select_related("person")
    return covered_for_all(about, share.message)
