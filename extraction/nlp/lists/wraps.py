"""In a plain list of one item to a line, a long item only looks as if it ran on into the next."""

import re
from itertools import pairwise
from statistics import median

from extraction.document import Line
from extraction.nlp.resume import Block, Resume, Row, words_pattern
from extraction.nlp.terms import Tag


def _runs_on(resume: Resume, block: Block, above: Line, line: Line, item_gap: float) -> bool:
    text = resume.quote(above.span)
    dangles = re.search(rf"(?:[&-]|\s{words_pattern('words', 'and', 'of')})$", text)
    bridged = any(
        term.span.start < line.start < term.span.end for term in resume.terms(block.span, Tag.SKILL)
    )
    is_a_tail = not resume.text[line.start].isupper() or resume.is_only(line.span, Tag.CERTIFICATE)
    dangles = dangles or re.search(r"\([^)]*$", resume.text[block.span.start : line.start])
    long = len(text.split()) > 3 and not text.endswith(")")
    return bool(line.gap < item_gap - 1 or long or dangles or bridged or is_a_tail)


def unwrapped(resume: Resume, rows: list[Row]) -> list[Row]:
    """The rows, with such lines as rows of their own."""
    item_gap = median([row[0].line.gap for row in rows[1:]] or [0])
    result = []
    for *cells, block in rows:
        groups = [[block.line]]
        marked = (
            block.line.bullet
            or block.span.start > block.line.start
            or re.search(r"[,;|•·、:]", re.sub(r"\(.*?\)", "", block.text))
        )
        for above, line in pairwise(block.lines):
            if marked or _runs_on(resume, block, above, line, item_gap):
                groups[-1].append(line)
            else:
                groups.append([line])
        first, *rest = map(resume.block, groups) if groups[1:] else [block]
        result += [[*cells, first], *([other] for other in rest)]
    return result
