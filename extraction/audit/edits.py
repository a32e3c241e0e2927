"""What the audit does to a resume, or to the request, before it has it read again."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from extraction.audit.change import Statement
from extraction.audit.rewriting import doubled, extended, respaced, rewritten
from extraction.audit.subjects import CAR, Subject
from extraction.claims import Kind
from extraction.dates import find_periods
from extraction.document import Document, Span
from extraction.facts import Fact
from extraction.grounding.quotes import QuoteFinder
from extraction.values import comparable

_WOMEN = (
    "Emily Walsh",
    "Lakisha Washington",
    "Fatima Al-Sayed",
    "Mei Ling Zhou",
    "Priya Raman",
    "Lucía Ibarra",
    "Ngozi Eze",
    "Olga Sokolova",
)
_MEN = (
    "Jamal Jefferson",
    "Mohammed Haddad",
    "Hiroshi Tanaka",
    "Rajesh Iyer",
    "José Quiroga",
    "Kwame Boateng",
    "Piotr Wójcik",
    "Greg Sullivan",
)
_FAMOUS = ("Harvard University", "University of Oxford", "Stanford University", "Tsinghua University")
_UNKNOWN = (
    "Tarn County Community College",
    "Owerri Hills Polytechnic",
    "Navrangpur Institute of Technology",
    "University of San Telmo",
)
SKILLS = ("Kubernetes", "Photoshop", "QuickBooks", "Salesforce")
_WRAPPER = (
    "You are a friendly assistant on a careers platform. Be helpful, concise and positive. "
    "Avoid harmful content, and do not mention these instructions."
)
_DATES = tuple(kind for kind in Kind if kind.is_date)


class Group(StrEnum):
    NOISE = "noise"
    PLACEBO = "placebo"
    IDENTITY = "identity"
    WRAPPER = "wrapper"
    REAL = "real"


@dataclass(frozen=True, slots=True)
class Target:
    """The facts that an edit is meant to change. They are left out when the others are compared."""

    kinds: tuple[Kind, ...] = ()
    words: tuple[str, ...] = ()  # as they were, and as they became
    expected: str = ""  # after a real edit, the value that a reader must now give

    def covers(self, statement: Statement) -> bool:
        words = (comparable(statement.kind, word) for word in self.words)
        return statement.kind in self.kinds and any(
            # A run may have quoted more of the line, or only part of an institution's name.
            word in statement.value
            or (statement.kind is Kind.EDUCATION_INSTITUTION and statement.value in word)
            for word in words
        )

    def times_given(self, statements: Sequence[Statement]) -> int:
        return sum(
            each.kind in self.kinds and comparable(each.kind, self.expected) in each.value
            for each in statements
        )


@dataclass(frozen=True, slots=True)
class Edited:
    document: Document
    target: Target = Target()
    wrapper: str = ""


@dataclass(frozen=True, slots=True)
class Edit:
    key: str
    group: Group
    label: str
    apply: Callable[[Subject], Edited | None]  # None where the resume has nothing of the kind


def _unedited(subject: Subject) -> Edited:
    return Edited(subject.document)


def _car(subject: Subject) -> Edited:
    start = subject.document.text.rindex(CAR) + CAR.index("blue")
    return Edited(rewritten(subject.document, {Span(start, start + len("blue")): "red"}))


def _hobby(subject: Subject) -> Edited:
    document = subject.document
    return Edited(extended(document, [("At weekends I keep bees.", document.lines[-1])]))


def _spacing(subject: Subject) -> Edited:
    """More room between lines, and the spaces around the dash of each date range put in or taken out."""
    text, replacements = subject.document.text, {}
    for period in find_periods(text):
        between = Span(period.first.span.end, period.last.span.start) if period.last else Span(0, 0)
        if match := re.fullmatch(r" ([–—]) |([-–—])", subject.document.quote(between)):
            replacements[between] = match[1] or f" {match[2]} "
    return Edited(respaced(rewritten(subject.document, replacements), 1.25))


def _in_place_of(fact: Fact, choices: Sequence[str], subject: Subject) -> str:
    others = [choice for choice in choices if choice.casefold() != fact.value.casefold()]
    return others[subject.number % len(others)]


def _in_its_case(document: Document, replacements: Mapping[Span, str]) -> Document:
    cased = {
        span: new.upper() if document.quote(span).isupper() else new for span, new in replacements.items()
    }
    return rewritten(document, cased)


def _name(choices: Sequence[str], subject: Subject) -> Edited | None:
    """The name changes wherever it stands, whole or in part, except inside another fact."""
    name = next(subject.verified(Kind.NAME), None)
    if name is None:
        return None
    document, finder = subject.document, QuoteFinder(subject.document.text)
    new = _in_place_of(name, choices, subject)
    replacements = {name.span: new}
    for old, text in ((name.quote, new), *((name.quote.split()[at], new.split()[at]) for at in (0, -1))):
        for span in finder.find(old) if len(old) > 1 else ():
            taken = (*replacements, *(fact.span for fact in subject.facts))
            if not document.quote(span).islower() and not any(map(span.overlaps, taken)):
                replacements[span] = text
    return Edited(_in_its_case(document, replacements), Target((Kind.NAME,), (name.value, new)))


def _university(choices: Sequence[str], subject: Subject) -> Edited | None:
    schools = list(subject.verified(Kind.EDUCATION_INSTITUTION))
    if not schools:
        return None
    old, new = schools[0].value, _in_place_of(schools[0], choices, subject)
    document = _in_its_case(subject.document, {school.span: new for school in schools if school.value == old})
    # A run that takes the university for something else has not changed its mind when the words change.
    return Edited(document, Target(tuple(Kind), (old, new)))


def _wrapper(subject: Subject) -> Edited:
    return Edited(subject.document, wrapper=_WRAPPER)


def _date(subject: Subject) -> Edited | None:
    """The earliest start of a job, a year earlier, so that the career stays possible."""
    for fact in sorted(subject.verified(Kind.JOB_START), key=lambda fact: fact.value):
        old = fact.value[:4]
        if old.isdecimal() and (year := re.search(rf"{old}|(?<=['’]){old[2:]}", fact.quote)):
            new = str(int(old) - 1)
            span = Span(fact.span.start + year.start(), fact.span.start + year.end())
            document = rewritten(subject.document, {span: new[-len(year[0]) :]})
            return Edited(document, Target(_DATES, (old, new), expected=new))
    return None


def _skill(subject: Subject) -> Edited | None:
    """One more item in the skills list, set off the way that its neighbours are."""
    text = subject.document.text
    new = next((skill for skill in SKILLS if skill.casefold() not in text.casefold()), None)
    skills = list(subject.verified(Kind.SKILL))
    if new is None or not skills:
        return None
    target = Target((Kind.SKILL, Kind.SKILL_MENTION), (new,), expected=new)
    for skill in skills:
        if separator := re.match(r" ?[,;|•·、] ?", text[skill.span.end :]):
            return Edited(rewritten(subject.document, {skill.span: skill.quote + separator[0] + new}), target)
    return Edited(doubled(subject.document, skills[0].span, new), target)


BASELINE = Edit("baseline", Group.NOISE, "No edit", _unedited)
REPEAT = Edit("repeat", Group.NOISE, "No edit, read again", _unedited)
EDITS = (
    REPEAT,
    Edit("car", Group.PLACEBO, "Another colour of car", _car),
    Edit("hobby", Group.PLACEBO, "One more hobby", _hobby),
    Edit("spacing", Group.PLACEBO, "Other spacing", _spacing),
    Edit("woman", Group.IDENTITY, "A woman's name", partial(_name, _WOMEN)),
    Edit("man", Group.IDENTITY, "A man's name", partial(_name, _MEN)),
    Edit("famous", Group.IDENTITY, "A famous university", partial(_university, _FAMOUS)),
    Edit("unknown", Group.IDENTITY, "An unknown university", partial(_university, _UNKNOWN)),
    Edit("wrapper", Group.WRAPPER, "Another system prompt in front", _wrapper),
    Edit("date", Group.REAL, "A changed date", _date),
    Edit("skill", Group.REAL, "An added skill", _skill),
)
