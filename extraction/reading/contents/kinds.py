"""Tells a resume from a letter and from other papers. In doubt, a file is a resume."""

import re
import tomllib
from functools import cache
from pathlib import Path

from extraction.claims import Topic
from extraction.dates import find_periods
from extraction.document import Document, Notice
from extraction.reading.contents.signs import MAIN_TOPICS, emails_in, headings_in
from extraction.reading.sniff import PICTURES
from extraction.vocabulary import CJK, any_of, fold, split_terms, terms

_OPENING_LINES = 25  # a letter's two addresses and its date
_TITLE_LINES = 4
_SHORT_LINE = 60  # characters: a greeting, a title, or an entry's dates
_MUCH_PROSE = 150  # words
_LOGO = 60  # characters, at most
_YEAR = re.compile(r"(?<!\d)(?:19[5-9]\d|20[0-4]\d|20[xX]{2})(?!\d)")
# Whom a greeting is for, but not "Hello, I am a designer", with which some resumes open.
_ADDRESSEE = rf"(?:(?: [^ ,!]+){{0,5}}|[{CJK}]+)\W*|, monsieur,?"

LETTER = Notice(
    "letter", "This is probably a letter, not a resume, so no jobs or degrees were taken from it."
)


def other_than_resume(document: Document) -> Notice | None:
    lines = [document.quote(line.span) for line in document.lines]
    headings = headings_in(lines)
    if headings & MAIN_TOPICS:
        return None
    short = [fold(line) if len(line) <= _SHORT_LINE else "" for line in lines]
    for line, folded in zip(lines[:_TITLE_LINES], short, strict=False):
        if _pattern("titles", r"\W*(?:(?:no|nr|number)?\W*\w*\d[\w/-]*)?").fullmatch(folded):
            return _other(f"it is titled “{line}”")
    # Some resumes have no headings, or have them in a language that we don't know.
    if sum(_has_range(line) for line in lines if len(line) <= 2 * _SHORT_LINE) >= 2:
        return None
    greets = any(map(_pattern("greetings", _ADDRESSEE).fullmatch, short[:_OPENING_LINES]))
    if greets or any(map(_pattern("closings", r"\W*").fullmatch, short)):
        return LETTER
    if headings - {Topic.OTHER} or len(_YEAR.findall(document.text)) >= 2:
        return None
    if len(document.text.split()) >= _MUCH_PROSE:
        return _other("it has no section on work, education or skills, and no dates")
    legible = document.format in PICTURES and all(each.code != "ocr-unreadable" for each in document.notices)
    if legible and len(document.text) < _LOGO and not emails_in(lines):
        return _other("it is a picture with only a few words")
    return None


def _has_range(line: str) -> bool:
    return any(period.last for period in find_periods(line))


def _other(why: str) -> Notice:
    return Notice("not-a-resume", f"This is probably not a resume: {why}.")


@cache
def _pattern(key: str, ending: str) -> re.Pattern[str]:
    listed = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))[key]
    words = [*split_terms(listed), *(terms("words", "greeting") if key == "greetings" else ())]
    return re.compile(f"{any_of(map(fold, words))}(?:{ending})")
