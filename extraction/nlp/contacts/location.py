"""Where the applicant lives: the town and region. The street is left out, since no recruiter filters by it."""

import re
from collections.abc import Iterator

from extraction.document import Span
from extraction.nlp.denials import is_denied
from extraction.nlp.patterns import EMAIL, JAPANESE_ADDRESS, LINK
from extraction.nlp.places import is_place, is_town, town_at_end, towns_with_regions
from extraction.nlp.prose import word_count
from extraction.nlp.resume import ORG_TAGS, Block, Resume
from extraction.nlp.terms import Tag

_ITEMS = re.compile(r"\s?[|•·▪◦◆●■∙]\s?|\s(?:[-–—/*]|//)\s")
_POSTCODE = (
    r"\b\d{4} ?[A-Z]{2}\b|\b\d[\d-]{3,}\b|\b[A-Z]{1,2}\d\w? ?\d[A-Z][A-Z\d]\b|\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b"
)
_PARTS = re.compile(rf"[,:]\s?|{_POSTCODE}|{EMAIL.pattern}")
_KOREAN_ADDRESS = re.compile(r"(?:[가-힣]{2,5}(?:특별시|광역시|도)|서울시?) [가-힣]{1,5}[시군구]\b")
_AFTER_POSTCODE = re.compile(r"(?<![\d-])(?:\d{4,5}|\d\d-\d{3}|\d{4}-\d{3}|\d{4} ?[A-Z]{2}) $")


def _could_be_a_town(resume: Resume, piece: Span) -> bool:
    text = resume.quote(piece)
    known = resume.terms(piece, Tag.TITLE, Tag.DEGREE, *ORG_TAGS) or LINK.fullmatch(text)
    return not (known or re.search(r"[\d@]", text) or text[0].islower()) and word_count(text) <= 4


def _in_item(resume: Resume, item: Span) -> Iterator[Span]:
    """The surest first."""
    pieces = resume.split(item, _PARTS)
    regions = [piece for piece in pieces if resume.is_only(piece, Tag.REGION)]
    end = regions[-1].end if regions else 0
    for town, region in towns_with_regions(resume, item):
        whole = next((p for p in pieces if p.end == town.end and _could_be_a_town(resume, p)), town)
        start = town.start if resume.follows_label(town.start, "location") else whole.start
        yield Span(start, max(region.end, end))
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        before_region = following in regions and resume.text[piece.end] == ","
        reasons = (
            before_region,
            _AFTER_POSTCODE.search(resume.text, max(piece.start - 10, 0), piece.start),
            resume.follows_label(piece.start, "location") and not following,
        )
        if (
            is_place(resume, piece)
            or is_town(resume, piece)
            or (any(reasons) and _could_be_a_town(resume, piece))
        ):
            yield Span(piece.start, end if before_region else piece.end)
    if re.search(r"\d", resume.quote(item)):  # a street with no comma after it
        yield from filter(None, (town_at_end(resume, piece) for piece in pieces[-1:]))


def _in_block(resume: Resume, block: Block) -> Iterator[Span]:
    for pattern in (JAPANESE_ADDRESS, _KOREAN_ADDRESS):
        yield from (Span(*match.span()) for match in pattern.finditer(resume.text, *block.span))
    for item in resume.split(block.span, _ITEMS):
        personal = any(
            resume.follows_label(piece.start, "personal") for piece in resume.split(item, _PARTS)[:2]
        )
        if word_count(resume.quote(item)) <= 14 and not personal:
            yield from _in_item(resume, item)


def location_in(resume: Resume, blocks: list[Block], name: Span | None) -> Span | None:
    """`blocks` are those of the applicant's own details."""
    places = ((block, place) for block in blocks for place in _in_block(resume, block))
    own = (place for block, place in places if not is_denied(resume, block, place))
    return next((place for place in own if not (name and place.overlaps(name))), None)
