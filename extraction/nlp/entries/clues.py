"""What a phrase's own words say about the part that it plays in an entry."""

import re
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from extraction.document import Span
from extraction.headings import named_topics
from extraction.nlp.places import is_place, is_town
from extraction.nlp.prose import has_cjk, is_prose, word_count
from extraction.nlp.resume import Block, Look, Resume
from extraction.nlp.terms import Tag
from extraction.vocabulary import is_term


class Clue(IntEnum):
    NONE = 0
    HINT = 1
    KNOWN = 2  # a word of the language files: "nurse", "hospital"
    CERTAIN = 3  # a label before it, or a legal form


@dataclass(eq=False)
class Phrase:
    span: Span
    text: str
    block: Block
    look: Look
    role: Clue = Clue.NONE
    org: Clue = Clue.NONE
    place: Clue = Clue.NONE
    labelled: bool = False
    aside: bool = False  # a grade, "full-time": neither field, and the end of any field before it

    @property
    def is_known(self) -> bool:
        return max(self.role, self.org) >= Clue.KNOWN

    @property
    def is_wordy(self) -> bool:
        """Names and titles have few ordinary words, even in languages that capitalise only the first."""
        return sum(word.islower() and len(word) > 3 for word in self.text.split()) >= 3

    @property
    def could_be_a_field(self) -> bool:
        if self.aside or self.place >= Clue.KNOWN or is_prose(self.text):
            return False
        if self.role or self.org:
            return word_count(self.text) <= 16
        return word_count(self.text) <= 7 and not re.match(r"[a-zа-я]+\s+[a-zа-я]", self.text)


def _job_clues(resume: Resume, span: Span) -> tuple[Clue, Clue]:
    text = resume.quote(span)
    titles, orgs = resume.terms(span, Tag.TITLE), resume.terms(span, Tag.ORGANISATION, Tag.SCHOOL)
    end = span.start + len(re.sub(r"\s*\(.*\)$|\s+[IVX\d]+$", "", text))
    title_ends = bool(titles) and titles[-1].span.end >= end
    for form in resume.terms(span, Tag.LEGAL_FORM):
        # "Co-founder" and "Company Secretary" open with a legal form, as Russian and Japanese firms do.
        leads = form.span.start == span.start and not (titles and text.isascii())
        if leads or form.span.end >= end - 1 or (has_cjk(text) and not title_ends):
            return Clue.NONE, Clue.CERTAIN
    if titles and orgs:
        # English and Japanese put the head noun last, the Romance languages and Russian first.
        after = resume.text[titles[0].span.end : span.end]
        leads = titles[0].span.start <= orgs[0].span.start and bool(re.match(r"\s+[a-zà-ÿа-я]", after))
        is_title = leads or (title_ends and titles[-1].span >= orgs[-1].span)
        return (Clue.KNOWN, Clue.NONE) if is_title else (Clue.HINT, Clue.KNOWN)
    if titles:
        return Clue.KNOWN, Clue.NONE
    if orgs or "«" in text:
        return Clue.NONE, Clue.HINT if resume.terms(span, Tag.UNIT) else Clue.KNOWN
    return Clue.HINT if resume.terms(span, Tag.RANK) else Clue.NONE, Clue.NONE


def _study_clues(resume: Resume, span: Span) -> tuple[Clue, Clue]:
    text = resume.quote(span)
    degrees, schools = ([term.span for term in resume.terms(span, tag)] for tag in (Tag.DEGREE, Tag.SCHOOL))
    if degrees and schools:
        within = any(degree.covers(school) for degree in degrees for school in schools)
        leads = degrees[0].start <= schools[0].start and not has_cjk(text)
        return (Clue.KNOWN, Clue.NONE) if within or leads else (Clue.NONE, Clue.KNOWN)
    if schools:
        return Clue.NONE, Clue.CERTAIN
    if degrees:
        return Clue.CERTAIN, Clue.NONE
    if resume.terms(span, Tag.SUBJECT) and not resume.terms(span, Tag.LEGAL_FORM):
        return Clue.HINT, Clue.NONE
    return Clue.NONE, Clue.HINT if resume.terms(span, Tag.LEGAL_FORM, Tag.ORGANISATION) else Clue.NONE


def phrase_at(resume: Resume, block: Block, span: Span, *, studies: bool) -> Phrase:
    text = resume.quote(span)
    role, org = (_study_clues if studies else _job_clues)(resume, span)
    phrase = Phrase(span, text, block, resume.look(span), role, org)
    if phrase.is_wordy and not studies:
        phrase.org = min(org, Clue.HINT)  # a sentence that happens to name a company
    subtitled = (
        studies
        and resume.mark_before(span) == ":"
        and resume.terms(Span(block.span.start, span.start), Tag.DEGREE)
    )
    if subtitled and not resume.terms(span, Tag.SCHOOL) and span.end == block.span.end:
        phrase.role, phrase.org = Clue.CERTAIN, Clue.NONE  # the rest of the degree's name
    grades = resume.terms(span, Tag.GRADE) if studies else []
    phrase.aside = bool(
        (grades and (not phrase.is_known or grades[0].span.start == span.start))
        or resume.is_only(span, Tag.ARRANGEMENT)
        or is_term(text, "words", "and", "of", "at", "employed_by")
        or is_term(text, "dates", "present", "until", "to", "from", "seasons")
        or (named_topics(text) and not role and span == resume.trimmed(block.span))  # "Highlights"
        or len(text) < 2
    )
    return phrase


def mark_places(resume: Resume, phrases: list[Phrase]) -> None:
    """`phrases` are those of one block."""
    for index, phrase in enumerate(phrases):
        # MA, MS and MD are states after a town, and degrees elsewhere.
        after_comma = resume.mark_before(phrase.span) == ","
        may_be_a_state = index and phrase is phrases[-1] and (after_comma or phrases[index - 1].place)
        if is_place(resume, phrase.span) and (may_be_a_state or not phrase.role):
            phrase.place, phrase.role, phrase.org = Clue.KNOWN, Clue.NONE, Clue.NONE
        elif is_town(resume, phrase.span) and not phrase.is_known:
            phrase.place = Clue.HINT
    for phrase, following in pairwise(phrases):
        joint = resume.text[phrase.span.end : following.span.start].strip()
        if following.place and joint in (",", "") and resume.is_only(following.span, Tag.REGION):
            # "Galway, Ireland" has the shape of "Stripe, Ireland", but a firm opens its row.
            opens_row = phrase is phrases[0] and not phrase.block.line.beside
            unknown = not (phrase.role or phrase.org) and word_count(phrase.text) <= 3
            if phrase.place and (not opens_row or following.text[:2].isupper() or len(phrases) == 2):
                phrase.place, phrase.role, phrase.org = Clue.KNOWN, Clue.NONE, Clue.NONE
            elif unknown and not phrase.place and not is_place(resume, phrase.span):
                phrase.place = Clue.HINT
