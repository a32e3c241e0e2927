"""Draw a plan with ReportLab. The same plan always gives the same bytes."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal
from xml.sax.saxutils import escape, quoteattr

from reportlab import platypus
from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Frame, HRFlowable, Paragraph, Spacer

from extraction.samples.plan import Block, Chips, Inline, Part, Plan, Table, Text, Theme
from extraction.samples.producers.fonts import Family, choose_family

_ALIGNMENTS: dict[str, Literal[0, 1, 2]] = {"left": 0, "center": 1, "right": 2}


def write_pdf(plan: Plan) -> bytes:
    data, pages = _draw(plan, 1)
    return _draw(plan, pages)[0] if pages > 1 and "{pages}" in plan.footer else data


def count_pages(plan: Plan) -> int:
    return _draw(plan, 1)[1]


@dataclass(frozen=True)
class _Writer:
    """Turns blocks into flowables for one column."""

    theme: Theme
    family: Family
    spaceless: bool
    dark: bool = False

    def font(self, run: Inline) -> str:
        return self.family[run.bold + 2 * run.italic]

    def flowables(self, blocks: Sequence[Block], width: float) -> list[Flowable]:
        flowables: list[Flowable] = []
        for block in blocks:
            flowables.append(Spacer(0, block.space * self.theme.size))
            match block:
                case Text():
                    flowables += self.text(block, width)
                case Chips():
                    flowables += self.chips(block, width)
                case Table():
                    flowables.append(self.table(block, width))
        return flowables

    def text(self, block: Text, width: float) -> list[Flowable]:
        size = block.size * self.theme.size
        if block.right:
            right = min(sum(stringWidth(r.text, self.font(r), size) for r in block.right) + 14, width * 0.6)
            cells = (replace(block, right=[], space=0), Text(block.right, block.size, align="right"))
            return [
                self.table(Table([[[cell] for cell in cells]], (1 - right / width, right / width)), width)
            ]
        if block.tracking and _Tracked(self, block).length <= width:
            flowables: list[Flowable] = [_Tracked(self, block)]
        else:
            flowables = [self.paragraph(block)]
        if block.decoration == "rule":
            colour = self.theme.tint(0.55)
            flowables.append(
                HRFlowable(width="100%", thickness=0.7, color=colour, spaceBefore=1, spaceAfter=1)
            )
        return flowables

    def paragraph(self, block: Text) -> Paragraph:
        size = block.size * self.theme.size
        style = ParagraphStyle(
            "",
            fontName=self.family[0],
            fontSize=size,
            leading=size * max(self.theme.leading if block.size < 1.5 else 0, 1.2),
            alignment=_ALIGNMENTS[block.align],
            leftIndent=size * 1.2 if block.bullet else 0,
            bulletFontName=self.family[0],
            bulletFontSize=size,
            textColor=HexColor(self.theme.colour("ink", dark=self.dark)),
            wordWrap="CJK" if self.spaceless else None,
        )
        if block.decoration == "band" and not self.dark:
            style.backColor, style.borderPadding, style.spaceAfter = HexColor(self.theme.tint(0.16)), 2, 3
        return Paragraph("".join(map(self.markup, block.runs)), style, bulletText=block.bullet or None)

    def markup(self, run: Inline) -> str:
        colour = self.theme.colour(run.tone, dark=self.dark)
        markup = f'<font name="{self.font(run)}" color="{colour}">{escape(run.text)}</font>'
        return f"<a href={quoteattr(run.link)}>{markup}</a>" if run.link else markup

    def chips(self, block: Chips, width: float) -> list[Flowable]:
        rows: list[list[str]] = [[]]
        for item in block.items:
            if rows[-1] and _ChipRow(self, [*rows[-1], item]).length > width:
                rows.append([])
            rows[-1].append(item)
        # A chip doesn't wrap, so one that is wider than the column becomes plain text.
        return [
            chips
            if (chips := _ChipRow(self, row)).length <= width
            else self.paragraph(Text([Inline(row[0])]))
            for row in rows
        ]

    def table(self, block: Table, width: float) -> Flowable:
        widths = [width * share for share in block.widths]
        left, right, vertical = (5, 5, 3) if block.grid else (0, 10, 0)
        rows = [
            [self.flowables(cell, room - left - right) for cell, room in zip(row, widths, strict=True)]
            for row in block.rows
        ]
        commands: list[tuple[object, ...]] = [
            ("VALIGN", "TOP"),
            ("LEFTPADDING", left),
            ("RIGHTPADDING", right),
        ]
        commands += [("TOPPADDING", vertical), ("BOTTOMPADDING", vertical)]
        if block.grid:
            commands.append(("GRID", 0.6, "#555555"))
        style = [(name, (0, 0), (-1, -1), *values) for name, *values in commands]
        style.append(("RIGHTPADDING", (-1, 0), (-1, -1), left))
        return platypus.Table(rows, widths, style=style, splitInRow=0 if block.grid else 40)  # type: ignore[arg-type]


class _Tracked(Flowable):
    """One line with its letters spread out, which Paragraph cannot do."""

    def __init__(self, writer: _Writer, block: Text) -> None:
        super().__init__()
        self.writer, self.block, self.size = writer, block, block.size * writer.theme.size
        self.length = stringWidth(block.plain, writer.font(block.runs[0]), self.size)
        self.length += len(block.plain) * block.tracking * self.size

    def wrap(self, aW: float, aH: float) -> tuple[float, float]:
        self.width, self.height = aW, self.size * 1.3
        return self.width, self.height

    def draw(self) -> None:
        run = self.block.runs[0]
        x = (self.width - self.length) / 2 if self.block.align == "center" else 0
        self.canv.setFont(self.writer.font(run), self.size)
        self.canv.setFillColor(self.writer.theme.colour(run.tone, dark=self.writer.dark))
        self.canv.drawString(x, self.size * 0.3, run.text, charSpace=self.block.tracking * self.size)


class _ChipRow(Flowable):
    def __init__(self, writer: _Writer, items: list[str]) -> None:
        super().__init__()
        self.writer, self.items, self.size = writer, items, writer.theme.size * 0.9
        self.widths = [stringWidth(item, writer.family[0], self.size) + 10 for item in items]
        self.length = sum(self.widths) + 4 * (len(items) - 1)

    def wrap(self, aW: float, aH: float) -> tuple[float, float]:
        return aW, self.size * 1.7 + 4

    def draw(self) -> None:
        theme, x = self.writer.theme, 0.0
        self.canv.setFont(self.writer.family[0], self.size)
        for item, width in zip(self.items, self.widths, strict=True):
            self.canv.setFillColor(theme.tint(0.8 if self.writer.dark else 0.18))
            self.canv.roundRect(x, 2, width, self.size * 1.7, 3, stroke=0, fill=1)
            self.canv.setFillColor(theme.colour("ink", dark=self.writer.dark))
            self.canv.drawString(x + 5, 2 + self.size * 0.5, item)
            x += width + 4


def _draw(plan: Plan, pages: int) -> tuple[bytes, int]:
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=plan.theme.page, invariant=1)
    writer = _Writer(plan.theme, choose_family(plan), spaceless=plan.language in ("ja", "zh"))
    for part in plan.parts:
        _draw_part(canvas, plan, writer, part, pages)
    count = canvas.getPageNumber() - 1
    canvas.save()
    return output.getvalue(), count


def _draw_part(canvas: Canvas, plan: Plan, writer: _Writer, part: Part, pages: int) -> None:
    theme = plan.theme
    (width, height), margin = theme.page, theme.margin
    side_width = (width - 2 * margin) * theme.side_width if part.side else 0
    main_width = width - 2 * margin - (side_width + theme.gutter if part.side else 0)
    side_x, main_x = margin, width - margin - main_width
    if not theme.side_left:
        side_x, main_x = width - margin - side_width, margin
    side = replace(writer, dark=theme.side_fill == "dark").flowables(part.side, side_width)
    columns = [(main_x, main_width, writer.flowables(part.main, main_width)), (side_x, side_width, side)]
    top_blocks = part.top
    while any(flowables for _, _, flowables in columns):
        if part.side and theme.side_colour:
            band = margin + side_width + theme.gutter / 2
            canvas.setFillColor(theme.side_colour)
            canvas.rect(0 if theme.side_left else width - band, 0, band, height, stroke=0, fill=1)
        top = _draw_top(canvas, writer, top_blocks) if top_blocks else height - margin
        top_blocks = []
        for x, column_width, flowables in columns[:: -1 if theme.side_first else 1]:
            _fill(canvas, Frame(x, margin, column_width, top - margin, 0, 0, 0, 0), flowables)
        canvas.setFont(writer.family[0], 8)
        canvas.setFillColor(theme.colour("muted"))
        if canvas.getPageNumber() > 1:
            canvas.drawString(main_x, height - margin * 0.6, plan.header)
        footer = plan.footer.replace("{pages}", str(pages)).replace("{page}", str(canvas.getPageNumber()))
        canvas.drawRightString(main_x + main_width, margin * 0.5, footer)
        canvas.showPage()


def _draw_top(canvas: Canvas, writer: _Writer, blocks: list[Block]) -> float:
    """Returns the height at which the columns start."""
    theme = writer.theme
    (width, height), margin = theme.page, theme.margin
    flowables = replace(writer, dark=theme.dark_top).flowables(blocks, width - 2 * margin)
    bottom = height - margin - sum(f.wrap(width - 2 * margin, height)[1] for f in flowables)
    if theme.dark_top:
        bottom -= margin * 0.55
        canvas.setFillColor(theme.accent)
        canvas.rect(0, bottom, width, height - bottom, stroke=0, fill=1)
    _fill(canvas, Frame(margin, 0, width - 2 * margin, height - margin, 0, 0, 0, 0), flowables)
    return bottom - (6 if theme.dark_top else 0)


def _fill(canvas: Canvas, frame: Frame, flowables: list[Flowable]) -> None:
    """Draw what fits, and leave the rest in `flowables` for the next page."""
    empty = True
    while flowables:
        flowable = flowables[0]
        if not frame.add(flowable, canvas):
            pieces = frame.split(flowable, canvas)
            if pieces and frame.add(pieces[0], canvas):
                flowables[:1] = pieces[1:]
            elif empty:
                raise ValueError("A block of this resume is too tall for a page.")
            return
        empty = False
        del flowables[0]
