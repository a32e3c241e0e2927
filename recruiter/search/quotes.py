"""The places in an applicant's files that answer a query, each with its words and where it stands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import merge
from itertools import islice
from typing import NamedTuple

from extraction.claims import EntryType, Kind
from extraction.document import Span
from recruiter.indexing.digest import IndexedFact
from recruiter.indexing.fields import FIELD_OF, SHORT_NAME, Field, fact_words
from recruiter.indexing.words import matches_of, other_readings, short_names
from recruiter.search.files import BROKEN_WORD, File, IndexedEntry
from recruiter.search.query import Needle, Needles, Query, holds
from recruiter.search.syntax import Term, terms

MOST_IN_TEXT = 20  # places of one term in one file
LONGEST_CUT_WORD = 15

_READ_AS = {
    Field.SKILL: "a skill",
    Field.CERTIFICATION: "a certification",
    Field.LANGUAGE: "a language",
    Field.DEGREE: "a degree",
    Field.TITLE: "a job title",
    Field.EMPLOYER: "an employer",
    Field.SCHOOL: "a school",
    Field.LOCATION: "their location",
    Field.NAME: "their name",
}
_LISTED: dict[str, str] = {
    Kind.CERTIFICATION: "under certifications",
    Kind.LANGUAGE: "under languages",
    Kind.LOCATION: "in the contact details",
    Kind.NAME: "in the contact details",
}
# These mean little without the rest of their line: how a skill was used, how well a language is spoken.
_WITH_THEIR_LINE = ("", Kind.SKILL_MENTION, Kind.LANGUAGE)


class Excerpt(NamedTuple):
    before: str
    quote: str
    after: str

    def __str__(self) -> str:
        return "".join(self)


@dataclass(frozen=True, slots=True)
class Quote:
    file: File
    span: Span
    kind: str = ""  # of the fact; empty for words in the text
    entry: str = ""
    doubt: str = ""  # why it needs a look
    alone: bool = False  # an item of a skills list whose words stand nowhere else

    @property
    def job_or_degree(self) -> IndexedEntry | None:
        return self.file.entries.get(self.entry)

    @property
    def place(self) -> str:
        """Where in the resume the quote is, such as "used at Harlow Freight, 2020 to present"."""
        entry = self.job_or_degree
        if self.kind == Kind.SKILL:
            return "listed only" if self.alone else "in the skills list"
        if entry is None:
            return _LISTED.get(self.kind, "in the text")
        if self.kind in (Kind.JOB_EMPLOYER, Kind.EDUCATION_INSTITUTION) or not entry.where:
            whose = (
                entry.what_text
                and f"{'as' if self.entry.startswith(EntryType.JOB) else 'for'} {entry.what_text}"
            )
            whose = "" if self.kind in (Kind.JOB_TITLE, Kind.EDUCATION_DEGREE) else whose
        else:
            whose = f"at {entry.where_text}"
        if whose and self.kind == Kind.SKILL_MENTION:
            whose = f"used {whose}"
        return ", ".join(filter(None, [whose, entry.when])) or "in the text"

    @property
    def passage_place(self) -> str:
        """The job or degree that a whole passage stands in, such as "Chef at The Anchor, 2020 to present"."""
        entry = self.job_or_degree
        if entry is None:
            return "in the text"
        what = "" if entry.what and entry.what.span.covers(self.span) else entry.what_text
        where = entry.where_text and f"at {entry.where_text}"
        return ", ".join(filter(None, [f"{what} {where}".strip(), entry.when])) or "in the text"

    def excerpt(self, before: int, after: int) -> Excerpt:
        whole = excerpt(self.file.paragraphs, self.span, before, after)
        return whole if self.kind in _WITH_THEIR_LINE else Excerpt("", whole.quote, "")


def excerpt(text: str, span: Span, before: int, after: int) -> Excerpt:
    """The span with up to so many characters of its line on each side."""
    start, end = span
    left = _mended(text[text.rfind("\n", 0, start) + 1 : start])
    right = text[end : end + after + 1].partition("\n")[0]
    if len(left) > before:
        left = left[len(left) - before :]
        left = "…" + left[left.find(" ", 0, LONGEST_CUT_WORD) + 1 :]
    if len(right) > after:
        cut = right.rfind(" ", max(after - LONGEST_CUT_WORD, 0))
        right = right[: cut if cut >= 0 else after] + "…"
    return Excerpt(left, " ".join(_mended(text[start:end]).split()), _mended(right))


def _mended(text: str) -> str:
    return text.replace(BROKEN_WORD, "").replace("\t", " ")


def all_quotes(query: Query, files: Sequence[File]) -> list[Quote]:
    """Every place, term by term. Those of terms under a NOT come last."""
    quotes: list[Quote] = []
    for term in _terms(query, negated=False) + _terms(query, negated=True):
        for quote in _quotes(term, query.needles[term], files):
            if not any(each.file is quote.file and each.span.overlaps(quote.span) for each in quotes):
                quotes.append(quote)
    return quotes


def leading_quotes(query: Query, files: Sequence[File], *, negated: bool = False) -> list[Quote]:
    """The best quote for each term that is found. With `negated`, for the terms under a NOT."""
    firsts = (next(_quotes(term, query.needles[term], files), None) for term in _terms(query, negated))
    return list({(each.file.upload_id, each.span): each for each in firsts if each}.values())


def _terms(query: Query, negated: bool) -> list[Term]:
    return list(dict.fromkeys(term for term, under_not in terms(query.expression) if under_not == negated))


def _quotes(term: Term, needles: Needles, files: Sequence[File]) -> Iterator[Quote]:
    """Lazy, since finding words in the text costs far more than finding a fact."""
    facts = _in_facts(term, needles.in_facts, files)
    if facts and all(each.kind == Kind.SKILL for each in facts):
        # Prose gives facts only for skills in the vocabulary, so the text has the last word on "listed only".
        alone = sum(file.words.count(each.text) for file in files for each in needles.in_text) <= len(facts)
        facts = [replace(each, alone=alone) for each in facts]
    yield from facts
    if needles.text_is_enough:
        yield from _in_text(needles.in_text, files, "")
    yield from _in_facts(term, needles.in_doubted_facts, files)
    if term.field:
        yield from _in_text(needles.in_text, files, f"not read as {_READ_AS[term.field]}")


def _in_facts(term: Term, needles: Sequence[Needle], files: Sequence[File]) -> list[Quote]:
    """Those in a job or degree first, the latest of them leading."""
    field, quotes = term.field or Field.SKILL, []
    for file in files:
        if present := [needle for needle in needles if needle.text in file.words]:
            quotes += [
                Quote(file, fact.span, fact.kind, fact.entry, fact.doubt)
                for fact in file.digest.facts
                if FIELD_OF.get(fact.kind) is field and _has(fact, field, present)
            ]
    return sorted(quotes, key=_telling, reverse=True)


def _has(fact: IndexedFact, field: Field, needles: Sequence[Needle]) -> bool:
    return holds(fact_words(field, fact.value, bool(fact.doubt)), needles)


def _telling(quote: Quote) -> tuple[bool, tuple[str, ...], bool]:
    return (
        quote.entry.startswith(EntryType.JOB),
        quote.job_or_degree.recency if quote.job_or_degree else (),
        quote.kind != Kind.SKILL,
    )


def _in_text(needles: Sequence[Needle], files: Sequence[File], doubt: str) -> Iterator[Quote]:
    for file in files:
        present = (needle for needle in needles if needle.text in file.words)
        for span in islice(merge(*(_spans(needle, file) for needle in present)), MOST_IN_TEXT):
            yield Quote(file, span, entry=file.entry_at(span), doubt=doubt)


def _spans(needle: Needle, file: File) -> Iterator[Span]:
    mark, _, short = needle.words[0].partition(":")
    if mark == SHORT_NAME and short:
        yield from (span for word, span in short_names(file.text) if word == short)
        return
    yield from _among_words(needle, file)
    yield from _among_other_readings(needle, file)


def _among_other_readings(needle: Needle, file: File) -> Iterator[Span]:
    for reading in other_readings(file.text):
        words = f" {' '.join(word for word, _ in reading)} "
        if (at := words.find(needle.text)) >= 0:
            first = words.count(" ", 0, at)
            yield Span(reading[first][1].start, reading[first + len(needle.words) - 1][1].end)


def _among_words(needle: Needle, file: File) -> Iterator[Span]:
    # The stored words begin with the text's, so the spaces before a place count the words before it.
    matches, passed, at = matches_of(file.text), 0, file.words.find(needle.text)
    while at >= 0:
        first = file.words.count(" ", 0, at)
        if found := list(islice(matches, first - passed, first - passed + len(needle.words))):
            yield Span(found[0].start(), found[-1].end())
        passed = first + len(needle.words)
        at = file.words.find(needle.text, at + len(needle.text) - 1)
