"""Renaming, closing, archiving and copying an opening."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from recruiter.accounts import teams
from recruiter.grid import columns
from recruiter.intake.apply_link import links
from recruiter.models import Event, Opening, Role, log
from recruiter.privacy import retention
from recruiter.privacy.models import Retention

SETTINGS = ["advert", "masked_until"]  # the fields that a copy takes
DOUBLE_CLICK = timedelta(seconds=10)


class StatusChanged(Exception):
    """Its message is for the person who asked."""


def rename(user: User, opening: Opening, name: str) -> None:
    """The caller holds `teams.lock_opening_names`, and has found the name free."""
    if Opening.objects.filter(pk=opening.pk).exclude(name=name).update(name=name):
        log.record(log.Action.CHANGED_OPENING, user, opening=opening.pk, change="name")


@transaction.atomic
def set_status(user: User, opening: Opening, status: Opening.Status, *, seen: str = "") -> None:
    """`seen` is the status that the user saw, so that a late "Close" does not undo a colleague's "Archive".

    No stage changes, and retention runs on as it did: its period is each application's own.
    """
    before = links.locked(opening).status
    if before == status:
        return
    if seen and seen != before:
        raise StatusChanged(
            f"Nothing was changed: since you opened the page, the opening has become {before}."
        )
    Opening.objects.filter(pk=opening.pk).update(status=status)
    log.record(log.Action.CHANGED_OPENING, user, opening=opening.pk, change="status", status=status.value)


def just_copied(user: User, source: Opening, name: str) -> Opening | None:
    """The copy that the first of two clicks made."""
    recent = Event.objects.filter(user=user, at__gt=timezone.now() - DOUBLE_CLICK)
    copies = recent.filter(action=log.Action.CHANGED_OPENING, details__source=source.pk).values("opening")
    return Opening.objects.filter(pk__in=copies, name=name).first()


@transaction.atomic
def copy(user: User, source: Opening, name: str, *, with_team: bool) -> Opening:
    """Never with applicants, the apply link or a legal hold. The name is checked as for `rename`."""
    opening = teams.create_opening(user, name)
    for field in SETTINGS:
        setattr(opening, field, getattr(source, field))
    opening.save(update_fields=SETTINGS)
    if wanted := [columns.copy_of(each) for each in source.columns.all()]:
        columns.add(opening, wanted)
    if notice := source.privacy_notices.first():
        links.write_notice(user, opening, notice.text)
    if days := Retention.objects.filter(opening=source).values_list("days", flat=True).first():
        retention.change(user, opening, days=days, legal_hold=False)
    if with_team:
        for member in source.memberships.filter(user__is_active=True).exclude(user=user).order_by("pk"):
            teams.set_role(opening, member.user, Role(member.role), by=user)
    log.record(log.Action.CHANGED_OPENING, user, opening=opening.pk, change="copied", source=source.pk)
    return opening
