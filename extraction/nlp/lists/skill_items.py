"""A run of skills to its items."""

import re
from collections.abc import Iterator
from functools import cache

from extraction.document import Span
from extraction.nlp.patterns import BULLETS
from extraction.nlp.prose import has_cjk
from extraction.nlp.resume import Resume, words_pattern
from extraction.nlp.terms import Tag
from extraction.vocabulary import CJK, is_term

SEPARATOR = re.compile(rf"[,;、★{BULLETS}]|\s//?\s|\s\*\s|\.\s(?=[A-ZА-ЯÀ-Ý])")
_BARS = re.compile(f"[{BULLETS}]")
_DASHES = re.compile(r"\s[-–]\s")
_CJK_SPACE = re.compile(rf"(?<=[{CJK}]) | (?=[{CJK}])")
# The middle dot also stands inside a name that is spelled in katakana.
_MIDDLE_DOT = re.compile("・(?![ァ-ヶ])|(?<![ァ-ヶー])・")


@cache
def rating() -> re.Pattern[str]:
    """What may follow a skill to say how well or how long it is known."""
    years = rf"\d[\d.,]*\+?\s?(?:{words_pattern('dates', 'durations')}|年)\w{{0,2}}"
    level = rf"(?:{words_pattern('words', 'level')}|{years}|\d+\s?%|\d\s?/\s?\d+)"
    forms = (
        rf"(?:^|\s?[(:]\s?|\s[-–—]\s){level}(?:[, ]+{level})*\)?",
        rf"\s(?:{years}|\d+\s?%)",
        r"\s*[●○◐★☆■□][●○◐★☆■□\s]*",
        r"\s[–—]\s(?-i:[a-zà-ÿа-я]+)",  # a level that no list has
    )
    return re.compile(f"(?:{'|'.join(forms)})$", re.I)


@cache
def _conjunction() -> re.Pattern[str]:
    return re.compile(rf"(?:^|(?<=\s)){words_pattern('words', 'and')}\s", re.I)


def _separator_of(text: str) -> re.Pattern[str]:
    """A list that is set with bars may have commas inside its items."""
    if len(_BARS.findall(text)) > text.count(","):
        return _BARS
    if SEPARATOR.search(text):
        return SEPARATOR
    fallbacks = (_DASHES, _MIDDLE_DOT, _CJK_SPACE)
    return next(
        (pattern for pattern in fallbacks if len(pattern.findall(text)) > 1 and not rating().search(text)),
        SEPARATOR,
    )


def _bare(resume: Resume, piece: Span, *, in_list: bool) -> Span:
    """Without "Proficient in" before it, or its rating and full stop after it."""
    start, end = piece
    if opening := _conjunction().match(resume.text, start, end):
        start = opening.end()
    lead = next((term for term in resume.terms(piece, Tag.LEAD_IN) if term.span.start == start), None)
    if lead and (in_list or has_cjk(resume.quote(piece))):
        start = lead.span.end
    if rated := rating().search(resume.text[start:end]):
        end = start + rated.start()
    if caption := re.compile(r"[^:()]{4,30}:\s(?=\S)").match(resume.text, start, end):
        start = caption.end()
    if resume.text[start:end].endswith(".") and not re.search(r"\.\w\.$", resume.text[start:end]):
        end -= 1
    return resume.trimmed(Span(start, max(start, end)))


def _halves(resume: Resume, item: Span, *, ends_list: bool) -> list[Span]:
    """ "Excel and Word" is two skills, but "Health and safety" is one."""
    halves = resume.split(item, _conjunction())
    if len(halves) != 2:
        return [item]
    known = [resume.is_only(half, Tag.SKILL, Tag.LANGUAGE) for half in halves]
    named = resume.text[halves[1].start].isupper() and "&" not in resume.quote(item)
    apart = all(known) or (ends_list and any(known))
    return halves if named and apart and not resume.skills.canonical(resume.quote(item)) else [item]


def _with_brackets_opened(resume: Resume, item: Span) -> list[Span]:
    """ "AWS (EC2, S3)" is three skills, and "Excel (daily use)" one. An abbreviation stays with its name."""
    bracket = re.compile(r" ?\(([^()]+)\)?$").search(resume.text, *item)
    if not bracket or bracket.start() == item.start:
        return [item]
    name, parts = Span(item.start, bracket.start()), resume.split(Span(*bracket.span(1)), SEPARATOR)
    if len(parts) == 1 and not resume.is_only(parts[0], Tag.SKILL):
        return [item if bracket[1].isupper() and bracket[1].isalpha() else name]
    bare = (_bare(resume, part, in_list=True) for part in parts)
    return [name, *(half for part in bare for half in _halves(resume, part, ends_list=True))]


def items_of(resume: Resume, span: Span, *, bulleted: bool) -> Iterator[Span]:
    pieces = resume.split(span, _separator_of(resume.quote(span)))
    for piece in pieces:
        bare = _bare(resume, piece, in_list=len(pieces) > 1 or not bulleted)
        for half in _halves(resume, bare, ends_list=len(pieces) > 1 and piece == pieces[-1]):
            for item in _with_brackets_opened(resume, half):
                if any(map(str.isalpha, resume.quote(item))) and not is_term(
                    resume.quote(item), "words", "closing"
                ):
                    yield item
