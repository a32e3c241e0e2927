"""How far a field runs on from the phrase that was chosen for it."""

import re
from collections.abc import Iterator

from extraction.document import Span
from extraction.nlp.entries.clues import Clue, Phrase
from extraction.nlp.entries.fields import Head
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
        other = phrase.place or phrase.org >= Clue.KNOWN or re.match(r"[a-zà-ÿ]|.*\d\d", phrase.text)
        if other or phrase.block is not title.block or mark not in _SOFT_MARKS:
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
        joins = mark not in ("|", "•") if phrase.block is last.block else below
        if not joins or phrase.org >= Clue.KNOWN or phrase.place or not phrase.could_be_a_field:
            break
        last = phrase
    before = _preceding(resume, head, degree)
    if before and before[1] in (*_SOFT_MARKS, ":") and not before[0].org:
        first = before[0]
    return _span(resume, first, last)


def _has_campus(resume: Resume, org: Phrase, town: Phrase) -> bool:
    """ "University of California, Davis", but not the address in "University of Oregon, Eugene, OR"."""
    of_a_region = any(term.span.end == org.span.end for term in resume.terms(org.span, Tag.REGION))
    in_a_state = resume.terms(Span(town.span.start, town.block.span.end), Tag.REGION)
    return bool(town.place and of_a_region and resume.terms(org.span, Tag.SCHOOL) and not in_a_state)


def org_span(resume: Resume, head: Head, org: Phrase) -> Span:
    """A name runs on over "Smith, Jones & Co", over "Acme / Apex" on a line of its own, and over a campus."""
    last = org
    following = [
        (phrase, mark) for phrase, mark in _following(resume, head, org) if phrase.block is org.block
    ]
    alone = head.role is not None and head.role.block is not org.block
    for index, (phrase, mark) in enumerate(following):
        partners = " " not in last.text and any(_AND.search(later.text) for later, _ in following[index:])
        reasons = (
            mark == "," and not org.org and (partners or phrase.org == Clue.CERTAIN),
            mark in ("・", "/") and alone and not phrase.place,
            last is org and _has_campus(resume, org, phrase),
        )
        if not any(reasons):
            break
        last = phrase
    before = _preceding(resume, head, org)
    partner = before and before[1] == "," and " " not in before[0].text and _AND.search(org.text)
    return _span(resume, before[0] if before and partner else org, last)
