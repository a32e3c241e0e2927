"""Erases what an opening has kept for longer than its retention period. With no period, nothing expires."""

import time
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Now

from recruiter.models import Application, Event, Opening, StageChange, Upload, log
from recruiter.privacy import erasing
from recruiter.privacy.models import Retention

LOOK_EVERY = timedelta(minutes=10)
AT_ONCE = 25
AFTER_A_RESTORE = timedelta(days=1)


def expired(opening: Opening, days: int) -> QuerySet[Application]:
    """The period starts again with each file and each change of stage."""
    cutoff = Now() - timedelta(days=days)
    # And with a separation, which takes from one side the files or stages that kept it.
    separations = Event.objects.filter(action=log.Action.SEPARATED, at__gte=cutoff)
    return opening.applications.filter(
        ~Exists(separations.filter(applications__contains=[OuterRef("pk")])),
        ~Exists(Upload.objects.filter(application=OuterRef("pk"), batch__sent_at__gte=cutoff)),
        ~Exists(StageChange.objects.filter(application=OuterRef("pk"), changed_at__gte=cutoff)),
        received_at__lt=cutoff,
    )


@transaction.atomic
def change(user: User, opening: Opening, *, days: int | None, legal_hold: bool) -> None:
    settings = {"days": days, "legal_hold": legal_hold, "due_at": Now()}
    Retention.objects.update_or_create(opening=opening, defaults=settings)
    log.record(log.Action.CHANGED_RETENTION, user, opening=opening.pk, days=days, legal_hold=legal_hold)


def put_off() -> int:
    """Delays expiry after a restore, since a backup lacks later holds. Returns how many were overdue."""
    Retention.objects.update(due_at=Now() + AFTER_A_RESTORE)
    return sum(expired(each.opening, each.days).count() for each in _in_force() if each.days)


def expire_some(deadline: float) -> None:
    """Works on one opening, and starts nothing after `deadline` on the monotonic clock."""
    due = _in_force().filter(due_at__lte=Now())
    retention = due.select_related("opening").order_by("due_at").first()
    # Postponed before the work, so that one machine does it, and a fault cannot hold up the other openings.
    if retention is None or not due.filter(pk=retention.pk).update(due_at=Now() + LOOK_EVERY):
        return
    assert retention.days
    _expire_unstored(retention.opening)
    # In no fixed order, so that one that always fails cannot hold up the rest.
    waiting = list(expired(retention.opening, retention.days).order_by("?")[:AT_ONCE])
    for application in waiting:
        _expire(application)
        if time.monotonic() > deadline:
            break
    if waiting:
        Retention.objects.filter(pk=retention.pk).update(due_at=Now())


def _in_force() -> QuerySet[Retention]:
    return Retention.objects.filter(days__isnull=False, legal_hold=False)


def _days_now(opening: Opening) -> int | None:
    return _in_force().filter(opening=opening).select_for_update().values_list("days", flat=True).first()


@transaction.atomic
def _expire(application: Application) -> None:
    erasing.lock([application.person_id])
    # A hold, a longer period, a new file or a merge may have come first.
    days, opening = _days_now(application.opening), application.opening
    if days and expired(opening, days).filter(pk=application.pk, person=application.person_id).exists():
        erasing.erase_application(application)


@transaction.atomic
def _expire_unstored(opening: Opening) -> None:
    if days := _days_now(opening):
        old = Upload.objects.filter(batch__opening=opening, batch__sent_at__lt=Now() - timedelta(days=days))
        erasing.erase_unstored(opening, old.filter(resume=None).exclude(name=""))
