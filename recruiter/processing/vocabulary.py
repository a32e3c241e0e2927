"""The skill vocabulary in force: the built-in one, with what admins added, edited and imported."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from django.db import connection, transaction

from extraction import skills
from extraction.skills import Skills, built_in, skill_key
from recruiter.models import Skill

# Sent for every resume that is read, and the ORM takes longer to build it than Postgres to answer.
_STATE = "SELECT count(*), max(changed_at) FROM recruiter_skill WHERE origin <> %s"


def current() -> Skills:
    """One small query, and the same object for as long as nothing changes."""
    with connection.cursor() as cursor:
        cursor.execute(_STATE, [Skill.Origin.BUILT_IN])
        return _load(*cursor.fetchone())


@lru_cache(maxsize=1)
def _load(count: int, changed: datetime | None) -> Skills:
    rows = list(Skill.objects.exclude(origin=Skill.Origin.BUILT_IN)) if count else []
    if not rows:
        return built_in()
    replaced = {key for row in rows for key in (row.key, row.renames)}
    edited, imported = (
        [skills.Skill(row.spellings) for row in rows if row.in_use and row.origin == origin]
        for origin in (Skill.Origin.ADMIN, Skill.Origin.IMPORTED)
    )
    kept = [skill for skill in built_in().skills if skill_key(skill.name) not in replaced]
    return Skills([*edited, *kept, *imported])


def built_in_keys() -> set[str]:
    return {skill_key(skill.name) for skill in built_in().skills}


def list_built_in() -> None:
    """Bring the copies of the built-in skills up to date with this version's."""
    wanted = {row.key: row for row in (Skill.of(skill, Skill.Origin.BUILT_IN) for skill in built_in().skills)}
    with transaction.atomic():
        for key in Skill.objects.exclude(renames="").values_list("renames", flat=True):
            wanted.pop(key, None)
        copies = Skill.objects.filter(origin=Skill.Origin.BUILT_IN)
        stale = [
            row.pk for row in copies if row.key not in wanted or row.spellings != wanted[row.key].spellings
        ]
        copies.filter(pk__in=stale).delete()
        present = set(Skill.objects.filter(key__in=wanted).values_list("key", flat=True))
        Skill.objects.bulk_create(
            (row for key, row in wanted.items() if key not in present), ignore_conflicts=True
        )


def add_imported(found: Sequence[skills.Skill]) -> int:
    """Returns how many were new. A skill that is known by any spelling is left as it is."""
    known, taken = current(), set(Skill.objects.values_list("key", flat=True))
    rows = [Skill.of(skill, Skill.Origin.IMPORTED) for skill in found if not known.canonical(skill.name)]
    rows = [row for row in rows if row.key not in taken]
    return len(Skill.objects.bulk_create(rows, batch_size=2000, ignore_conflicts=True))
