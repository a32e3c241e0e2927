"""Where the applicant lives: the town and region, without the street."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from extraction.document import Span
from extraction.nlp.denials import is_denied
from extraction.nlp.patterns import BULLETS, EMAIL, JAPANESE_ADDRESS
from extraction.nlp.places import is_place, is_town, town_at_end, towns_with_regions
from extraction.nlp.prose import word_count
from extraction.nlp.resume import ORG_TAGS, Block, Resume
from extraction.nlp.terms import Tag

_ITEMS = re.compile(rf"\s?[{BULLETS}]\s?|\s(?:[-–—/*]|//)\s")
_POSTCODE = (
    r"\b\d{4} ?[A-Z]{2}\b|\b\d[\d-]{3,}\b|\b[A-Z]{1,2}\d\w? ?\d[A-Z][A-Z\d]\b|\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b"
)
_PARTS = re.compile(rf"[,:/]\s?|\s(?=\()|{_POSTCODE}|{EMAIL.pattern}")
_KOREAN_ADDRESS = re.compile(r"(?:[가-힣]{2,5}(?:특별시|광역시|도)|서울시?) [가-힣]{1,5}[시군구]\b")
_REGION_AFTER = re.compile(r" ?\(([^()]+)\)|(?: ?, ?| ?/ ?)([^,/()\d]+?)(?= ?[,(\d]|$)")
_AFTER_POSTCODE = re.compile(r"(?<![\d-])(?:\d{4,5}|\d\d-\d{3}|\d{4}-\d{3}|\d{4} ?[A-Z]{2}) $")


def _could_be_a_town(resume: Resume, piece: Span) -> bool:
    text = resume.quote(piece)
    known = resume.terms(piece, Tag.TITLE, Tag.SKILL, *ORG_TAGS) or _is_label(resume, piece)
    return not (known or re.search(r"[\d@]|\.[a-z]", text) or text[0].islower()) and word_count(text) <= 4


def _is_label(resume: Resume, piece: Span) -> bool:
    return resume.text.startswith(":", piece.end) or resume.follows_label(piece.end, "phone")


def _with_regions(resume: Resume, town: Span, item: Span) -> Span:
    """A town takes in the names that follow it: "Salvador, Bahia", "Sherbrooke (Québec)"."""
    end = town.end
    while (match := _REGION_AFTER.match(resume.text, end, item.end)) and match.lastindex:
        name = Span(*match.span(match.lastindex))
        if not (is_place(resume, name) or (match[2] and end == town.end and _could_be_a_town(resume, name))):
            break
        end = match.end()
    return Span(town.start, end)


def _in_item(resume: Resume, item: Span) -> Iterator[tuple[int, Span]]:
    """Each possible town, after the rank of the best reason to take it for one."""
    pieces = [piece for piece in resume.split(item, _PARTS) if not _is_label(resume, piece)]
    for town, region in towns_with_regions(resume, item):
        whole = next((p for p in pieces if p.end == town.end and _could_be_a_town(resume, p)), town)
        labelled = resume.follows_label(town.start, "location")
        yield 1, Span(town.start if labelled else whole.start, region.end)
    for piece, following in zip_longest(pieces, pieces[1:]):
        known = is_place(resume, piece) or is_town(resume, piece)
        postcode = _AFTER_POSTCODE.search(resume.text, max(piece.start - 10, item.start), piece.start)
        # A house number may have four digits too, but opens its line.
        posted = postcode and (postcode.start() > item.start or " " not in resume.quote(piece))
        reasons = (
            resume.follows_label(piece.start, "location") and (known or not following),
            (following and resume.text[piece.end] in ",/" and resume.is_only(following, Tag.REGION)),
            posted,
            known,
        )
        if any(reasons) and (known or _could_be_a_town(resume, piece)):
            yield [*map(bool, reasons)].index(True), piece
    if pieces and re.search(r"\d", resume.quote(item)) and (last := town_at_end(resume, pieces[-1])):
        yield 4, last  # after a street with no comma


def _in_block(resume: Resume, block: Block) -> Iterator[tuple[int, Span]]:
    for pattern in (JAPANESE_ADDRESS, _KOREAN_ADDRESS):
        yield from ((0, Span(*match.span())) for match in pattern.finditer(resume.text, *block.span))
    for item in resume.split(block.span, _ITEMS):
        personal = any(resume.follows_label(p.start, "personal") for p in resume.split(item, _PARTS)[:2])
        if word_count(resume.quote(item)) <= 14 and not personal:
            yield from ((rank, _with_regions(resume, town, item)) for rank, town in _in_item(resume, item))


def location_in(resume: Resume, blocks: list[Block], name: Span | None) -> Span | None:
    """`blocks` are those of the applicant's own details."""
    after_name = (
        resume.part_of(b, Span(name.end, b.span.end)) if name and b.span.covers(name) else b for b in blocks
    )
    found = [
        (rank, place)
        for block in after_name
        for rank, place in _in_block(resume, block)
        if not (name and place.overlaps(name)) and not is_denied(resume, block, place)
    ]
    return min(found, key=lambda ranked: (ranked[0], ranked[1].start))[1] if found else None
