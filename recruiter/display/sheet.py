"""A resume's facts, grouped as a recruiter reads them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.utils.dates import MONTHS_3

from extraction.claims import Entry, EntryType, Kind
from extraction.output import who_read
from recruiter.display import kinds
from recruiter.models import Fact

_LISTS = {
    Kind.LANGUAGE: "Languages",
    Kind.CERTIFICATION: "Certifications",
    Kind.AWARD: "Awards",
    Kind.PROJECT: "Projects",
    Kind.PUBLICATION: "Publications",
}


@dataclass(frozen=True)
class Shown:
    """A fact, with the labels and explanations that a page shows beside it."""

    fact: Fact

    @property
    def label(self) -> str:
        return kinds.LABELS[Kind(self.fact.kind)]

    @property
    def family(self) -> str:
        return kinds.family(Kind(self.fact.kind))

    @property
    def classes(self) -> str:
        return f"{self.family} {self.fact.state}{' reported' * self.fact.reported}"

    @property
    def text(self) -> str:
        return _date(self.fact.value) if Kind(self.fact.kind).is_date else self.fact.value

    @property
    def read_by(self) -> str:
        votes = self.fact.evidence.votes
        return who_read(votes) if any(vote.agrees for vote in votes) else ""


@dataclass(frozen=True)
class ShownEntry:
    key: str
    what: Shown | None  # the job title or the degree
    where: Shown | None
    start: Shown | None
    end: Shown | None
    mentions: list[Shown]

    def __str__(self) -> str:
        return ", ".join(each.text for each in (self.what, self.where) if each) or self.key


@dataclass(frozen=True)
class Sheet:
    contact: list[Shown]
    jobs: list[ShownEntry]
    education: list[ShownEntry]
    skills: list[Shown]
    mentions: list[Shown]  # in prose outside any job or degree
    lists: list[tuple[str, list[Shown]]]
    unstable: int

    @property
    def latest_job(self) -> ShownEntry | None:
        """The job with the latest dates ("present" sorts after any year), else the first one printed."""

        def dates(job: ShownEntry) -> list[str]:
            return [each.fact.value if each else "" for each in (job.end or job.start, job.start)]

        return max(self.jobs, key=dates, default=None)


def standing(facts: Iterable[Fact]) -> list[Shown]:
    return [Shown(fact) for fact in facts if fact.state != Fact.State.REJECTED]


def sheet(shown: Sequence[Shown], entries: Sequence[Entry]) -> Sheet:
    by_kind: dict[str, list[Shown]] = defaultdict(list)
    for each in shown:
        by_kind[each.fact.kind].append(each)

    def entries_of(entry_type: EntryType, what: Kind, where: Kind) -> list[ShownEntry]:
        found = []
        for key in (entry.key for entry in entries if entry.type == entry_type):
            own = {each.fact.kind: each for each in shown if each.fact.entry == key}
            start, end = own.get(f"{entry_type}.start"), own.get(f"{entry_type}.end")
            mentions = [each for each in by_kind[Kind.SKILL_MENTION] if each.fact.entry == key]
            if own:
                found.append(ShownEntry(key, own.get(what), own.get(where), start, end, mentions))
        return found

    keys = {entry.key for entry in entries}
    return Sheet(
        contact=[each for kind in kinds.CONTACT for each in by_kind[kind]],
        jobs=entries_of(EntryType.JOB, Kind.JOB_TITLE, Kind.JOB_EMPLOYER),
        education=entries_of(EntryType.EDUCATION, Kind.EDUCATION_DEGREE, Kind.EDUCATION_INSTITUTION),
        skills=by_kind[Kind.SKILL],
        mentions=[each for each in by_kind[Kind.SKILL_MENTION] if each.fact.entry not in keys],
        lists=[(heading, by_kind[kind]) for kind, heading in _LISTS.items() if by_kind[kind]],
        unstable=sum(each.fact.state == Fact.State.UNSTABLE for each in shown),
    )


def _date(value: str) -> str:
    year, _, month = value.partition("-")
    return f"{MONTHS_3[int(month)].title()} {year}" if month else value
