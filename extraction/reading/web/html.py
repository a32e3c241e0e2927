"""Read a web page as a browser would show it with scripts off. Nothing that it links to is fetched."""

import re
from dataclasses import dataclass, field, replace
from itertools import accumulate

import tinyhtml5
from cssselect2 import ElementWrapper

from extraction.document import Document
from extraction.reading.encoding import decode
from extraction.reading.flow.blocks import (
    Block,
    Paragraph,
    StyledText,
    Table,
    Visibility,
    as_drawn,
    visibility_of,
)
from extraction.reading.flow.order import read_flow
from extraction.reading.web.styles import Cascade, Computed
from extraction.refusal import Refusal

MAX_MARKUP = 2_000_000  # characters, not counting embedded pictures and fonts
MAX_TAGS = 30_000
_MAX_DEPTH = 3000  # as counted roughly, with tags that are never closed
_NESTING = re.compile(
    r"<(/?)(?!(?:br|hr|img|input|meta|link|col|path|p|li|d[dt]|t[dhr]|option)\b)[a-z]", re.I
)
_NOT_TEXT = {"head", "script", "style", "template", "svg", "iframe", "select", "button", "rt", "rp", "title"}
_EMBEDDED = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=\n]{200,}")
_CHIP_MARGIN = 3.0  # points beside an inline element that set it apart from its neighbours


def read_html(data: bytes) -> Document:
    text, notices = decode(data)
    return read_flow("html", html_blocks(text), notices)


def check_length(markup: str) -> str:
    """Gives the markup without its embedded files."""
    markup = _EMBEDDED.sub("", markup)
    if len(markup) > MAX_MARKUP:
        raise Refusal("too-large", f"The file has more than {MAX_MARKUP:,} characters. Ask for it as a PDF.")
    if markup.count("<") > MAX_TAGS:
        raise Refusal("too-large", f"The file has more than {MAX_TAGS:,} tags. Ask for it as a PDF.")
    return markup


def html_blocks(markup: str) -> list[Block]:
    markup = check_length(markup)
    # The parser's time grows with the square of the depth.
    if max(accumulate(-1 if closes else 1 for closes in _NESTING.findall(markup)), default=0) > _MAX_DEPTH:
        raise RecursionError("tags")
    root = ElementWrapper.from_html_root(tinyhtml5.parse(markup))
    # A style sheet that isn't in the file may paint the background under white text.
    linked = root.query("link[rel=stylesheet]:not([href*=font])") is not None
    return _Walker(Cascade(root), backdrops=linked).cell(root, _Context(Computed()))


@dataclass(frozen=True)
class _Context:
    computed: Computed
    link: str | None = None
    indent: float = 0.0
    heading: bool = False


@dataclass
class _Flow:
    """Gathers blocks, and the inline text between them."""

    blocks: list[Block] = field(default_factory=list)
    runs: list[StyledText] = field(default_factory=list)
    space: float = 0.0  # above the next paragraph
    bullet: bool = False

    def end_paragraph(self, context: _Context) -> None:
        runs, self.runs = self.runs, []
        while runs and not runs[-1].text.strip(" \t"):
            runs.pop()
        if not runs:
            return
        if runs[-1].text == "\n":
            runs.pop()
        flush_right = context.computed.inherited.get("text-align") in ("right", "end")
        paragraph = Paragraph(
            runs, self.bullet, context.heading, flush_right=flush_right, indent=context.indent
        )
        paragraph.before = self.space
        self.blocks.append(paragraph)
        self.space, self.bullet = 0.0, False

    def add_table(self, table: Table) -> None:
        first = next((cell[0] for row in table.rows for cell in row if cell), None)
        if isinstance(first, Paragraph):
            first.before += self.space
            first.bullet |= self.bullet
        self.blocks.append(table)
        self.space, self.bullet = 0.0, False

    def end_cell(self, context: _Context) -> None:
        if self.runs:
            self.runs.append(StyledText("\t", context.computed.style))


@dataclass
class _Walker:
    cascade: Cascade
    backdrops: bool

    def enter(self, element: ElementWrapper, outer: _Context) -> _Context:
        link = element.etree_element.get("href", "") if element.local_name == "a" else ""
        return replace(
            outer,
            computed=self.cascade.compute(element, outer.computed),
            link=link if ":" in link else outer.link,
            heading=outer.heading or element.local_name in ("h1", "h2"),
        )

    def cell(self, element: ElementWrapper, outer: _Context) -> list[Block]:
        flow, context = _Flow(), self.enter(element, replace(outer, indent=0.0))
        self.contents(element, context, flow)
        flow.end_paragraph(context)
        return flow.blocks

    def element(self, element: ElementWrapper, outer: _Context, flow: _Flow) -> None:
        if element.local_name in _NOT_TEXT:
            return
        context = self.enter(element, outer)
        computed = context.computed
        floats = computed.own.get("float") == "right" and len("".join(element.etree_element.itertext())) < 60
        if element.local_name == "br":
            flow.runs += [] if computed.gone else [StyledText("\n", computed.style)]
        elif computed.gone:
            self.text(" ".join(element.etree_element.itertext()), context, flow)
        elif (computed.display.startswith("inline") or computed.display == "contents") and not floats:
            self.inline(element, context, flow)
        elif floats:
            flow.end_cell(context)
            self.contents(element, context, flow)
            flow.end_cell(context)
        else:
            flow.end_paragraph(outer)
            self.block(element, replace(context, indent=outer.indent + computed.space("left")), flow)

    def inline(self, element: ElementWrapper, context: _Context, flow: _Flow) -> None:
        computed = context.computed
        margin = max(computed.space("left"), computed.space("right"))
        apart = computed.display != "inline" or element.local_name == "li" or margin >= _CHIP_MARGIN
        if apart:
            flow.end_cell(context)
        self.contents(element, context, flow)
        if apart:
            flow.end_cell(context)

    def block(self, element: ElementWrapper, context: _Context, flow: _Flow) -> None:
        computed, start = context.computed, len(flow.blocks)
        flow.space = max(flow.space, computed.space("top"))
        flow.bullet |= element.local_name == "li" and "none" not in computed.inherited.get("list-style", "")
        if element.local_name == "hr":
            flow.blocks.append(Paragraph(ruled=True))
        self.contents(element, context, flow)
        flow.end_paragraph(context)
        border = computed.own.get("border-bottom", "none")
        marked = not re.match(r"none|0(?![.\d])", border) or computed.own.get("background", "none") != "none"
        if marked and len(flow.blocks) == start + 1 and isinstance(only := flow.blocks[-1], Paragraph):
            only.ruled |= element.local_name != "li" and sum(len(run.text) for run in only.runs) <= 50
        flow.space = max(flow.space, computed.space("bottom"))
        flow.bullet &= element.local_name != "li"

    def contents(self, element: ElementWrapper, context: _Context, flow: _Flow) -> None:
        if rows := self.rows(element, context):
            flow.end_paragraph(context)
            flow.add_table(Table(rows))
            return
        self.text(element.etree_element.text, context, flow)
        children = element.iter_children()
        for node in element.etree_element:
            if isinstance(node.tag, str):  # a comment has a tail but is no child
                self.element(next(children), context, flow)
            self.text(node.tail, context, flow)

    def rows(self, element: ElementWrapper, context: _Context) -> list[list[list[Block]]]:
        """The cells of a table, or of a flex or grid container that sets its children side by side."""
        computed, node = context.computed, element.etree_element
        if computed.display not in ("table", "table-row", "flex", "grid"):
            return []
        if "".join([node.text or "", *(child.tail or "" for child in node)]).strip():
            return []
        children = [child for child in element.iter_children() if child.local_name not in _NOT_TEXT]
        if element.local_name == "table":
            return [row for child in children for row in self.table_rows(child, context)]
        across = _columns(computed) if computed.display == "grid" else len(children)
        if across < 2 or "column" in computed.own.get("flex-direction", computed.own.get("flex-flow", "")):
            return []
        cells = [self.cell(child, context) for child in children]
        return [cells[index : index + across] for index in range(0, len(cells), across)]

    def table_rows(self, element: ElementWrapper, outer: _Context) -> list[list[list[Block]]]:
        if element.local_name == "caption":
            return [[self.cell(element, outer)]]
        context = self.enter(element, outer)
        if element.local_name != "tr":
            return [row for child in element.iter_children() for row in self.table_rows(child, context)]
        cells: list[list[Block]] = []
        for child in element.iter_children():
            if child.local_name not in _NOT_TEXT:
                span = child.etree_element.get("colspan", "")
                cells += [
                    self.cell(child, context),
                    *([] for _ in range(1, int(span[:2]) if span.isdecimal() else 1)),
                ]
        return [cells]

    def text(self, text: str | None, context: _Context, flow: _Flow) -> None:
        computed = context.computed
        text = text or ""
        if not computed.inherited.get("white-space", "").startswith(("pre", "break")):
            text = re.sub("[ \t\n\f]+", " ", text)
            if not flow.runs or flow.runs[-1].text.endswith((" ", "\n", "\t")):
                text = text.lstrip(" ")
        if not text:
            return
        style, capitals = computed.style, computed.inherited.get("text-transform") == "uppercase"
        visibility = (
            Visibility.HIDDEN
            if computed.hidden
            else visibility_of(style, computed.background, backdrops=self.backdrops)
        )
        flow.runs.append(
            StyledText(as_drawn(text, style.font, capitals=capitals), style, context.link, visibility)
        )


def _columns(grid: Computed) -> int:
    template = grid.own.get("grid-template-columns", "")
    if repeat := re.match(r"repeat\(\s*(\d+)?", template):
        return int(repeat[1] or 3)
    return len(re.sub(r"\([^)]*\)|\[[^\]]*\]", "", template).split())
