"""Phone numbers, as distinct from the dates, postcodes and identifiers that also are runs of digits."""

import re
from collections.abc import Iterator
from contextlib import suppress

import phonenumbers

from extraction.claims import Kind
from extraction.document import Span
from extraction.nlp.patterns import LINK
from extraction.nlp.resume import Block, Item, Resume

_DIGITS = re.compile(
    r"(?<![A-Za-z\d/#-])\(?\+? ?\(?\d\)?(?:[ .–/-]{0,3}\(?\d\)?){6,24}(?![\dA-Za-z@%]|-[Xx\d])"
)
_TWO_NUMBERS = re.compile(r"\s[/–-]\s|(?<=\d{6})[/ ](?=\d{3})")
_MOST_DIGITS = 15  # ITU-T E.164
# Regions whose national forms, between them, cover the languages that are read.
_REGIONS = "US GB DE FR ES IT BR PT RU JP CN IN MX AU NL PL TR KR"


def _is_dialable(text: str) -> bool:
    with suppress(phonenumbers.NumberParseException):
        lengths = (
            phonenumbers.is_possible_number_with_reason(phonenumbers.parse(text, r)) for r in _REGIONS.split()
        )
        return phonenumbers.ValidationResult.IS_POSSIBLE in lengths
    return False


def _digits(text: str) -> int:
    return sum(map(str.isdigit, text))


def _runs(resume: Resume, block: Block) -> Iterator[Span]:
    links = [Span(*match.span()) for match in LINK.finditer(resume.text, *block.span)]
    for match in _DIGITS.finditer(resume.text, *block.span):
        run = resume.trimmed(Span(*match.span()))
        for span in resume.split(run, _TWO_NUMBERS) if _digits(match[0]) > _MOST_DIGITS else [run]:
            if 7 <= _digits(resume.quote(span)) <= _MOST_DIGITS and not any(map(span.overlaps, links)):
                yield span


def phones_in(resume: Resume, block: Block, *, among_contacts: bool) -> Iterator[Item]:
    for span in _runs(resume, block):
        text = resume.quote(span)
        labelled = resume.follows_label(span.start, "phone")
        dated = 3 * sum(p.span.end - p.span.start for p in block.periods if span.covers(p.span)) > 2 * len(
            text
        )
        is_fax = re.match(r"\s?\(fax", resume.text[span.end : span.end + 6], re.I)
        if is_fax or (not labelled and (dated or resume.follows_label(span.start, "not_phone"))):
            continue
        postcode = re.fullmatch(r"\d{5}-\d{3,4}", text)
        placed = among_contacts and not postcode and (_digits(text) >= 9 or text == block.text)
        if labelled or (placed and _is_dialable(text)) or "+" in text:
            yield Kind.PHONE, span
