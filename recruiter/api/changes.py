"""Which rows of each list some changes concern. It may name one too many, but never one too few.

The id of a row that has left a list is given only to someone who could see that row.
"""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from recruiter.accounts import permissions
from recruiter.models import Application, Batch, Change, Opening, Upload

Kind = Change.Kind
Changes = QuerySet[Change]


def viewpoint(user: User, opening: Opening) -> str:
    """Shares belong to a membership, so a manager who left and came back sees from another."""
    if permissions.can_recruit(user, opening):
        return "recruiter"
    return f"manager {list(opening.memberships.filter(user=user).values_list('pk', flat=True))}"


def openings(user: User, changes: Changes) -> set[int]:
    edited = _keys(changes, Kind.OPENING)
    if not permissions.is_admin(user):
        edited = edited.filter(key__in=permissions.openings(user))
    return {*edited, *_keys(changes, Kind.MEMBERSHIP, within=user.pk)}


def applications(user: User, opening: Opening, changes: Changes) -> set[int]:
    if permissions.can_recruit(user, opening):
        came_or_went, shared = _keys(changes, Kind.APPLICATION, within=opening.pk), _keys(changes, Kind.SHARE)
    else:
        own = opening.memberships.filter(user=user)
        came_or_went = shared = _keys(changes, Kind.SHARE, within__in=own)
    visible = permissions.applications(user, opening)
    noted = changes.filter(kind=_note_kind(user, opening)).values("within")
    return {
        *came_or_went,
        *_ids(visible.filter(Q(pk__in=shared) | Q(pk__in=noted))),
        *_ids(_altered(user, opening, visible, changes)),
    }


def notes(user: User, application: Application, changes: Changes) -> set[int]:
    written = set(_keys(changes, _note_kind(user, application.opening), within=application.pk))
    # What is covered in a note follows from the application.
    if _altered(user, application.opening, Application.objects.filter(pk=application.pk), changes).exists():
        written.update(_ids(permissions.notes(user).filter(application=application)))
    return written


def batches(user: User, opening: Opening, changes: Changes) -> set[int]:
    own = opening.batches.all()
    if not _concern_all_of(user, opening, changes):
        own = own.filter(
            Q(pk__in=_keys(changes, Kind.BATCH))
            | Q(pk__in=changes.filter(kind=Kind.UPLOAD).values("within"))
            | Q(pk__in=Upload.objects.filter(resume__in=_keys(changes, Kind.RESUME)).values("batch"))
        )
    return {*_ids(own), *_keys(changes, Kind.BATCH, within=opening.pk)}


def ledger(user: User, batch: Batch, changes: Changes) -> set[int]:
    lines = batch.uploads.all()
    if not _concern_all_of(user, batch.opening, changes):
        lines = lines.filter(
            application__in=_altered(user, batch.opening, Application.objects.all(), changes)
        )
    return {*_ids(lines), *_keys(changes, Kind.UPLOAD, within=batch.pk)}


def _altered(
    user: User, opening: Opening, among: QuerySet[Application], changes: Changes
) -> QuerySet[Application]:
    if _concern_all_of(user, opening, changes):
        return among
    return among.filter(
        Q(pk__in=_keys(changes, Kind.APPLICATION))
        | Q(pk__in=_keys(changes, Kind.DETAIL))
        | Q(person__in=_keys(changes, Kind.PERSON))
        | Q(pk__in=Upload.objects.filter(resume__in=_keys(changes, Kind.RESUME)).values("application"))
    )


def _concern_all_of(user: User, opening: Opening, changes: Changes) -> bool:
    """Its columns or its masking, the columns chosen for this user, or the name of some colleague."""
    return changes.filter(
        Q(kind=Kind.OPENING, key=opening.pk)
        | Q(kind=Kind.MEMBERSHIP, key=opening.pk, within=user.pk)
        | Q(kind=Kind.ACCOUNT)
    ).exists()


def _note_kind(user: User, opening: Opening) -> Change.Kind:
    return Kind.NOTE if permissions.can_recruit(user, opening) else Kind.MANAGERS_NOTE


def _keys(changes: Changes, kind: Change.Kind, **conditions: Any) -> QuerySet[Change, int]:
    return changes.filter(kind=kind, **conditions).values_list("key", flat=True)


def _ids(rows: QuerySet[Any]) -> QuerySet[Any, int]:
    return rows.values_list("pk", flat=True)
