"""The unstable facts on which a decision would change what a grid shows. Most would change nothing."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from django.db.models import Q, QuerySet

from extraction.claims import EntryType, Kind
from recruiter.answering.columns import query_of
from recruiter.answering.keywords import finding
from recruiter.indexing.digest import IndexedFact
from recruiter.indexing.fields import BREAK, FIELD_OF, fact_words
from recruiter.models import Application, Column, Fact, SetAside, Upload
from recruiter.processing import vocabulary
from recruiter.search.files import IndexedEntry
from recruiter.search.query import Query, holds

_APPLICATION = "resume__uploads__application"
_JOB_FIELDS = {
    Kind.JOB_TITLE: "what",
    Kind.JOB_EMPLOYER: "where",
    Kind.JOB_START: "start",
    Kind.JOB_END: "end",
}


def _flagged(code: str) -> Q:
    return Q(record__flags__contains=[{"code": code}])


# Two cuts of one value are no dispute. Those of a name wait all the same, as the grid shows neither.
_OTHER_CUT = _flagged("other-cut")
# Another reader said something else of these words or this field. One that said nothing offers no choice.
_DISPUTED = (
    _flagged("disagreement") | _flagged("other-kind") | _flagged("entry-type") | _flagged("outside-entry")
)


class _Doubt(NamedTuple):
    id: int
    application: int
    opening: int
    resume: int
    entry: str
    kind: str
    values: list[str]  # the one shown, then those that compete with it


def that_matter(applications: QuerySet[Application]) -> dict[int, str]:
    """The ids of those facts, each with a sentence on what depends on it."""
    return dict([*_in_columns(applications), *_in_latest_roles(applications), *_in_names(applications)])


def _doubts(applications: QuerySet[Application], condition: Q) -> list[_Doubt]:
    facts = Fact.objects.filter(condition, state=Fact.State.UNSTABLE, **{f"{_APPLICATION}__in": applications})
    columns = ("pk", _APPLICATION, f"{_APPLICATION}__opening", "resume", "entry", "kind")
    # A file that is set aside is in no grid.
    facts = facts.exclude(resume__in=SetAside.objects.filter(opening=None).values("resume"))
    rows = facts.values_list(*columns, "value", "record__alternatives")
    return [
        _Doubt._make([*fields, [value, *(other["value"] for other in others or ())]])
        for *fields, value, others in rows.order_by("resume", "start", "pk")
    ]


def _in_names(applications: QuerySet[Application]) -> Iterator[tuple[int, str]]:
    for doubt in _doubts(applications.filter(person__name=""), Q(kind=Kind.NAME)):
        yield doubt.id, "Until this is settled, the applicant goes by the file’s name."


def _in_latest_roles(applications: QuerySet[Application]) -> Iterator[tuple[int, str]]:
    doubts = _doubts(applications, Q(_DISPUTED, ~_OTHER_CUT, kind__in=_JOB_FIELDS))
    jobs_of = _jobs({doubt.application for doubt in doubts})
    for doubt in doubts:
        jobs, own = jobs_of[doubt.application], (doubt.resume, doubt.entry)
        if own not in jobs:
            continue
        if not Kind(doubt.kind).is_date:
            if _latest(jobs) == own:
                yield doubt.id, "The grid shows this job as the latest role."
            continue
        dated = (replace(jobs[own], **{_JOB_FIELDS[Kind(doubt.kind)]: _field(each)}) for each in doubt.values)
        if len({_latest(jobs | {own: job}) for job in dated}) > 1:
            yield doubt.id, "This date decides which job the grid shows as the latest role."


def _jobs(application_ids: set[int]) -> dict[int, dict[tuple[int, str], IndexedEntry]]:
    """Each application's jobs by resume and entry, in the order in which the grid breaks a tie."""
    facts = Fact.objects.filter(
        kind__in=_JOB_FIELDS, entry__startswith=EntryType.JOB, **{f"{_APPLICATION}__in": application_ids}
    )
    rows = facts.exclude(state=Fact.State.REJECTED).order_by("-resume__uploads__id", "start")
    jobs: dict[int, dict[tuple[int, str], IndexedEntry]] = defaultdict(dict)
    for application, resume, entry, kind, value in rows.values_list(
        _APPLICATION, "resume", "entry", "kind", "value"
    ):
        job = jobs[application].get((resume, entry), IndexedEntry(None, None, None, None))
        jobs[application][resume, entry] = replace(job, **{_JOB_FIELDS[kind]: _field(value)})
    return jobs


def _field(value: str) -> IndexedFact:
    return IndexedFact("", "", value, 0, 0, "")


def _latest(jobs: dict[tuple[int, str], IndexedEntry]) -> tuple[int, str] | None:
    named = (key for key, job in jobs.items() if job.what or job.where)
    return max(named, key=lambda key: jobs[key].recency, default=None)


def _in_columns(applications: QuerySet[Application]) -> Iterator[tuple[int, str]]:
    """One fact for a cell: once that is accepted, the others change nothing."""
    asked: dict[int, list[tuple[Column, Query]]] = defaultdict(list)
    columns = Column.objects.filter(opening__in=applications.values("opening"))
    skills = vocabulary.current()
    for column in columns.exclude(kind__in=Column.IN_PLAIN_WORDS):
        asked[column.opening_id].append((column, query_of(column, skills)))
    choices = [
        (doubt, column, query, accepted)
        for doubt in _doubts(applications.filter(opening__in=asked), Q(~_OTHER_CUT, kind__in=FIELD_OF))
        for accepted in (fact_words(FIELD_OF[doubt.kind], value, False) for value in doubt.values)
        for column, query in asked[doubt.opening]
        if any(holds(accepted, needles.in_facts) for needles in query.needles.values())
    ]
    words_of, cells = _stored_words({doubt.application for doubt, *_ in choices}), set()
    for doubt, column, query, accepted in choices:
        cell, now = (doubt.application, column), words_of[doubt.application]
        then = [words and f"{words}{BREAK}{accepted}" for words in now]
        if cell not in cells and finding(query, now) != finding(query, then):
            cells.add(cell)
            yield doubt.id, f"The column “{column.heading}” depends on this."


def _stored_words(application_ids: set[int]) -> dict[int, list[str]]:
    uploads = Upload.objects.filter(application__in=application_ids, duplicate_of=None)
    words = defaultdict(list)
    for application, stored in uploads.values_list("application", "resume__indexed__words"):
        words[application].append(stored or "")
    return words
