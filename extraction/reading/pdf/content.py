"""Runs pdfminer's interpreter over a pdfplumber page, within limits.

The result is that of `page.layout`, flat, and with no more of each shape than its extent.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

from pdfminer.converter import PDFLayoutAnalyzer
from pdfminer.layout import LTChar, LTImage
from pdfminer.pdfinterp import PDFPageInterpreter
from pdfminer.pdftypes import stream_value
from pdfminer.psparser import PSKeywordTable, PSLiteralTable
from pdfminer.utils import Matrix, PathSegment, Rect
from pdfplumber.page import Page

from extraction.reading.pdf.tokens import operators
from extraction.refusal import Refusal

MAX_GLYPHS = 40_000
MAX_SHAPES = 100_000
MAX_INSTRUCTIONS = 10 * 2**20  # bytes, with a form's counted each time that it is drawn
MAX_FORMS = 10_000
MAX_FORM_DEPTH = 30
_MAX_SAVED_STATES = 50_000
_MAX_SEGMENTS = 5 * MAX_SHAPES  # of one path; a rectangle has five


class Content(PDFLayoutAnalyzer):
    """What one page draws, in the file's own order. Coordinates count from the bottom left."""

    def __init__(self, page: Page) -> None:
        super().__init__(page.pdf.rsrcmgr)
        self.number = page.page_number
        self.characters: list[LTChar] = []
        self.shapes: list[Rect] = []
        self.pictures: list[Rect] = []
        self.instructions = self.forms = 0
        _Interpreter(page.pdf.rsrcmgr, self).process_page(page.page_obj)

    def too_intricate(self) -> Refusal:
        reason = f"The drawing on page {self.number} is too intricate to read. Ask for a plainer copy."
        return Refusal("too-large", reason)

    def render_char(self, matrix: Matrix, font: Any, fontsize: float, *rest: Any) -> float:
        if len(self.characters) >= MAX_GLYPHS:
            raise Refusal("too-long", f"Page {self.number} has more than {MAX_GLYPHS:,} characters.")
        advance = super().render_char(matrix, font, fontsize, *rest)
        self.characters.append(cast(LTChar, self.cur_item._objs.pop()))
        return advance

    def render_image(self, name: str, stream: Any) -> None:
        super().render_image(name, stream)
        self.pictures.append(cast(LTImage, self.cur_item._objs.pop()).bbox)

    def paint_path(
        self, gstate: Any, stroke: bool, fill: bool, evenodd: bool, path: Sequence[PathSegment]
    ) -> None:
        if not path or path[0][0] != "m":
            return
        a, b, c, d, e, f = self.ctm
        starts = [index for index, segment in enumerate(path) if segment[0] == "m"]
        if len(self.shapes) + len(self.pictures) + len(starts) > MAX_SHAPES:
            raise self.too_intricate()
        for start, end in zip(starts, [*starts[1:], len(path)], strict=True):
            if end - start > 1 or len(starts) == 1:
                points: list[Any] = [segment[-2:] for segment in path[start:end] if segment[0] != "h"]
                xs, ys = [a * x + c * y + e for x, y in points], [b * x + d * y + f for x, y in points]
                self.shapes.append((min(xs), min(ys), max(xs), max(ys)))


def _handlers() -> dict[bytes, tuple[Callable[..., None], int]]:
    """pdfminer's method for each operator, and how many operands it takes."""
    methods = {name[3:]: method for name, method in vars(PDFPageInterpreter).items() if name[:3] == "do_"}
    return {
        name.replace("_a", "*").replace("_w", '"').replace("_q", "'").encode(): (
            method,
            method.__code__.co_argcount - 1,
        )
        for name, method in methods.items()
    }


_HANDLERS = _handlers()


class _Interpreter(PDFPageInterpreter):
    device: Content
    depth = 0

    def subinterp(self) -> PDFPageInterpreter:
        self.device.forms += 1
        if self.device.forms > MAX_FORMS or self.depth >= MAX_FORM_DEPTH:
            raise self.device.too_intricate()
        inner = cast(_Interpreter, super().subinterp())
        inner.depth = self.depth + 1
        return inner

    def pop(self, n: int) -> list[Any]:
        """In place, since the tokenizer appends to the same list."""
        start = max(len(self.argstack) - n, 0)
        operands = self.argstack[start:]
        del self.argstack[start:]
        return operands

    def execute(self, streams: Sequence[object]) -> None:
        parts = []
        for stream in map(stream_value, streams):
            if stream.objid is not None and stream.objid not in self.parent_stream_ids:  # a form in itself
                self.stream_ids.add(stream.objid)
                parts.append(stream.get_data())
                self.device.instructions += len(parts[-1])
                if self.device.instructions > MAX_INSTRUCTIONS:
                    raise self.device.too_intricate()
        for operator in operators(b"\n".join(parts), self.argstack):
            if handler := _HANDLERS.get(operator):
                method, count = handler
                if not count:
                    method(self)
                elif len(operands := self.pop(count)) == count:
                    method(self, *operands)
                if len(self.gstack) > _MAX_SAVED_STATES or len(self.curpath) > _MAX_SEGMENTS:
                    raise self.device.too_intricate()


@contextmanager
def forgetting_names() -> Iterator[None]:
    """pdfminer keeps every name that it has met, and each file has its own, such as those of its fonts."""
    tables: list[dict[Any, Any]] = [PSLiteralTable.dict, PSKeywordTable.dict]
    sizes = [len(table) for table in tables]
    try:
        yield
    finally:
        for table, size in zip(tables, sizes, strict=True):
            while len(table) > size:
                table.popitem()
