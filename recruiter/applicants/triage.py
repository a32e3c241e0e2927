"""Seen and unseen, and stages. Only a person's request leads here."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID, uuid4

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from recruiter.applicants import masking
from recruiter.models import Application, Seen, Stage, StageChange, log
from recruiter.models.connections import webhooks

RECENT = timedelta(hours=12)  # a stray Z must not take back what was decided last week


@dataclass(frozen=True)
class Undone:
    reversals: list[StageChange]
    overtaken: list[Application]  # their stage was set again since, so they keep it
    merged: list[Application]  # since the move, whose earlier stage was another applicant's


def seen_by(user: User) -> Exists:
    """A condition on applications: whether the user has seen them."""
    return Exists(Seen.objects.filter(application=OuterRef("pk"), user=user))


@transaction.atomic
def mark_seen(user: User, application: Application) -> None:
    # A merge may be ending the application.
    if Application.objects.filter(pk=application.pk).select_for_update(no_key=True).exists():
        Seen.objects.bulk_create([Seen(application=application, user=user)], ignore_conflicts=True)


def mark_unseen(user: User, application: Application) -> None:
    Seen.objects.filter(application=application, user=user).delete()


@transaction.atomic
def set_stage(user: User, applications: QuerySet[Application], stage: Stage) -> list[StageChange]:
    """Returns the changes, which share one `move`. Applications that are at the stage already have none."""
    move = uuid4()
    changes = _apply(
        [
            StageChange(application=each, move=move, before=each.stage, after=stage, changed_by=user)
            for each in _locked(applications)
            if each.stage != stage
        ]
    )
    _log(log.Action.SET_STAGE, user, changes)
    _reveal(user, changes)
    return changes


@transaction.atomic
def undo(user: User, applications: QuerySet[Application], move: UUID) -> Undone:
    """Takes back what the user's move did to these applications, unless something came after it."""
    moved = _locked(
        applications.filter(
            pk__in=StageChange.objects.filter(move=move, changed_by=user).values("application")
        )
    )
    changes = list(standing_changes().filter(application__in=moved).order_by("id"))
    latest = {change.application_id: change for change in changes}
    still_standing = {change.application_id for change in changes if change.move == move}
    reversals, overtaken, merged, reversal = [], [], [], uuid4()
    for application in (each for each in moved if each.pk in still_standing):
        change = latest[application.pk]
        if change.files is not None:
            merged.append(application)
            continue
        if change.move != move:
            overtaken.append(application)
            continue
        reversals.append(
            StageChange(
                application=application,
                move=reversal,
                before=application.stage,
                after=change.before,
                undoes=change,
                changed_by=user,
            )
        )
    _log(log.Action.UNDID_STAGE, user, _apply(reversals))
    _reveal(user, reversals)
    return Undone(reversals, overtaken, merged)


def last_change(user: User, among: QuerySet[Application]) -> StageChange | None:
    recent = standing_changes().filter(changed_by=user, changed_at__gt=timezone.now() - RECENT)
    return recent.filter(application__in=among).first()


def merged_since(user: User, among: QuerySet[Application], change: StageChange | None) -> Application | None:
    """An applicant whom the user merged after that change."""
    since = change.changed_at if change else timezone.now() - RECENT
    merged = among.filter(person__merges__merged_by=user, person__merges__merged_at__gt=since)
    return merged.order_by("person__merges__id").last()


def standing_changes() -> QuerySet[StageChange]:
    return StageChange.objects.filter(undoes=None, undone_by=None)


def _reveal(user: User, changes: list[StageChange]) -> None:
    revealed = {each.pk for each in masking.reveal_at_stage(user, (each.application_id for each in changes))}
    for change in changes:
        change.application.revealed |= change.application_id in revealed


def _locked(applications: QuerySet[Application]) -> list[Application]:
    # Always in one order, so that two moves of overlapping selections cannot deadlock.
    return list(
        applications.select_related("person", "opening").select_for_update(of=["self"]).order_by("pk")
    )


def _log(action: log.Action, user: User, changes: list[StageChange]) -> None:
    moved = defaultdict(list)
    for change in changes:
        moved[change.application.opening_id, change.after].append(change.application_id)
    for (opening, stage), applications in moved.items():
        log.record(action, user, opening=opening, applications=applications, stage=stage)


def _apply(changes: list[StageChange]) -> list[StageChange]:
    for change in changes:
        change.application.stage = change.after
    Application.objects.bulk_update([change.application for change in changes], ["stage"])
    webhooks.announce_stages(change.application for change in changes)
    return StageChange.objects.bulk_create(changes)
