"""Groups words into cells: the stretches of a printed line that no wide gap or border divides."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from extraction.dates import find_dates
from extraction.document import Rect
from extraction.headings import named_topics
from extraction.reading.draft import DraftWord, normalise

# Marks that stand for a list item or an icon. Private-use characters are how symbol fonts extract.
_MARK = re.compile(r"[•●○◦▪▫■□◆◇◊♦‣⁃∙·・◎►▶▸▹➢➤➔→⇒✓✔✦★☆❖❯»⋄∗\ue000-\uf8ff\ufffd]+")
_TYPED_MARK = re.compile(r"[-‐‑‒–—−*+>o§]")


@dataclass(eq=False)
class Cell:
    words: list[DraftWord]
    page: int
    bullet: bool = False
    rule: Rect | None = None
    box: Rect | None = None  # of the ruled table that it stands in
    rect: Rect = field(init=False)
    size: float = field(init=False)
    baseline: float = field(init=False)

    def __post_init__(self) -> None:
        self.rect = Rect.around(rect_of(word) for word in self.words)
        longest = max(self.words, key=lambda word: len(word.text))
        self.size = longest.style.size
        self.baseline = _baseline(longest)

    @cached_property
    def text(self) -> str:
        return normalise("".join(" " * (not word.joined) + word.text for word in self.words)).strip()

    @cached_property
    def order(self) -> int:
        return min(word.order for word in self.words)

    @cached_property
    def is_heading(self) -> bool:
        return (self.words[0].style.bold or not self.text[:1].islower()) and bool(named_topics(self.text))

    @cached_property
    def is_date(self) -> bool:
        """Mostly dates, as a cell of a date rail is."""
        if len(self.text) > 45:
            return False
        return sum(date.span.end - date.span.start for date in find_dates(self.text)) >= 0.5 * len(self.text)

    def level_with(self, other: "Cell") -> bool:
        overlap = min(self.rect.bottom, other.rect.bottom) - max(self.rect.top, other.rect.top)
        return overlap > 0.55 * min(self.size, other.size)


def rect_of(word: DraftWord) -> Rect:
    assert word.rect is not None, "only placed words can be laid out"
    return word.rect


def _baseline(word: DraftWord) -> float:
    rect = rect_of(word)
    return rect.bottom - 0.21 * (rect.bottom - rect.top)


def _is_mark(word: DraftWord) -> bool:
    return bool(_MARK.fullmatch(word.text))


def _divided(before: Rect, after: Rect, shapes: list[Rect]) -> bool:
    """Whether a border, a chip's edge or an icon stands between two words."""
    middle = (before.top + before.bottom) / 2
    return any(
        shape.top - 1 <= middle <= shape.bottom + 1
        and shape.bottom - shape.top > 1.5
        and (before.x1 + 1 < shape.x0 < after.x0 - 1 or before.x1 + 1 < shape.x1 < after.x0 - 1)
        for shape in shapes
    )


def _continues(run: list[DraftWord], word: DraftWord, shapes: list[Rect]) -> bool:
    last = run[-1]
    before, after = rect_of(last), rect_of(word)
    size = min(last.style.size, word.style.size)
    gap = after.x0 - before.x1
    level = abs(_baseline(last) - _baseline(word)) < 0.3 * max(last.style.size, word.style.size)
    if not level or gap < -0.5 * size:
        return False
    if len(run) == 1 and (_is_mark(last) or _TYPED_MARK.fullmatch(last.text)):
        return gap < 3 * word.style.size
    if gap < 0.45 * size:
        return True
    widest = 1.3 if word.spaced and word.order == last.order + 1 else 0.8
    return gap < widest * size and not _divided(before, after, shapes)


def _runs(words: list[DraftWord], shapes: list[Rect]) -> list[list[DraftWord]]:
    runs: list[list[DraftWord]] = []
    by_height: dict[int, list[list[DraftWord]]] = {}
    for word in sorted(words, key=lambda word: rect_of(word).x0):
        band, reach = int(_baseline(word) // 4), int(word.style.size // 12) + 1
        near = (run for b in range(band - reach, band + reach + 1) for run in by_height.get(b, ()))
        fits = [run for run in near if _continues(run, word, shapes)]
        if fits:
            run = max(fits, key=lambda run: rect_of(run[-1]).x1)
            if word.order != run[-1].order + 1 or not word.spaced:
                word.joined = word.joined or rect_of(word).x0 - rect_of(run[-1]).x1 < 0.08 * word.style.size
            run.append(word)
        else:
            runs.append([word])
            by_height.setdefault(band, []).append(runs[-1])
    return runs


def _opens_an_item(words: list[DraftWord]) -> bool:
    """Not the second half of a range that wrapped before its dash: "- May 2014)"."""
    text = "".join(word.text for word in words)
    return (
        bool(words)
        and not words[0].joined
        and not (len(words) <= 3 and text.endswith(")") and "(" not in text)
    )


def _cells_of(run: list[DraftWord], page: int) -> Iterator[Cell]:
    """A leading mark makes a list item, and an icon within the run begins a new cell."""
    words: list[DraftWord] = []
    bullet = False
    for index, word in enumerate(run):
        is_icon = not normalise(word.text).strip("\ufffd") and not (word.joined and "\ufffd" in word.text)
        typed = index == 0 and _TYPED_MARK.fullmatch(word.text) and _opens_an_item(run[1:])
        if is_icon and words:
            yield Cell(words, page, bullet)
            words, bullet = [], False
        elif not words and (is_icon or typed or _is_mark(word)):
            bullet = True
        elif not words and (glued := _MARK.match(word.text)) and "\ufffd" not in glued[0]:
            bullet = True
            words.append(_without_prefix(word, glued.end()))
        else:
            words.append(word)
    if words:
        yield Cell(words, page, bullet)


def _without_prefix(word: DraftWord, length: int) -> DraftWord:
    rect, dropped = rect_of(word), len(normalise(word.text[:length]))
    if 0 < dropped <= len(word.edges):
        word.rect, word.edges = rect._replace(x0=word.edges[dropped - 1]), word.edges[dropped:]
    word.text = word.text[length:]
    return word


def _has_drawn_bullet(cell: Cell, shapes: list[Rect]) -> bool:
    return any(
        1 < shape.x1 - shape.x0 < 0.6 * cell.size
        and 1 < shape.bottom - shape.top < 0.6 * cell.size
        and 0 < cell.rect.x0 - shape.x1 < 2 * cell.size
        and cell.rect.top < (shape.top + shape.bottom) / 2 < cell.rect.bottom
        for shape in shapes
    )


def _rules(cell: Cell, shapes: list[Rect]) -> Iterator[Rect]:
    """The rules under or after a cell, and any band that it stands on."""
    x0, top, x1, bottom = cell.rect
    for shape in shapes:
        width, height = shape.x1 - shape.x0, shape.bottom - shape.top
        across = shape.x0 < x1 and shape.x1 > x0
        under = height < 3 and across and cell.baseline <= shape.top < bottom + 0.7 * cell.size
        after = height < 3 and top < shape.top < bottom and 0 < shape.x0 - x1 < 2 * cell.size
        behind = across and shape.top <= top + 2 and bottom - 2 <= shape.bottom
        band = behind and height < 2.6 * cell.size < width / 4
        if width >= max(0.9 * (x1 - x0), 40) and (under or after or band):
            yield shape


def find_cells(words: list[DraftWord], shapes: list[Rect], page: int) -> list[Cell]:
    cells = [cell for run in _runs(words, shapes) for cell in _cells_of(run, page) if cell.text]
    for cell in cells:
        near = [s for s in shapes if s.top < cell.rect.bottom + cell.size and s.bottom > cell.rect.top]
        cell.bullet = cell.bullet or _has_drawn_bullet(cell, near)
        cell.rule = max(_rules(cell, near), key=lambda rule: rule.x1 - rule.x0, default=None)
    return cells
