"""Write a plan with python-docx, as people do in Word: tab stops, list styles and borderless tables."""

import io
import re
from dataclasses import dataclass, replace
from typing import Any

import docx
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Pt, RGBColor
from docx.table import _Cell
from docx.text.paragraph import Paragraph

from extraction.samples.plan import Block, Chips, Inline, Part, Plan, Table, Text, Theme, text

_FONTS = {"sans": "Arial", "serif": "Times New Roman", "humanist": "Calibri"}
_FIELDS = {"{page}": "PAGE", "{pages}": "NUMPAGES"}


def write_docx(plan: Plan) -> bytes:
    theme, document = plan.theme, docx.Document()
    section = document.sections[0]
    section.page_width, section.page_height = map(Pt, theme.page)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Pt(theme.margin)
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = _FONTS[theme.font], Pt(theme.size)
    normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(0), theme.leading / 1.15
    if plan.header or plan.footer:
        section.different_first_page_header_footer = True
        section.header.paragraphs[0].text = plan.header
        _footer(section.footer.paragraphs[0], plan.footer)
    for index, part in enumerate(plan.parts):
        if index:
            document.add_page_break()  # type: ignore[no-untyped-call]
        _Writer(theme, theme.page[0] - 2 * theme.margin).part(document, part)
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def _element(tag: str, **attributes: str) -> Any:
    """For what python-docx has no method for. lxml's stubs let a parent hold only its own type."""
    return OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})


def _shade(properties: BaseOxmlElement, colour: str) -> None:
    properties.append(_element("w:shd", val="clear", fill=colour[1:]))


def _footer(paragraph: Paragraph, pattern: str) -> None:
    for piece in re.split(r"(\{pages?\})", pattern):
        run = paragraph.add_run("1" if piece in _FIELDS else piece)
        if piece in _FIELDS:
            field = _element("w:fldSimple", instr=_FIELDS[piece])
            field.append(run._r)
            paragraph._p.append(field)


@dataclass(frozen=True)
class _Writer:
    theme: Theme
    width: float
    dark: bool = False

    def part(self, document: Document, part: Part) -> None:
        theme = self.theme
        if part.top and theme.dark_top:
            self.table(document, Table([[part.top]], (1.0,)), fills=[theme.accent])
            document.add_paragraph()
        else:
            self.blocks(document, part.top)
        if not part.side:
            self.blocks(document, part.main)
            return
        step = 1 if theme.side_left else -1
        widths = (theme.side_width + 0.03, 0.97 - theme.side_width)
        columns = Table([[part.side, part.main][::step]], widths[::step])
        self.table(document, columns, fills=[theme.side_colour, ""][::step])

    def blocks(self, parent: Document | _Cell, blocks: list[Block]) -> None:
        for block in blocks:
            match block:
                case Text():
                    self.paragraph(parent.add_paragraph(), block)
                case Chips():  # Word has no chips
                    self.paragraph(parent.add_paragraph(), text("  |  ".join(block.items), space=block.space))
                case Table():
                    if block.space:
                        parent.add_paragraph().paragraph_format.line_spacing = Pt(
                            block.space * self.theme.size
                        )
                    self.table(parent, block, fills=[""] * len(block.widths))

    def table(self, parent: Document | _Cell, block: Table, fills: list[str]) -> None:
        table = parent.add_table(len(block.rows), len(block.widths))
        table.autofit = False
        if block.grid:
            table.style = "Table Grid"
        for column, share in zip(table.columns, block.widths, strict=True):
            column.width = Pt(self.width * share)
        for row, contents in zip(table.rows, block.rows, strict=True):
            for cell, blocks, share, fill in zip(row.cells, contents, block.widths, fills, strict=True):
                cell.width = Pt(self.width * share)
                if fill:
                    _shade(cell._tc.get_or_add_tcPr(), fill)
                if blocks:
                    cell._tc.remove(cell.paragraphs[0]._p)
                dark = self.dark or fill == self.theme.accent
                replace(self, width=self.width * share - 11, dark=dark).blocks(cell, blocks)

    def paragraph(self, paragraph: Paragraph, block: Text) -> None:
        # Half the authors use Word's styles, and the rest format by hand.
        if block.level == 2 and self.theme.side_first:
            paragraph.style = "Heading 1"
        elif block.bullet == "•":
            paragraph.style = "List Bullet"
        if block.decoration == "rule":
            borders = _element("w:pBdr")
            borders.append(_element("w:bottom", val="single", sz="6", color=self.theme.tint(0.55)[1:]))
            paragraph._p.get_or_add_pPr().append(borders)
        elif block.decoration == "band" and not self.dark:
            _shade(paragraph._p.get_or_add_pPr(), self.theme.tint(0.16))
        paragraph.paragraph_format.space_before = Pt(block.space * self.theme.size)
        paragraph.alignment = getattr(WD_ALIGN_PARAGRAPH, block.align.upper())
        runs = list(block.runs)
        if block.bullet not in ("", "•"):
            runs.insert(0, Inline(f"{block.bullet} "))
        if block.right:
            paragraph.paragraph_format.tab_stops.add_tab_stop(Pt(self.width), WD_TAB_ALIGNMENT.RIGHT)
            runs += [Inline("\t"), *block.right]
        for run in runs:
            self.run(paragraph, run, block)

    def run(self, paragraph: Paragraph, run: Inline, block: Text) -> None:
        written = paragraph.add_run(run.text)
        size = round(block.size * self.theme.size * 2) / 2
        written.bold, written.italic, written.font.size = run.bold, run.italic or None, Pt(size)
        written.font.color.rgb = RGBColor.from_string(self.theme.colour(run.tone, dark=self.dark)[1:])
        if block.tracking:
            spacing = _element("w:spacing", val=str(round(block.tracking * size * 20)))
            written._r.get_or_add_rPr().insert_element_before(spacing, "w:sz")
        if run.link:
            link = _element("w:hyperlink")
            link.set(
                qn("r:id"), paragraph.part.relate_to(run.link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
            )
            link.append(written._r)
            paragraph._p.append(link)
