"""Put paragraphs, tables and text boxes into reading order, and make the `Document`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, zip_longest

from extraction.document import Document, Notice
from extraction.reading.draft import DraftLine, assemble, check_characters
from extraction.reading.flow.blocks import Block, Paragraph, Table, TextBox, Visibility
from extraction.reading.flow.lines import typed_lines

_BLANK_LINE = 12.0  # points
_SIDEBAR = 6  # lines; a text box with fewer belongs where it is anchored
_NOTICES = {
    Visibility.HIDDEN: ("hidden-text", "The file has text that a reader cannot see. It was left out."),
    Visibility.DOUBTFUL: (
        "pale-text",
        "Some text can be seen only if a shape or picture lies behind it. It was read as visible.",
    ),
}


def read_flow(format: str, blocks: Sequence[Block], notices: Sequence[Notice] = ()) -> Document:
    lines, own = flow_lines(blocks)
    return assemble(format, lines, notices=[*notices, *own])


def flow_lines(blocks: Sequence[Block]) -> tuple[list[DraftLine], list[Notice]]:
    paragraphs = list(_paragraphs(blocks))
    check_characters(sum(len(run.text.strip()) for paragraph in paragraphs for run in paragraph.runs))
    reader = _Reader()
    lines = [*reader.read(blocks, 0).lines, *reader.sidebars]
    lines.sort(key=lambda line: line.furniture)
    return lines, list(_visibility_notices(paragraphs))


def _paragraphs(blocks: Iterable[Block]) -> Iterator[Paragraph]:
    for block in blocks:
        match block:
            case Paragraph():
                yield block
            case TextBox():
                yield from _paragraphs(block.blocks)
            case Table():
                yield from _paragraphs(inner for row in block.rows for cell in row for inner in cell)


def _visibility_notices(paragraphs: list[Paragraph]) -> Iterator[Notice]:
    for visibility, (code, message) in _NOTICES.items():
        texts = (
            "".join(run.text if run.visibility == visibility else " " for run in p.runs) for p in paragraphs
        )
        detail = "\n".join(" ".join(text.split()) for text in texts if any(map(str.isalnum, text)))
        if detail:
            yield Notice(code, message, detail="".join(c for c in detail if c.isprintable() or c == "\n"))


def _text(line: DraftLine) -> str:
    return "".join(("" if word.joined else " ") + word.text for word in line.words).strip()


def _is_heading(line: DraftLine) -> bool:
    text = _text(line)
    return line.ruled or (text.isupper() and text.replace(" ", "").isalpha() and 5 < len(text) < 30)


@dataclass
class _Passage:
    """The lines of a document, a cell or a text box, as they are gathered."""

    lines: list[DraftLine] = field(default_factory=list)
    gap: float = 0.0  # blank space since the last line
    marker: bool = False  # a bullet that still waits for its text
    flush_right: bool = True
    touching: bool = False  # no blank line since the last line

    def add(self, lines: list[DraftLine]) -> None:
        if lines:
            lines[0].gap += self.gap
            lines[0].bullet |= self.marker
            self.lines += lines
            self.gap, self.marker, self.touching = 0.0, False, True

    def underline(self) -> None:
        if self.touching:
            last = self.lines[-1]
            last.ruled |= not (last.beside or last.bullet or last.wrapped) and len(_text(last)) <= 50
        self.gap += _BLANK_LINE / 2
        self.touching = False

    @property
    def rows(self) -> list[list[DraftLine]]:
        rows: list[list[DraftLine]] = []
        for line in self.lines:
            if not (line.beside and rows):
                rows.append([])
            rows[-1].append(line)
        return rows

    @property
    def short(self) -> bool:
        """No more than a date, a caption or a heading."""
        return len(self.lines) <= 3 and sum(len(_text(line)) for line in self.lines) <= 80


class _Reader:
    def __init__(self) -> None:
        self.orders, self.columns = count(), count(1)
        self.sidebars: list[DraftLine] = []

    def read(self, blocks: Iterable[Block], column: int) -> _Passage:
        passage = _Passage()
        for block in blocks:
            match block:
                case Paragraph():
                    self.paragraph(block, column, passage)
                case Table():
                    self.table(block, column, passage)
                case TextBox():
                    self.text_box(block, column, passage)
        return passage

    def paragraph(self, paragraph: Paragraph, column: int, passage: _Passage) -> None:
        passage.gap += paragraph.before
        for typed in typed_lines(paragraph):
            for line in typed.cells:
                line.column, line.order = column, next(self.orders)
            if typed.cells:
                passage.add(typed.cells)
                passage.flush_right &= paragraph.flush_right
            elif typed.is_rule:
                passage.underline()
            elif typed.is_marker:
                passage.marker = True
            else:
                passage.gap, passage.touching = passage.gap + _BLANK_LINE, False
        passage.gap += paragraph.after

    def text_box(self, text_box: TextBox, column: int, passage: _Passage) -> None:
        lines = self.read(text_box.blocks, column).lines
        # A box of one line is a heading or a date, which the text around it needs.
        if len(lines) > 1:
            self.set_apart(lines, column)
        for line in lines:
            line.furniture |= text_box.furniture
        interrupts = len(lines) >= _SIDEBAR and any(line.column == column for line in passage.lines)
        if interrupts:
            self.sidebars += lines
        else:
            passage.add(lines)

    def set_apart(self, lines: list[DraftLine], column: int) -> None:
        own = next(self.columns)
        for line in lines:
            if line.column == column:
                line.column = own

    def table(self, table: Table, column: int, passage: _Passage) -> None:
        rows = [[self.read(cell, column) for cell in row] for row in table.rows]
        stacks = [[cell for cell in stack if cell and cell.lines] for stack in zip_longest(*rows)]
        if _are_columns(stacks):
            for stack in stacks:
                lines = [line for cell in stack for line in cell.lines]
                self.set_apart(lines, column)
                passage.add(lines)
            return
        for row in rows:
            passage.marker |= bool(row) and row[0].marker and not row[0].lines
            cells = [cell for cell in row if cell.lines]
            passage.add(_row(cells))
            passage.gap += min((cell.gap for cell in cells or row), default=0.0)


def _are_columns(stacks: list[list[_Passage]]) -> bool:
    """Whether a table lays out the page, with sections of their own in two of its columns."""

    def has_sections(stack: list[_Passage]) -> bool:
        lines = [line for cell in stack for line in cell.lines]
        if len(stack) == 1:
            return len(lines) >= 10 or (len(lines) >= _SIDEBAR and sum(map(_is_heading, lines)) >= 2)
        return sum(line.ruled for line in lines) >= 2 and any(len(cell.lines) >= 4 for cell in stack)

    return sum(map(has_sections, stacks)) >= 2


def _row(cells: list[_Passage]) -> list[DraftLine]:
    if len(cells) < 2:
        return cells[0].lines if cells else []
    first, *rest = cells
    # Dates at the right belong beside the top of an entry, not after its last bullet.
    notes = all(cell.short and len(cell.lines) <= 1 + cell.flush_right for cell in rest)
    if notes and (rest[-1].flush_right or not first.short) and sum(line.ruled for line in first.lines) <= 2:
        lines: list[DraftLine] = []
        for pieces in zip_longest(*(cell.rows for cell in cells)):
            for index, piece in enumerate(filter(None, pieces)):
                lines += _beside(piece) if index else piece
        return lines
    lines = list(first.lines)
    for before, cell in zip(cells, rest, strict=False):
        lines += _beside(cell.lines) if before.short or len(before.lines) == 1 else cell.lines
    return lines


def _beside(lines: list[DraftLine]) -> list[DraftLine]:
    lines[0].beside, lines[0].gap = True, 0.0
    return lines
