"""What stands side by side in a comparison, below the opening's columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from extraction.claims import EntryType, Kind
from recruiter.grid.rows import Row
from recruiter.indexing.digest import ANOTHER_READING, IndexedFact
from recruiter.search.files import IndexedEntry

FEWEST, MOST = 2, 5

_ENTRIES = {"Jobs": EntryType.JOB, "Education": EntryType.EDUCATION}
_LISTS = {
    "Skills": (Kind.SKILL, Kind.SKILL_MENTION),
    "Certifications": (Kind.CERTIFICATION,),
    "Languages": (Kind.LANGUAGE,),
    "Location": (Kind.LOCATION,),
}


@dataclass(frozen=True, slots=True)
class Part:
    """What one applicant has in one section. Each item comes with the id of its upload."""

    row: Row
    entries: list[tuple[int, IndexedEntry]]
    facts: list[tuple[int, IndexedFact]]


def sections(rows: Sequence[Row]) -> list[tuple[str, list[Part]]]:
    return [
        *(
            (heading, [Part(row, _entries(row, type), []) for row in rows])
            for heading, type in _ENTRIES.items()
        ),
        *(
            (heading, [Part(row, [], _facts(row, kinds)) for row in rows])
            for heading, kinds in _LISTS.items()
        ),
    ]


def _entries(row: Row, entry_type: EntryType) -> list[tuple[int, IndexedEntry]]:
    """A job that stands in two of the applicant's files is shown once, from the later."""
    entries: dict[tuple[str, ...], tuple[int, IndexedEntry]] = {}
    for file in row.files:
        for key, entry in file.entries.items():
            if key.startswith(entry_type) and (entry.what or entry.where):
                entries.setdefault((entry.what_text, entry.where_text, entry.when), (file.upload_id, entry))
    return sorted(entries.values(), key=lambda each: each[1].recency, reverse=True)


def _facts(row: Row, kinds: Sequence[Kind]) -> list[tuple[int, IndexedFact]]:
    """Each value once: where it is not in doubt, if there is such a place."""
    facts: dict[str, tuple[int, IndexedFact]] = {}
    for file in row.files:
        for fact in file.digest.facts:
            if fact.kind in kinds and fact.doubt != ANOTHER_READING:
                earlier = facts.get(fact.value.casefold())
                if earlier is None or (earlier[1].doubt and not fact.doubt):
                    facts[fact.value.casefold()] = file.upload_id, fact
    return list(facts.values())
