"""Read Word documents.

This walks the XML itself, because python-docx gives no access to text boxes, content controls,
tracked changes or inherited formatting, and resume templates are made of those.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

from extraction.document import Document, Style
from extraction.reading.flow.blocks import (
    ICON,
    WHITE,
    Block,
    Paragraph,
    StyledText,
    Table,
    TextBox,
    Visibility,
    as_drawn,
    automatic_colour,
    is_dark,
    visibility_of,
)
from extraction.reading.office.docx_styles import (
    Properties,
    Styles,
    colour,
    is_on,
    points,
    properties,
    shading,
)
from extraction.reading.office.inserts import inserted_blocks, inserted_format
from extraction.reading.office.package import Element, Package
from extraction.reading.office.scans import read_with_scans

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": ICON}
# Deleted revisions, the copy of each drawing that is kept for old versions of Word, and furigana.
_SKIPPED = ("del", "moveFrom", "Fallback", "rt")
_HIGHLIGHTS = {"black": "#000000", "white": WHITE, "yellow": "#ffff00", "lightGray": "#c0c0c0"}
_HYPERLINK = re.compile(r'\s*HYPERLINK\s+"?([^"\s\\]+)')
_EMU = 12_700  # to a point
_VML_SHAPES = ("rect", "roundrect", "oval", "shape")


def read_docx(data: bytes, format: str = "docx", *, ocr: bool = True) -> Document:
    return read_with_scans(format, *_contents(Package(data)), ocr=ocr)


def _contents(package: Package) -> tuple[list[Block], Iterator[bytes]]:
    """The blocks, and the pictures of the body."""
    name = min(name for name in package.names if re.fullmatch(r"word/document\d*\.xml", name))
    styles = Styles(*(package.xml(f"word/{part}.xml") for part in ("styles", "numbering", "theme/theme1")))
    body = _Part(package, name, styles)
    margins = {key: _Part(package, path, styles) for key, path in _margin_parts(body).items()}
    parts = [body, *margins.values()]
    background = _Background(
        colour=next((colour(e.get("color")) or WHITE for e in body.root.iterfind("background")), WHITE),
        backdrops=any(part.has_backdrop() for part in parts),
    )
    read = {key: part.blocks(part.root, background) for key, part in margins.items()}
    blocks: list[Block] = [
        TextBox(read.pop("header", [])),
        *body.blocks(body.root, background),
        TextBox(read.pop("footer", [])),
        *(TextBox(running, furniture=True) for running in read.values()),
    ]
    shown = body.root.xpath(".//*[self::blip or self::imagedata][not(ancestor::Fallback or ancestor::del)]")
    return blocks, chain(package.pictures(map(body.path, shown)), *body.inserted_pictures)


def _margin_parts(body: "_Part") -> dict[str, str]:
    """Those of the first page are "header" and "footer". The others that show have their path as key."""
    found: dict[str, str] = {}
    for index, section in enumerate(body.root.iter("sectPr")):
        first = "first" if is_on(properties(section), "titlePg") else "default"
        for reference in section.iter("headerReference", "footerReference"):
            path, kind = body.path(reference), reference.get("type", "default")
            if kind in (first, "default") and path not in found.values():
                opening = index == 0 and kind == first
                found[str(reference.tag).removesuffix("Reference") if opening else path] = path
    return found


def _find(parent: Element, *tags: str) -> Iterator[Element]:
    """The nearest descendants with these tags, through content controls and other wrappers."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _SKIPPED:
            yield from _find(child, *tags)


@dataclass(frozen=True)
class _Background:
    """What text is written on."""

    colour: str | None
    backdrops: bool
    table_style: str | None = None

    def shaded(self, fill: str | None) -> "_Background":
        return replace(self, colour=fill) if fill else self


class _Part:
    """The body, a header or a footer."""

    def __init__(self, package: Package, name: str, styles: Styles) -> None:
        self.package, self.styles, self.root = package, styles, package.xml(name)
        relationships = package.xml(f"word/_rels/{posixpath.basename(name)}.rels")
        self.targets = {element.get("Id"): element.get("Target", "") for element in relationships}
        self.fields: list[str] = []  # the instructions of the fields that are open; they span paragraphs
        self.inserted_pictures: list[Iterator[bytes]] = []

    def path(self, reference: Element) -> str:
        target = self.targets.get(reference.get("id") or reference.get("embed"), "")
        return posixpath.normpath(posixpath.join("word", target)).lstrip("/")

    def blocks(self, parent: Element, background: _Background) -> list[Block]:
        blocks: list[Block] = []
        for element in _find(parent, "p", "tbl", "altChunk"):
            if element.tag == "p":
                blocks += [*self.text_boxes(element, background), self.paragraph(element, background)]
            elif element.tag == "tbl":
                blocks.append(self.table(element, background))
            else:
                blocks += self.inserted(self.path(element))
        return blocks

    def inserted(self, path: str) -> list[Block]:
        data = self.package.read(path)
        if (format := inserted_format(self.package, path, data)) != "docx":
            return inserted_blocks(format, data)
        blocks, pictures = _contents(Package(data, within=self.package))
        self.inserted_pictures.append(pictures)
        return blocks

    def table(self, table: Element, background: _Background) -> Table:
        own = properties(table.find("tblPr"))
        name = own.get("tblStyle.val")
        background = replace(background, table_style=name).shaded(
            shading(self.styles.resolve("tblPr", [name]) | own)
        )
        every_cell = self.styles.resolve("tcPr", [name])
        rows = []
        for index, row in enumerate(_find(table, "tr")):
            cells: list[list[Block]] = []
            for position, cell in enumerate(_find(row, "tc")):
                found = dict(every_cell)
                for part, applies in (("firstCol", not position), ("firstRow", not index)):
                    if applies:
                        found |= self.styles.resolve(f"tblStylePr[@type='{part}']/tcPr", [name])
                found |= properties(cell.find("tcPr"))
                cells.append(self.blocks(cell, background.shaded(shading(found))))
                cells += [[] for _ in range(min(int(found.get("gridSpan.val", 1)), 63) - 1)]
            rows.append(cells)
        return Table(rows)

    def paragraph(self, element: Element, background: _Background) -> Paragraph:
        own = properties(element.find("pPr"))
        names = [background.table_style, own.get("pStyle.val", self.styles.normal)]
        found = self.styles.resolve("pPr", names)
        level = self.styles.list_level(found | own)
        found |= (properties(level.find("pPr")) if level is not None else {}) | own
        band = shading(found)
        runs = list(self.runs(element, names, background.shaded(band), None))
        words = "".join(run.text for run in runs)
        heading = found.get("outlineLvl.val") in ("0", "1")
        numbered = level is not None and properties(level).get("numFmt.val") != "none"
        fields = [e.get("instr") or e.text or "" for e in element.iter("instrText", "fldSimple")]
        left = points(found.get("ind.left") or found.get("ind.start"))
        return Paragraph(
            runs if words.strip() else [],
            bullet=numbered and not heading,
            ruled=is_on(found, "bottom")
            or (bool(words.strip()) and (heading or band not in (None, background.colour))),
            furniture=any(field.split()[:1] == ["PAGE"] for field in fields) and "@" not in words,
            flush_right=found.get("jc.val") in ("right", "end"),
            indent=max(left - points(found.get("ind.hanging")) * (not numbered), 0.0),
            before=0.0
            if is_on(found, "contextualSpacing") and numbered
            else points(found.get("spacing.before")),
            after=0.0 if is_on(found, "contextualSpacing") else points(found.get("spacing.after")),
        )

    def runs(
        self, parent: Element, names: list[str | None], background: _Background, link: str | None
    ) -> Iterator[StyledText]:
        for element in _find(parent, "r", "hyperlink", "fldSimple"):
            if element.tag != "r":
                target = self.targets.get(element.get("id")) or _field_link([element.get("instr", "")])
                yield from self.runs(element, names, background, target or link)
                continue
            own = properties(element.find("rPr"))
            found = self.styles.resolve("rPr", [*names, own.get("rStyle.val")]) | own
            for child in element:
                if child.tag == "ruby":
                    yield from self.runs(child, names, background, link)
                elif text := self.content(child):
                    yield _run(text, found, background, link or _field_link(self.fields))

    def content(self, child: Element) -> str:
        """The text of one child of a run. Field codes have none, but are kept for their links."""
        match child.tag, child.get("fldCharType"):
            case "t", _:
                return (child.text or "").replace("\n", " ")
            case "fldChar", "begin":
                self.fields.append("")
            case "fldChar", "end":
                del self.fields[-1:]
            case "instrText", _ if self.fields:
                self.fields[-1] += child.text or ""
        return _CHARACTERS.get(str(child.tag), "")

    def text_boxes(self, paragraph: Element, background: _Background) -> list[TextBox]:
        boxes = []
        for content in _find(paragraph, "txbxContent"):
            shape = next(content.iterancestors("wsp", *_VML_SHAPES), content)
            fill = self.fill(shape)
            inside = background if fill == "" else replace(background, colour=fill)
            boxes.append(
                (_position(content), TextBox(self.blocks(content, replace(inside, table_style=None))))
            )
        return [box for _, box in sorted(boxes, key=lambda pair: pair[0])]

    def fill(self, shape: Element) -> str | None:
        """A colour; empty where the shape is transparent; None for a picture or a gradient."""
        if shape.tag in _VML_SHAPES:
            filled = shape.get("filled") not in ("f", "false") and shape.get("fillcolor")
            return colour(filled) if filled else ""
        for element in shape.iterfind("spPr/*"):
            if element.tag == "noFill":
                return ""
            if str(element.tag).endswith("Fill"):
                return self.styles.fill(element) if element.tag == "solidFill" else None
        themed = shape.find("style/fillRef")
        return self.styles.fill(themed) if themed is not None and themed.get("idx") != "0" else ""

    def has_backdrop(self) -> bool:
        """Whether something floats on the page that white text could be set on."""
        for anchor in self.root.iter("anchor"):
            extent = properties(anchor)
            if min(points(extent.get(f"extent.{side}"), _EMU) for side in ("cx", "cy")) < 10:
                continue  # a rule
            if anchor.find(".//pic") is not None and anchor.get("behindDoc") in ("1", "true"):
                return True
            if any((fill := self.fill(shape)) != "" and is_dark(fill) for shape in anchor.iter("wsp")):
                return True
        old_shapes = (shape for pict in _find(self.root, "pict") for shape in pict.iter(*_VML_SHAPES))
        floating = (shape for shape in old_shapes if "position:absolute" in shape.get("style", ""))
        return any((fill := self.fill(shape)) != "" and is_dark(fill) for shape in floating)


def _position(content: Element) -> tuple[int, float]:
    """Sorts the boxes of one paragraph by column, then from the top."""
    anchor = next(content.iterancestors("anchor"), content)
    x, y = (points(anchor.findtext(f"position{axis}/posOffset"), _EMU) for axis in "HV")
    return int(max(x, 0) // 130), y


def _field_link(instructions: list[str]) -> str | None:
    return next((match[1] for instruction in instructions if (match := _HYPERLINK.match(instruction))), None)


def _run(text: str, found: Properties, background: _Background, link: str | None) -> StyledText:
    behind = background.shaded(shading(found)).colour
    if is_on(found, "highlight"):
        behind = _HIGHLIGHTS.get(found["highlight.val"])
    style = Style(
        size=points(found.get("sz.val", "20"), 2),
        bold=is_on(found, "b"),
        italic=is_on(found, "i"),
        color=colour(found.get("color.val")) or automatic_colour(behind),
        font=found.get("rFonts.ascii", ""),
    )
    visibility = (
        Visibility.HIDDEN
        if is_on(found, "vanish")
        else visibility_of(style, behind, backdrops=background.backdrops)
    )
    return StyledText(as_drawn(text, style.font, capitals=is_on(found, "caps")), style, link, visibility)
