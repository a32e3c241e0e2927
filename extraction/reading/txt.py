"""Read plain text, whose only layout is spaces and line ends."""

import re
from collections.abc import Iterator
from itertools import pairwise

from extraction.document import Document
from extraction.reading.encoding import Decoded, decode
from extraction.reading.flow.blocks import Block, Paragraph, StyledText
from extraction.reading.flow.lines import CELL_BREAK, MARKER, RULE
from extraction.reading.flow.order import read_flow
from extraction.refusal import Refusal

MAX_BYTES = 5 * 2**20
MAX_LINES = 20_000
_WIDTHS = range(50, 133)  # at which editors and mail programs wrap
_DECORATED = re.compile(r"\s*([=*#~_-])\1+\s*(\w.{0,50}?)\s*\1{2,}\s*")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_TABLE_ROW = re.compile(r"\s*[|│].*[|│]\s*")
_RAIL = re.compile(r"(\S{1,20}(?: \S{1,20}){0,5})(?: {3,}(\S.*))?")
_DATE = r"(?:[^\W\d]+\.?,? (?:de )?)?(?:\d\d?[./]){0,2}\d{4}"
_UNTIL = r"(?: ?[-–—~～] ?| (?:to|bis|à|a|até) )"
_RANGE = re.compile(_DATE + _UNTIL + _DATE)


def read_txt(data: bytes) -> Document:
    text, notices = decode_typed(data)
    return read_flow("txt", text_blocks(text), notices)


def text_blocks(text: str) -> list[Block]:
    lines = _join_ranges([line.rstrip() for line in text.split("\n")])
    return list(_paragraphs(lines))


def decode_typed(data: bytes) -> Decoded:
    """Decode a file that somebody typed, within limits."""
    if len(data) > MAX_BYTES:
        raise Refusal(
            "too-large", f"The text file is larger than {MAX_BYTES // 2**20} MB. Ask for it as a PDF."
        )
    decoded = decode(data)
    if decoded.text.count("\n") > MAX_LINES:
        raise Refusal("too-long", f"The file has more than {MAX_LINES:,} lines.")
    return decoded._replace(text=_TERMINAL_COLOUR.sub("", decoded.text))


def _join_ranges(lines: list[str]) -> list[str]:
    """Put a date range that wraps in a narrow left column back on one line."""
    for index, line in enumerate(lines):
        first = _RAIL.fullmatch(line)
        if not (first and first[2]) or _RANGE.fullmatch(first[1]):
            continue
        margin, dates, rest = first.start(2), [first[1]], []
        for below in map(_RAIL.fullmatch, lines[index + 1 : index + 3]):
            if not (below and below.start(2) in (margin, -1) and len(below[1]) < margin):
                break
            dates.append(below[1])
            rest.append(" " * margin + below[2] if below[2] else "")
            if _RANGE.fullmatch(joined := " ".join(dates)) or (len(dates) == 2 and _ongoing(*dates)):
                lines[index : index + len(dates)] = [f"{joined}   {first[2]}", *rest]
                break
    return lines


def _ongoing(first: str, second: str) -> bool:
    """As in "2019 –" over "Present"."""
    return bool(re.fullmatch(f"{_DATE}{_UNTIL}", first + " ")) and not any(map(str.isdigit, second))


def _paragraphs(lines: list[str]) -> Iterator[Paragraph]:
    width = _wrap_width(lines)
    for index, (before, line) in enumerate(pairwise(["", *lines])):
        if decorated := _DECORATED.fullmatch(line):
            yield Paragraph([StyledText(decorated[2])], ruled=True)
        elif _TABLE_ROW.fullmatch(line) and not RULE.fullmatch(line):
            yield Paragraph([StyledText(re.sub("[|│]", "\t", line).strip())])
        elif RULE.fullmatch(line) and _is_overline(lines, index):
            yield Paragraph()
        else:
            yield Paragraph([StyledText(line)], wrapped=_overflows(before, line, width))


def _is_overline(lines: list[str], index: int) -> bool:
    """Whether a rule opens a heading that is set between two of them."""
    return (
        len(following := lines[index + 1 : index + 3]) == 2
        and all(following)
        and following[1] == lines[index]
    )


def _wrap_width(lines: list[str]) -> int | None:
    lengths = sorted(
        (len(line) for line in lines if " " in line.strip() and not RULE.fullmatch(line)), reverse=True
    )
    # The widest that several lines come near; an address or a long link may overshoot it.
    return next(
        (a for a, b in zip(lengths[:3], lengths[2:], strict=False) if a in _WIDTHS and a - b <= 8), None
    )


def _overflows(before: str, line: str, width: int | None) -> bool:
    words = line.split()
    if (
        not words
        or not before
        or MARKER.match(line)
        or RULE.fullmatch(before)
        or CELL_BREAK.search(line.strip())
    ):
        return False
    indent = len(line) - len(line.lstrip())
    marker = MARKER.match(before)
    hangs = marker is not None and marker.end() == indent
    continues = (words[0][0].islower() and words[0].rstrip(",.").isalpha()) or before.endswith(",")
    if width is None:
        return len(before) >= _WIDTHS.start and (hangs or continues)
    if len(before) + 1 + len(words[0]) <= width - 3 * (hangs or continues):
        return False
    ends = before.endswith((".", "!", "?", ":")) or marker or CELL_BREAK.search(before.strip())
    return hangs or continues or not (ends or line.isupper() or words[0].endswith(":"))
