"""Joining and leaving an opening's team, and sharing applicants with its hiring managers."""

from collections.abc import Collection, Sequence

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet

from recruiter.models import Application, FormerShare, Membership, Opening, Role, Share, log
from recruiter.models.operations import AdvisoryLock


class TeamError(Exception):
    """Its message is for the person who asked."""


@transaction.atomic
def create_opening(user: User, name: str) -> Opening:
    opening = Opening.objects.create(name=name, created_by=user)
    Membership.objects.create(opening=opening, user=user, role=Role.RECRUITER)
    log.record(log.Action.CHANGED_OPENING, user, opening=opening.pk, change="added")
    return opening


@transaction.atomic
def opening_named(user: User | None, name: str) -> Opening:
    """Finds or creates an opening, for an admin or a command. A new one has no team."""
    lock_opening_names()
    if opening := Opening.named(name):
        return opening
    opening = Opening.objects.create(name=name, created_by=user)
    log.record(log.Action.CHANGED_OPENING, user, opening=opening.pk, change="added")
    return opening


def lock_opening_names() -> None:
    """Until the transaction ends, a name that was found free stays free."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [AdvisoryLock.NAMING_OPENINGS])


@transaction.atomic
def set_role(opening: Opening, user: User, role: Role, *, by: User | None = None) -> None:
    if role != Role.RECRUITER:
        _keep_a_recruiter(opening, user)
    if opening.memberships.filter(user=user, role=role).exists():
        return
    membership, _ = Membership.objects.update_or_create(opening=opening, user=user, defaults={"role": role})
    log_role(opening.pk, user.pk, role, by=by)
    if role == Role.RECRUITER:
        end_shares(membership)


@transaction.atomic
def remove(opening: Opening, user: User, *, by: User | None = None) -> None:
    _keep_a_recruiter(opening, user)
    opening.memberships.filter(user=user).delete()
    log_role(opening.pk, user.pk, None, by=by)


def log_role(opening: int, account: int, role: str | None, *, by: User | None) -> None:
    log.record(log.Action.CHANGED_TEAM, by, opening=opening, account=account, role=role or "none")


def managers(opening: Opening) -> QuerySet[Membership]:
    return opening.memberships.filter(role=Role.MANAGER, user__is_active=True).select_related("user")


def share(
    user: User, applications: Sequence[Application], recipients: Sequence[Membership], message: str = ""
) -> None:
    give(
        [
            Share(application=application, manager=manager, shared_by=user, message=message)
            for application in applications
            for manager in recipients
        ]
    )


def give(shares: Sequence[Share]) -> None:
    """Of a share that exists already, only a new cover message replaces anything."""
    applications, recipients = {each.application for each in shares}, {each.manager for each in shares}
    # Whoever is given a merged applicant anew is given all of it, so a separation has to ask.
    given = Share.objects.filter(application=OuterRef("former__application"), manager=OuterRef("manager"))
    _former_shares(applications, recipients).exclude(Exists(given)).delete()
    # So is whoever gets a new cover message, which a separation must not drop for the older ones.
    worded = [each for each in shares if each.message]
    _former_shares({each.application for each in worded}, {each.manager for each in worded}).delete()
    Share.objects.bulk_create([each for each in shares if not each.message], ignore_conflicts=True)
    Share.objects.bulk_create(
        worded,
        update_conflicts=True,
        unique_fields=["application", "manager"],
        update_fields=["message", "shared_by", "shared_at"],
    )


def choose_columns(manager: Membership, columns: list[int] | None) -> None:
    Membership.objects.filter(pk=manager.pk).update(columns=columns)


def unshare(applications: Sequence[Application], recipients: Sequence[Membership]) -> None:
    Share.objects.filter(application__in=applications, manager__in=recipients).delete()
    _former_shares(applications, recipients).delete()


def end_shares(membership: Membership) -> None:
    membership.shares.all().delete()
    membership.former_shares.all().delete()
    choose_columns(membership, None)


def _former_shares(
    applications: Collection[Application], recipients: Collection[Membership]
) -> QuerySet[FormerShare]:
    return FormerShare.objects.filter(former__application__in=applications, manager__in=recipients)


def _keep_a_recruiter(opening: Opening, leaving: User) -> None:
    recruiters = opening.memberships.filter(role=Role.RECRUITER, user__is_active=True)
    if [each.user_id for each in recruiters.select_for_update(of=["self"])] == [leaving.pk]:
        raise TeamError(f"{leaving} is this opening's only recruiter. Add another one first.")
