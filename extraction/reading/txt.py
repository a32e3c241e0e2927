"""Read plain text, whose only layout is spaces and line ends."""

import re
from collections.abc import Iterator
from itertools import pairwise

from extraction.document import Document
from extraction.reading.encoding import decode
from extraction.reading.flow import Paragraph, Run
from extraction.reading.flow_lines import CELL_BREAK, MARKER, RULE
from extraction.reading.flow_order import read_flow
from extraction.refusal import Refusal

MAX_LINES = 20_000
_WIDTHS = range(50, 133)  # at which editors and mail programs wrap
_DECORATED = re.compile(r"\s*([=*#~_-])\1+\s*(\w.{0,50}?)\s*\1{2,}\s*")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_TABLE_ROW = re.compile(r"\s*[|│].*[|│]\s*")
_RAIL = re.compile(r"(\S+(?: \S+){0,5})(?: {3,}(\S.*))?")
_OPEN_RANGE = re.compile(r".*\d.*(?:[-–—~～]| (?:to|bis|à|a|até))(?: [^\W\d]+\.?,?(?: de)?)?")


def read_txt(data: bytes) -> Document:
    text, notices = decode(data)
    check_lines(text)
    lines = _join_ranges([line.rstrip() for line in _TERMINAL_COLOUR.sub("", text).split("\n")])
    return read_flow("txt", list(_paragraphs(lines)), notices)


def check_lines(text: str) -> None:
    if text.count("\n") > MAX_LINES:
        raise Refusal("too-long", f"The file has more than {MAX_LINES:,} lines.")


def _join_ranges(lines: list[str]) -> list[str]:
    """Put a date range that wraps in a narrow left column back on one line."""
    for index in range(len(lines) - 1):
        first, second = _RAIL.fullmatch(lines[index]), _RAIL.fullmatch(lines[index + 1])
        if not (first and second and first[2] and _OPEN_RANGE.fullmatch(first[1])):
            continue
        margin = first.start(2)
        aligned = second.start(2) == margin or (not second[2] and len(second[1]) < margin)
        # After "2019 – March" a year must follow; "2019 – Present" is whole.
        completes = second[1].isdigit() or not re.search(r"[-–—~～] \w", first[1])
        if aligned and completes and len(re.findall(r"\d{4}", first[1] + second[1])) <= 2:
            lines[index] = f"{first[1]} {second[1]}   {first[2]}"
            lines[index + 1] = " " * margin + (second[2] or "")
    return lines


def _paragraphs(lines: list[str]) -> Iterator[Paragraph]:
    width = _wrap_width(lines)
    for index, (before, line) in enumerate(pairwise(["", *lines])):
        if decorated := _DECORATED.fullmatch(line):
            yield Paragraph([Run(decorated[2])], ruled=True)
        elif _TABLE_ROW.fullmatch(line) and not RULE.fullmatch(line):
            yield Paragraph([Run(re.sub("[|│]", "\t", line).strip())])
        elif RULE.fullmatch(line) and _is_overline(lines, index):
            yield Paragraph()
        else:
            yield Paragraph([Run(line)], wrapped=_overflows(before, line, width))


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
