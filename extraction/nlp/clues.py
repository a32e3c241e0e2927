"""What a phrase's own words say about the part that it plays in an entry.

Jobs and degrees are read alike: `role` is a title or a degree, `org` an employer or an institution.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from extraction.document import Span
from extraction.headings import named_topics
from extraction.nlp.forms import label_key
from extraction.nlp.patterns import LINK
from extraction.nlp.prose import has_cjk, is_prose, word_count
from extraction.nlp.resume import Block, Look, Resume
from extraction.nlp.terms import Tag
from extraction.vocabulary import is_term

# Strengths of evidence.
CERTAIN, STRONG, FAIR, WEAK = 3.0, 2.0, 1.4, 0.5
_DEGREE_INITIALS = re.compile(r"[BM][A-Z]{1,3}[a-z]{0,3} in ")  # there are more than any list has
_SENTENCE_CASE = re.compile(r"[A-Z][a-z]+(?: [a-z]{4,})+")
_AREA = re.compile(
    r"(?:Greater |г\. ?)\w[\w -]+|.+ (?:Area|Region|область|край)"
    r"|(?:東京都|北海道|(?:京都|大阪)府|\w{2,3}[県省])(?:\w{1,6}[市区町村])*|\w{2,4}市(?:\w{1,4}区)?"
)


@dataclass(eq=False)
class Phrase:
    span: Span
    text: str
    block: Block
    look: Look
    role: float = 0.0
    org: float = 0.0
    place: float = 0.0
    labelled: bool = False
    aside: bool = False  # a grade, "full-time": neither field, and the end of any field before it

    @property
    def is_wordy(self) -> bool:
        """Names and titles have few ordinary words, even in languages that capitalise only the first."""
        return sum(word.islower() and len(word) > 3 for word in self.text.split()) >= 3

    @property
    def could_be_a_field(self) -> bool:
        if self.aside or self.place >= STRONG or is_prose(self.text):
            return False
        if self.role + self.org >= 1:
            return word_count(self.text) <= 16
        return word_count(self.text) <= 7 and not re.match(r"[a-zа-я]+\s+[a-zа-я]", self.text)


def _job_clues(resume: Resume, span: Span) -> tuple[float, float]:
    text = resume.quote(span)
    titles, orgs = resume.terms(span, Tag.TITLE), resume.terms(span, Tag.ORGANISATION, Tag.SCHOOL)
    end = span.start + len(re.sub(r"\s*\(.*\)$|\s+[IVX\d]+$", "", text))
    title_ends = bool(titles) and titles[-1].span.end >= end
    for form in resume.terms(span, Tag.LEGAL_FORM):
        # "Co-founder" and "Company Secretary" open with a company form, as Russian and Japanese firms do.
        leads = form.span.start == span.start and not (titles and text.isascii())
        if leads or form.span.end >= end - 1 or (has_cjk(text) and not title_ends):
            return 0.0, CERTAIN
    if titles and orgs:
        # English and Japanese put the head noun last, the Romance languages and Russian first.
        after = resume.text[titles[0].span.end : span.end]
        leads = titles[0].span.start <= orgs[0].span.start and bool(re.match(r"\s+[a-zà-ÿа-я]", after))
        return (STRONG, 0.0) if leads or (title_ends and titles[-1].span >= orgs[-1].span) else (WEAK, FAIR)
    if titles:
        return STRONG if title_ends or titles[0].span.start == span.start or " of " in text else FAIR, 0.0
    if orgs or "«" in text:
        return 0.0, FAIR
    return (1.0 if resume.terms(span, Tag.RANK) else 0.0), 0.0


def _study_clues(resume: Resume, span: Span) -> tuple[float, float]:
    text = resume.quote(span)
    degrees, schools = ([term.span for term in resume.terms(span, tag)] for tag in (Tag.DEGREE, Tag.SCHOOL))
    if degrees and schools:
        within = any(degree.covers(school) for degree in degrees for school in schools)
        leads = degrees[0].start <= schools[0].start and not has_cjk(text)
        qualified = degrees[-1] == Span(schools[-1].end + 1, span.end)  # "Technical College Diploma"
        return (STRONG, WEAK) if within or leads or qualified else (WEAK, STRONG)
    if schools:
        return 0.0, STRONG + WEAK
    if degrees or _DEGREE_INITIALS.match(text):
        return STRONG + WEAK, 0.0
    return 0.0, WEAK if resume.terms(span, Tag.LEGAL_FORM, Tag.ORGANISATION) else 0.0


def phrase_at(resume: Resume, block: Block, span: Span, *, studies: bool) -> Phrase:
    text = resume.quote(span)
    phrase = Phrase(
        span, text, block, resume.look(span), *(_study_clues if studies else _job_clues)(resume, span)
    )
    if not studies and phrase.org < CERTAIN and _SENTENCE_CASE.fullmatch(text):
        phrase.org = 0.0  # "Financial services" is a firm's trade, not its name
    if phrase.is_wordy and not studies:
        phrase.org = min(phrase.org, WEAK)  # a sentence that happens to name a company
    grades = resume.terms(span, Tag.GRADE) if studies else []
    phrase.aside = bool(
        (grades and (not phrase.role or grades[0].span.start == span.start))
        or (LINK.fullmatch(text) and text.islower())
        or resume.is_only(span, Tag.ARRANGEMENT)
        or is_term(text, "words", "and", "of", "at", "employed_by")
        or (named_topics(text) and not phrase.role and span == resume.trimmed(block.span))  # "Highlights"
        or len(text) < 2
    )
    return phrase


def _is_place(resume: Resume, phrase: Phrase, *, closes_line: bool) -> bool:
    """MA, MS and MD are states after a town, and degrees elsewhere."""
    if phrase.role and not closes_line:
        return False
    code = Span(phrase.span.end - 2, phrase.span.end)
    coded = closes_line and re.search(r"[a-z] [A-Z]{2}$", phrase.text) and resume.is_only(code, Tag.REGION)
    return bool(coded or resume.is_only(phrase.span, Tag.PLACE) or _AREA.fullmatch(phrase.text))


def mark_places(resume: Resume, phrases: list[Phrase]) -> None:
    """`phrases` are those of one block."""
    for phrase in phrases:
        if _is_place(resume, phrase, closes_line=phrase is phrases[-1] and len(phrases) > 1):
            phrase.place, phrase.role, phrase.org = STRONG, 0.0, 0.0
    for phrase, following in pairwise(phrases):
        unknown = not (phrase.role or phrase.org or phrase.place) and word_count(phrase.text) <= 3
        in_a_region = following.place and resume.is_only(following.span, Tag.REGION)
        if unknown and in_a_region and resume.text[phrase.span.end] == ",":
            # "Galway, Ireland" has the shape of "Stripe, Ireland", but a firm opens its row.
            opens_row = phrase is phrases[0] and not phrase.block.line.beside
            phrase.place = WEAK if opens_row and not following.text[:2].isupper() else FAIR


def _label_of(resume: Resume, phrases: list[Phrase], index: int, keys: tuple[str, ...]) -> str | None:
    """Which field a phrase is the label of, "other" for any other label, or None."""
    phrase = phrases[index]
    has_colon = resume.text[phrase.span.end : phrase.span.end + 2].lstrip().startswith((":", "】"))
    in_rail = index == 0 and phrase.block is not phrases[-1].block and phrase.span == phrase.block.span
    if (has_colon or in_rail) and (key := label_key(phrase.text, keys, loosely=has_colon)):
        return key
    return "other" if has_colon and not (phrase.role or phrase.org or index) else None


def label_keys(*, studies: bool) -> tuple[str, str, str]:
    """The `[labels]` lists for the role, the organisation and the dates."""
    return ("degree", "institution", "dates") if studies else ("title", "employer", "dates")


def apply_labels(resume: Resume, phrases: list[Phrase], label: str | None, *, studies: bool) -> list[Phrase]:
    """In a row such as "Employer: Acme", the label says what follows and is no field itself.

    `label` is that of a form's row, whose own cell is not among the phrases.
    """
    role, org, _ = keys = label_keys(studies=studies)
    kept: list[Phrase] = []
    for index, phrase in enumerate(phrases):
        if found := _label_of(resume, phrases, index, keys):
            # A rail names the level, and the next cell is a field still: "Secondary:   Elm School".
            label = None if found == "other" and studies and phrase.block.text.endswith(":") else found
            continue
        if label in (role, org):
            phrase.role, phrase.org = (CERTAIN, 0.0) if label == role else (0.0, CERTAIN)
            phrase.labelled, label = True, None
        elif kept and kept[-1].labelled and kept[-1].block is phrase.block and phrase.org < CERTAIN:
            phrase.role = phrase.org = 0.0  # the rest of the labelled field: "Manager, Family Services"
        elif label == "other" and not (studies and phrase.role + phrase.org >= STRONG):
            phrase.aside = True
        kept.append(phrase)
    return kept
