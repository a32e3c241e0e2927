"""How far a field runs on from the phrase that was chosen for it."""

import re
from collections.abc import Iterator

from extraction.document import Span
from extraction.nlp.entries.clues import Clue, Phrase
from extraction.nlp.entries.fields import Head
from extraction.nlp.prose import has_cjk
from extraction.nlp.resume import Resume
from extraction.nlp.terms import Tag

_SOFT_MARKS = (",", "-", "–", "/", "・", "")
_AND = re.compile(r"(?:^| )(?:&|and|und) ")


def _is_free(head: Head, phrase: Phrase) -> bool:
    return phrase not in (head.role, head.org) and not phrase.aside


def _following(resume: Resume, head: Head, field: Phrase) -> Iterator[tuple[Phrase, str]]:
    """The unclaimed phrases right after a field and in its style, each with the mark before it."""
    last = field
    for phrase in head.phrases[head.phrases.index(field) + 1 :]:
        joint = resume.text[last.span.end : phrase.span.start]
        restyled = phrase.look[:3] != field.look[:3] and "\n" not in joint
        if not _is_free(head, phrase) or restyled or re.search(r"[\w\t]", joint):
            return
        yield phrase, joint.strip()
        last = phrase


def _preceding(resume: Resume, head: Head, field: Phrase) -> tuple[Phrase, str] | None:
    index = head.phrases.index(field)
    phrase = head.phrases[index - 1]
    alike = phrase.block is field.block and phrase.look[:3] == field.look[:3]
    if index and alike and _is_free(head, phrase) and not phrase.place:
        return phrase, resume.text[phrase.span.end : field.span.start].strip()
    return None


def _span(resume: Resume, first: Phrase, last: Phrase) -> Span:
    text = resume.text[first.span.start : last.span.end + 1]
    return Span(first.span.start, last.span.end + (text.endswith(")") and text.count("(") == text.count(")")))


def title_span(resume: Resume, head: Head, title: Phrase) -> Span:
    """A title runs on over "Director, Data Science", if the employer is known to stand elsewhere."""
    last = title
    for phrase, mark in _following(resume, head, title) if head.org or head.shares_org else ():
        is_an_org = phrase.org >= Clue.KNOWN and not head.shares_org
        if phrase.block is not title.block or mark not in _SOFT_MARKS or phrase.place or is_an_org:
            break
        if (
            not (mark or has_cjk(title.text))
            or not phrase.could_be_a_field
            or re.match(r"[a-zà-ÿ]|.*\d\d", phrase.text)
        ):
            break
        last = phrase
    before = _preceding(resume, head, title)
    return _span(resume, before[0] if before and before[1] == "/" and head.org else title, last)


def degree_span(resume: Resume, head: Head, degree: Phrase) -> Span:
    """A degree takes in its field of study, which may be on the next line if the degree is a bare "BSc"."""
    first = last = degree
    bare = resume.is_only(degree.span, Tag.DEGREE)
    for phrase, mark in _following(resume, head, degree):
        below = bare and last is degree and phrase.look.size == degree.look.size and not phrase.labelled
        joins = (mark not in ("|", "•") or bare and phrase.role) if phrase.block is last.block else below
        if (
            not joins
            or phrase.place
            or phrase.org >= Clue.KNOWN
            or not (phrase.could_be_a_field or mark == ",")
        ):
            break
        last = phrase
    if (
        (before := _preceding(resume, head, degree))
        and before[1] in (*_SOFT_MARKS, ":")
        and not before[0].org
    ):
        first = before[0]
    return _span(resume, first, last)


def org_span(resume: Resume, head: Head, org: Phrase, *, studies: bool) -> Span:
    """A name runs on over "Smith, Jones & Co", and over the campus in "University of California, Davis"."""
    first = last = org
    before, bare_form = _preceding(resume, head, org), resume.is_only(org.span, Tag.LEGAL_FORM)
    placed_elsewhere = any(p.place >= Clue.KNOWN and p.block is not org.block for p in head.phrases)
    of_a_region = any(term.span.end == org.span.end for term in resume.terms(org.span, Tag.REGION))
    has_campus = resume.terms(org.span, Tag.SCHOOL) and (placed_elsewhere or of_a_region)
    following = [(p, mark) for p, mark in _following(resume, head, org) if p.block is org.block]
    for index, (phrase, mark) in enumerate(following):
        unfinished = (mark == "," and not org.org) or (mark == "" and has_cjk(org.text))
        reasons = (
            last is org and bare_form and not before,
            unfinished and phrase.org == Clue.CERTAIN,
            unfinished and " " not in last.text and any(_AND.search(p.text) for p, _ in following[index:]),
            has_campus
            and last is org
            and mark in (",", "-", "–")
            and phrase.place
            and not _is_in_a_state(resume, phrase),
            mark in ("・", "/")
            and not (phrase.role or phrase.place or studies)
            and head.role
            and head.role.block is not org.block,
        )
        if not any(reasons):
            break
        last = phrase
    if before and (bare_form or (before[1] == "," and _AND.search(org.text) and " " not in before[0].text)):
        first = before[0]
    return _span(resume, first, last)


def _is_in_a_state(resume: Resume, town: Phrase) -> bool:
    """Then it is the school's address: "University of Oregon, Eugene, OR"."""
    return bool(resume.terms(Span(town.span.start, min(town.span.end + 24, town.block.span.end)), Tag.REGION))
