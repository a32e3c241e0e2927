"""Tells whether a picture holds print, at a small part of the cost of OCR and without loading it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from extraction.dates import find_periods
from extraction.headings import named_topics
from extraction.reading.draft import DraftLine, DraftWord

WIDTH = 850  # pixels across a page, which the sizes below assume
FEWEST_WORDS = 12  # a logo or a badge has fewer
_STRIP = 64  # pixels: about two words
_FEWEST_STRETCHES = 12
_EDGE = 40  # of 255
_NAME_SIZE = 14.0  # points


def holds_print(grey: NDArray[np.uint8], covered: NDArray[np.bool_] | None = None) -> bool:
    """Print has rows dense with edges between rows of plain paper, which photos and ornaments lack.

    Pixels that are `covered` do not count.
    """
    edges = np.abs(np.diff(grey.astype(np.int16), axis=1)) > _EDGE
    if covered is not None:
        edges &= ~covered[:, 1:]
    stretches = 0
    for left in range(0, edges.shape[1] - _STRIP, _STRIP):
        rows = edges[:, left : left + _STRIP].sum(axis=1)
        blank = np.flatnonzero(rows <= 4)  # a border may cross them
        for line in np.flatnonzero((np.diff(blank) > 4) & (np.diff(blank) < 30)):
            top, bottom = blank[line : line + 2]
            paper = grey[top, left : left + _STRIP]
            if rows[top:bottom].max() >= _STRIP / 3 and np.ptp(np.percentile(paper, (10, 90))) < _EDGE / 2:
                stretches += 1
    return stretches >= _FEWEST_STRETCHES


def is_stamp(typed: Sequence[DraftLine], scanned: Sequence[DraftWord]) -> bool:
    """Whether the text around a scan is an agency's or a scanner's note, and no part of the resume.

    A note is shorter than the scan, and has no name in large type, no heading and no range of dates.
    """
    words = [word for line in typed for word in line.words]
    texts = (" ".join(word.text for word in line.words) for line in typed)
    return (
        len(words) < len(scanned)
        and all(word.style.size < _NAME_SIZE for word in words)
        and not any(named_topics(text) or any(period.last for period in find_periods(text)) for text in texts)
    )
