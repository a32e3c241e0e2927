"""From a job advert to the text of a column for each requirement."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from extraction.document import Span
from extraction.questions.answers import BadQuestion
from extraction.questions.asking import Question, read_question
from extraction.questions.credentials import CredentialQuestion, Credentials
from extraction.questions.matching.words import either, has_phrase, listed, phrase_pattern, stems, without
from extraction.questions.requirement import Requirement
from extraction.questions.tenure import lengths_in
from extraction.skills import Skills, built_in
from extraction.vocabulary import fold, locales, squeeze

LONGEST_LABEL = 32
_LONGEST_HEADING = 7  # words
_MARKER = re.compile(r"\s*(?:[-–—*•●▪■◦·✓✔➢>]+|\d{1,2}[.)](?=\s))\s*")
_SENTENCE_END = re.compile(r"(?<=[a-z)]{2}[.!?])(?<!incl\.)(?<![Mm]in\.)\s+(?=[A-Z\d])|;\s*|\s+•\s*")
_SECTIONS = ("benefits", "optional", "required", "duties", "company")


class ColumnKind(StrEnum):
    QUESTION = "question"
    TIME = "time"
    CREDENTIAL = "credential"
    SKILL = "skill"
    LANGUAGE = "language"


@dataclass(frozen=True, slots=True)
class Wanted:
    kind: ColumnKind
    text: str  # a question, or names with " OR " between them
    label: str
    span: Span  # of the advert
    optional: bool = False


@dataclass(frozen=True, slots=True)
class Advert:
    requirements: tuple[Wanted, ...]
    unused: tuple[Span, ...]  # requirements that a resume cannot settle, such as "a team player"


def read_advert(text: str, skills: Skills | None = None, credentials: Credentials | None = None) -> Advert:
    wanted: dict[str, Wanted] = {}
    unused = []
    for span, optional in _requirements(text):
        asked = " ".join(text[slice(*span)].split())
        optional = optional or has_phrase(asked, "optional_cues")
        found = [list(_columns(each, skills or built_in(), credentials)) for each in _separate(asked)]
        for kind, column in (each for own in found for each in own):
            wanted.setdefault(fold(column), Wanted(kind, column, _label(kind, column), span, optional))
        if not (found and all(found)):
            unused.append(span)
    return Advert(tuple(wanted.values()), tuple(unused))


def _requirements(text: str) -> Iterator[tuple[Span, bool]]:
    """Each sentence or list item that asks for something, and whether its heading makes it optional."""
    items = list(_items(text))
    headed = any(section == "required" for _, section, _ in items)
    sole = len({section for _, section, _ in items}) == 1
    for span, section, is_item in items:
        sentence = text[slice(*span)]
        if section in ("required", "optional"):
            asks = not has_phrase(sentence, "offering")
        elif section == "benefits" or has_phrase(sentence, "offering"):
            asks = False
        else:
            # With no heading to say so, what is listed is what is wanted.
            listed_only = (
                not headed and section != "company" and (is_item or (sole and sentence[-1] not in ".!"))
            )
            asks = listed_only or has_phrase(sentence, "required_cues", "optional_cues")
        if asks:
            yield span, section == "optional"


def _items(text: str) -> Iterator[tuple[Span, str, bool]]:
    """Each with its section, and whether it is an item of a list."""
    section = ""
    # A line that begins in lower case, with no marker, is the rest of the one before.
    for line in re.finditer(r"[^\r\n]+(?:(?<![:.])\r?\n[ \t]*(?=[a-z])[^\r\n]+)*", text):
        marker = _MARKER.match(line[0])
        start = line.start() + (marker.end() if marker else 0)
        head, colon, rest = text[start : line.end()].partition(":")
        is_item = bool(marker) and not line[0].startswith("**")
        if named := _section(head, announced=bool(colon) and not is_item):
            section, start = named, start + len(head + colon)
        elif colon and not rest.strip(" *") and not is_item:
            continue
        edges = [edge for match in _SENTENCE_END.finditer(text, start, line.end()) for edge in match.span()]
        for first, last in zip([start, *edges[1::2]], [*edges[::2], line.end()], strict=True):
            if words := re.search(r"[^\s*#].*[^\s*]|\w", text[first:last], re.DOTALL):
                yield Span(first + words.start(), first + words.end()), section, is_item


def _section(heading: str, *, announced: bool) -> str:
    """A heading is a known one and little else. Before a colon it may say more."""
    heading = heading.strip(" #*?")
    for name in _SECTIONS if len(heading.split()) <= _LONGEST_HEADING else ():
        rest = stems(without(heading, *(f"{each}_headings" for each in _SECTIONS)))
        if has_phrase(heading, f"{name}_headings") and (announced or not rest):
            return name
    return "company" if re.fullmatch(r"(?i)about( \w+){1,4}", heading) else ""


def _separate(asked: str) -> list[str]:
    """The requirements of one sentence, without the words that say how much they are wanted."""
    folded = fold(asked)
    leads = list(phrase_pattern("leading_cues").finditer(folded)) if len(folded) == len(asked) else []
    asked = asked[leads[0].end() :] if leads else asked
    verb = r"(?:\b(?:is|are|would be|will be) )?(?:(?:highly|strongly) )?"
    cues = rf"(?i)[\s,(–-]*{verb}{either('trailing_cues')}"
    asked = re.sub(rf"{cues}(?: but not \w+)?\)?(?=[.,!]|$)", "", asked)
    asked = without(asked, "asides").strip(" .,:!")
    # "A degree in law and three years in practice" asks for two things.
    cuts = [0, len(asked)]
    for match, _ in lengths_in(asked.lower()):
        if joint := re.search(rf",? (?:and|with|plus) (?:{either('at_least')} )?$", asked[: match.start()]):
            cuts[-1:-1] = joint.span()
    pieces = (asked[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))
    return [re.sub(r"^(?:an?|to) ", "", " ".join(piece.split())) for piece in pieces if piece.strip()]


def _columns(asked: str, skills: Skills, credentials: Credentials | None) -> Iterator[tuple[ColumnKind, str]]:
    try:
        question = read_question(asked, skills=skills, credentials=credentials)
    except BadQuestion:
        return
    text = asked[0].upper() + asked[1:]
    if not isinstance(question, Requirement):
        yield ColumnKind.CREDENTIAL if isinstance(question, CredentialQuestion) else ColumnKind.TIME, text
    elif named := _names(_plain(asked, skills), skills):
        yield from named
    elif " and " in asked and (both := _credentials(asked.split(" and "), credentials)):
        yield from both
    elif not has_phrase(asked, "unanswerable"):
        yield ColumnKind.QUESTION, text


def _plain(asked: str, skills: Skills) -> Question | None:
    try:
        return read_question(without(asked, "levels"), skills=skills)
    except BadQuestion:
        return None


def _credentials(pieces: list[str], credentials: Credentials | None) -> list[tuple[ColumnKind, str]]:
    try:
        questions = [read_question(piece, credentials=credentials) for piece in pieces]
    except BadQuestion:
        return []
    every = all(isinstance(question, CredentialQuestion) for question in questions)
    return [(ColumnKind.CREDENTIAL, piece[0].upper() + piece[1:]) for piece in pieces if every]


def _names(question: Question | None, skills: Skills) -> list[tuple[ColumnKind, str]]:
    """A column for each part, where the question is nothing but names of skills or of languages."""
    if not isinstance(question, Requirement):
        return []
    columns = []
    for part in question.parts:
        names = [reading.text for reading in part if not reading.apart]
        if all(squeeze(name) in _language_names() and name.istitle() for name in names):
            columns.append((ColumnKind.LANGUAGE, " OR ".join(names)))
        # "Payroll" is in the vocabulary too, but people describe it in their own words.
        elif all(skills.canonical(name) and _is_product(name) for name in names):
            columns.append((ColumnKind.SKILL, " OR ".join(skills.canonical(name) or name for name in names)))
        else:
            return []
    return columns


def _is_product(name: str) -> bool:
    return not (name.islower() or (name.capitalize() == name and " " in name))


@cache
def _language_names() -> frozenset[str]:
    names = (name for locale in locales() for code, name in locale.languages.items() if len(code) == 2)
    return frozenset({*map(squeeze, names), "mandarin", "cantonese"})


def _label(kind: ColumnKind, text: str) -> str:
    if kind in (ColumnKind.SKILL, ColumnKind.LANGUAGE):
        text = text.replace(" OR ", " or ")
    words = re.sub(r"\(.*?\)|\b(?:of )?experience\b", "", text).split()
    while len(words) > 1 and (not stems(words[0]) or fold(words[0]) in listed("light") | listed("valid")):
        words.pop(0)
    kept = [word for at, word in enumerate(words) if len(" ".join(words[: at + 1])) <= LONGEST_LABEL]
    while 1 < len(kept) < len(words) and not stems(kept[-1]):
        kept.pop()
    label = " ".join(kept).strip(" ,") or text[:LONGEST_LABEL]
    return label[0].upper() + label[1:] + "…" * (len(kept) < len(words))
