"""In a plain list of one item to a line, a short item may only look as if it ran on into the next."""

import re
from itertools import pairwise
from statistics import median

from extraction.nlp.resume import Resume, Row


def unwrapped(resume: Resume, rows: list[Row]) -> list[Row]:
    """The rows, with such lines as rows of their own."""
    item_gap = median([row[0].line.gap for row in rows[1:]] or [0])
    result = []
    for *cells, block in rows:
        groups = [[block.line]]
        marked = (
            block.line.bullet or block.span.start > block.line.start or re.search(r"[,;|•·、:(&]", block.text)
        )
        for above, line in pairwise(block.lines):
            long = len(resume.quote(above.span).split()) > 3
            if marked or long or line.gap < item_gap - 1 or not resume.text[line.start].isupper():
                groups[-1].append(line)
            else:
                groups.append([line])
        first, *rest = map(resume.block, groups) if groups[1:] else [block]
        result += [[*cells, first], *([other] for other in rest)]
    return result
