"""How far a field runs on from the phrase that was chosen for it."""

import re
from collections.abc import Iterator

from extraction.document import Span
from extraction.nlp.clues import FAIR, STRONG, Phrase
from extraction.nlp.heads import Head
from extraction.nlp.prose import has_cjk
from extraction.nlp.resume import Resume
from extraction.nlp.terms import Tag

_SOFT_MARKS = (",", "-", "–", "/", "・", "")


def _is_free(head: Head, phrase: Phrase) -> bool:
    return phrase not in (head.role, head.org) and not phrase.aside


def _following(resume: Resume, head: Head, field: Phrase) -> Iterator[tuple[Phrase, str]]:
    """The unclaimed phrases right after a field and in its style, each with the mark before it."""
    last = field
    for phrase in head.phrases[head.phrases.index(field) + 1 :]:
        joint = resume.text[last.span.end : phrase.span.start]
        restyled = phrase.look[:3] != field.look[:3] and "\n" not in joint
        if not _is_free(head, phrase) or restyled or re.search(r"[\d\t]", joint):
            return
        yield phrase, joint.strip()
        last = phrase


def _preceding(resume: Resume, head: Head, field: Phrase) -> tuple[Phrase, str] | None:
    index = head.phrases.index(field)
    phrase = head.phrases[index - 1]
    if not index or not _is_free(head, phrase) or phrase.place or phrase.block is not field.block:
        return None
    return (
        (phrase, resume.text[phrase.span.end : field.span.start].strip())
        if phrase.look[:3] == field.look[:3]
        else None
    )


def _span(resume: Resume, first: Phrase, last: Phrase) -> Span:
    text = resume.text[first.span.start : last.span.end + 1]
    return Span(first.span.start, last.span.end + (text.endswith(")") and text.count("(") == text.count(")")))


def title_span(resume: Resume, head: Head, title: Phrase) -> Span:
    """A title runs on over "Director, Data Science", if the employer is known to stand elsewhere."""
    last = title
    for phrase, mark in _following(resume, head, title) if head.org or head.under_umbrella else ():
        if phrase.block is not title.block or mark not in _SOFT_MARKS or phrase.place or phrase.org >= FAIR:
            break
        last = phrase if phrase.could_be_a_field else last
    before = _preceding(resume, head, title)
    return _span(resume, before[0] if before and before[1] == "/" and head.org else title, last)


def degree_span(resume: Resume, head: Head, degree: Phrase) -> Span:
    """A degree takes in its field of study, which may be on the next line if the degree is a bare "BSc"."""
    first = last = degree
    bare = resume.is_only(degree.span, Tag.DEGREE)
    for phrase, mark in _following(resume, head, degree):
        below = bare and last is degree and phrase.look.size == degree.look.size
        joins = mark not in ("|", "•") if phrase.block is last.block else below
        if not joins or phrase.place or phrase.org >= FAIR or not (phrase.could_be_a_field or mark == ","):
            break
        last = phrase
    if (before := _preceding(resume, head, degree)) and before[1] in _SOFT_MARKS and before[0].org < FAIR:
        first = before[0]
    return _span(resume, first, last)


def org_span(resume: Resume, head: Head, org: Phrase, *, studies: bool) -> Span:
    """A name runs on over "Acme, Inc.", and over its campus where the place is given again."""
    first = last = org
    before, bare_form = _preceding(resume, head, org), resume.is_only(org.span, Tag.LEGAL_FORM)
    placed_elsewhere = any(other.place >= STRONG and other.block is not org.block for other in head.phrases)
    for phrase, mark in _following(resume, head, org):
        legal = resume.is_only(phrase.span, Tag.LEGAL_FORM) or (last is org and bare_form and not before)
        unfinished = (mark == "," and not org.org) or (mark == "" and has_cjk(org.text))
        partners = unfinished and phrase.org >= FAIR and not phrase.role
        campus = (
            studies
            and mark in (",", "-", "–")
            and phrase.place >= STRONG
            and placed_elsewhere
            and last is org
        )
        katakana = mark == "・" and not phrase.role and not studies
        if phrase.block is not org.block or not (legal or partners or campus or katakana):
            break
        last = phrase
    if before:
        partners = before[1] == "," and bool(re.search(r" (?:&|and|und) ", org.text))  # "Smith, Jones & Co"
        first = before[0] if partners or bare_form else first
    return _span(resume, first, last)
