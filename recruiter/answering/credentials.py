"""The credentials in force: the built-in ones, with what admins added and edited."""

from datetime import datetime
from functools import lru_cache

from django.db import connection, transaction
from django.db.models import Count, Max

from extraction.questions import credentials
from extraction.questions.credentials import Credentials, built_in_credentials
from recruiter.models import Credential


def state() -> tuple[int, datetime | None]:
    """Differs after any change by an admin."""
    edits = Credential.objects.aggregate(count=Count("changed_at"), latest=Max("changed_at"))
    return edits["count"], edits["latest"]


def current() -> Credentials:
    return _load(*state())


@lru_cache(maxsize=1)
def _load(count: int, changed: datetime | None) -> Credentials:
    rows = list(Credential.objects.exclude(changed_at=None))
    replaced = {row.built_in for row in rows}
    edited = [
        credentials.Credential(row.name, _lines(row.aliases), _lines(row.families))
        for row in rows
        if row.in_use
    ]
    return Credentials([*edited, *(each for key, each in _built_in().items() if key not in replaced)])


@transaction.atomic
def list_built_in() -> None:
    """Brings the copies of the built-in credentials up to date with this version's."""
    with connection.cursor() as cursor:
        cursor.execute("LOCK recruiter_credential IN SHARE ROW EXCLUSIVE MODE")  # two admins at once
    wanted = {key: (each.name, each.aliases) for key, each in _built_in().items()}
    copies = Credential.objects.filter(changed_at=None)
    copies.filter(
        pk__in=[row.pk for row in copies if wanted.get(row.built_in) != (row.name, _lines(row.aliases))]
    ).delete()
    present = set(Credential.objects.values_list("built_in", flat=True))
    Credential.objects.bulk_create(
        Credential(
            name=each.name, aliases="\n".join(each.aliases), families="\n".join(each.families), built_in=key
        )
        for key, each in _built_in().items()
        if key not in present
    )


def _built_in() -> dict[str, credentials.Credential]:
    # One name can stand for two things, which their families tell apart.
    return {"\n".join([each.name, *each.families]): each for each in built_in_credentials().credentials}


def _lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.splitlines())))
