"""Read OpenDocument text files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from extraction.document import Document, Style
from extraction.reading.flow.blocks import (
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
from extraction.reading.office.package import Element, Package
from extraction.reading.office.scans import read_with_scans
from extraction.refusal import Refusal

Properties = dict[str, str]
_SHAPES = ("frame", "custom-shape", "rect", "ellipse", "polygon", "path")
_SKIPPED = ("tracked-changes", "annotation", "note", "ruby-text", "title", "desc", "binary-data", "number")
_UNITS = {"pt": 1.0, "in": 72.0, "cm": 28.35, "mm": 2.835, "pc": 12.0, "px": 0.75}


def read_odt(data: bytes, *, ocr: bool = True) -> Document:
    package = Package(data)
    if package.xml("META-INF/manifest.xml").find(".//encryption-data") is not None:
        raise Refusal("password", "The file is protected by a password. Ask for a copy without one.")
    common, content = package.xml("styles.xml"), package.xml("content.xml")
    body, margins = _Part(common, content), _Part(common)
    backdrops = body.has_backdrop(content) or margins.has_backdrop(common)
    page = next((_fill(dict(e.items())) for e in common.iter("page-layout-properties")), "")
    context = _Context({}, WHITE if page == "" else page, backdrops)

    first = _first_master(common, content, body)
    header, footer = (
        next((found for tag in (f"{side}-first", side) if (found := first.find(tag)) is not None), None)
        for side in ("header", "footer")
    )

    def margin(element: Element | None) -> TextBox:
        return TextBox([] if element is None else margins.blocks(element, context))

    text = [block for element in content.iterfind("body/text") for block in body.blocks(element, context)]
    pictures = package.pictures(image.get("href", "") for image in content.iter("image"))
    return read_with_scans("odt", [margin(header), *text, margin(footer)], pictures, ocr=ocr)


def _first_master(common: Element, content: Element, body: "_Part") -> Element:
    """The page style of the first page, which its first paragraph or table may name."""
    opening = next(content.iter("p", "h", "table"), content)
    name = body.style(opening, "table" if opening.tag == "table" else "paragraph").get("master-page-name")
    masters = {master.get("name"): master for master in common.iter("master-page")}
    return masters.get(name or "Standard", next(iter(masters.values()), common))


def _points(length: str | None) -> float:
    match = re.fullmatch(r"(-?[\d.]+)(\w\w)", length or "")
    return float(match[1]) * _UNITS.get(match[2], 0.0) if match else 0.0


def _colour(value: str | None) -> str:
    return value.lower() if value and re.fullmatch("#[0-9a-fA-F]{6}", value) else ""


def _fill(found: Properties) -> str | None:
    """A colour; empty where there is none; None for a picture or a gradient."""
    if found.get("fill") in ("gradient", "bitmap", "hatch"):
        return None
    solid = found.get("fill-color") if found.get("fill") != "none" else None
    return _colour(found.get("background-color")) or _colour(solid)


@dataclass(frozen=True)
class _Context:
    text: Properties
    background: str | None
    backdrops: bool
    link: str | None = None
    hidden: bool = False
    depth: int = 0  # of lists

    def filled(self, found: Properties) -> "_Context":
        return self if (fill := _fill(found)) == "" else replace(self, background=fill)

    def styled(self, found: Properties) -> "_Context":
        text = self.text | found
        if (size := found.get("font-size", "")).endswith("%"):
            text["font-size"] = f"{_points(self.text.get('font-size', '12pt')) * float(size[:-1]) / 100}pt"
        return replace(self.filled(found), text=text, hidden=self.hidden or found.get("display") == "none")

    def run(self, words: str) -> StyledText:
        found = self.text
        own = _colour(found.get("color")) if found.get("use-window-font-color") != "true" else ""
        style = Style(
            size=_points(found.get("font-size", "12pt")),
            bold=found.get("font-weight") in ("bold", "600", "700", "800", "900"),
            italic=found.get("font-style") in ("italic", "oblique"),
            color=own or automatic_colour(self.background),
            font=found.get("font-name", ""),
        )
        visibility = (
            Visibility.HIDDEN
            if self.hidden
            else visibility_of(style, self.background, backdrops=self.backdrops)
        )
        capitals = found.get("text-transform") == "uppercase"
        return StyledText(as_drawn(words, style.font, capitals=capitals), style, self.link, visibility)


class _Part:
    """The body, or the headers and footers. Each has automatic styles of its own."""

    def __init__(self, *roots: Element) -> None:
        self.styles = {
            (style.get("family"), style.get("name")): style
            for root in roots
            for style in root.iter("style", "default-style")
        }

    def style(self, element: Element, family: str) -> Properties:
        chain: list[Element] = []
        name = element.get("style-name")
        while name and (style := self.styles.get((family, name))) is not None and style not in chain:
            chain.append(style)
            name = style.get("parent-style-name")
        if family == "paragraph" and (family, None) in self.styles:
            chain.append(self.styles[family, None])
        found: Properties = {}
        for style in reversed(chain):
            own = {key: value for holder in (style, *style) for key, value in holder.items()}
            if own.get("font-size", "").endswith("%") and (size := _points(found.get("font-size"))):
                own["font-size"] = f"{size * float(own['font-size'][:-1]) / 100}pt"
            if "color" in own:
                own.setdefault("use-window-font-color", "false")
            found |= own
        return found

    def has_backdrop(self, root: Element) -> bool:
        for shape in root.iter(*_SHAPES):
            if shape.get("anchor-type") == "as-char" or _points(shape.get("height", "1in")) < 10:
                continue
            found = self.style(shape, "graphic")
            behind = shape.find("image") is not None and found.get("run-through") == "background"
            if behind or ((fill := _fill(found)) != "" and is_dark(fill)):
                return True
        return False

    def blocks(self, parent: Element, context: _Context) -> list[Block]:
        blocks: list[Block] = []
        for element in parent:
            match element.tag:
                case "p" | "h":
                    blocks += self.paragraph(element, context)
                case "table":
                    blocks.append(self.table(element, context.filled(self.style(element, "table"))))
                case "list":
                    blocks += self.blocks(element, replace(context, depth=context.depth + 1))
                case "section":
                    inside = replace(context, hidden=context.hidden or element.get("display") == "none")
                    blocks += self.blocks(element, inside.filled(self.style(element, "section")))
                case tag if tag in _SHAPES:
                    blocks.append(self.text_box(element, context))
                case tag if tag not in _SKIPPED:
                    blocks += self.blocks(element, context)
        return blocks

    def text_box(self, shape: Element, context: _Context) -> TextBox:
        return TextBox(
            self.blocks(shape, replace(context, text={}, depth=0).filled(self.style(shape, "graphic")))
        )

    def table(self, table: Element, context: _Context) -> Table:
        rows = []
        for row in table.iter("table-row"):
            if next(row.iterancestors("table")) is table:
                along = context.filled(self.style(row, "table-row"))
                shown = ((cell, along.filled(self.style(cell, "table-cell"))) for cell in row)
                rows.append(
                    [self.blocks(cell, inside) if cell.tag == "table-cell" else [] for cell, inside in shown]
                )
        return Table(rows)

    def paragraph(self, element: Element, context: _Context) -> list[Block]:
        found = self.style(element, "paragraph")
        inside = context.styled(found)
        pieces = list(self.inline(element, inside))
        runs = [piece for piece in pieces if isinstance(piece, StyledText)]
        words = "".join(run.text for run in runs).strip()
        heading = element.tag == "h" and element.get("outline-level", "1") in ("1", "2")
        bordered = found.get("border-bottom", found.get("border", "none")) != "none"
        paragraph = Paragraph(
            runs if words else [],
            bullet=context.depth > 0 and not heading and element.getprevious() is None,
            ruled=bordered or (bool(words) and (heading or inside.background != context.background)),
            furniture=element.find(".//page-number") is not None and "@" not in words,
            flush_right=found.get("text-align") in ("end", "right"),
            indent=max(_points(found.get("margin-left")), 18.0 * context.depth),
            before=_points(found.get("margin-top")),
            after=0.0 if found.get("contextual-spacing") == "true" else _points(found.get("margin-bottom")),
        )
        return [*(piece for piece in pieces if isinstance(piece, TextBox)), paragraph]

    def inline(self, parent: Element, context: _Context) -> Iterator[StyledText | TextBox]:
        if parent.text:
            yield context.run(re.sub("[ \t\r\n]+", " ", parent.text))
        for element in parent:
            match element.tag:
                case "s":
                    yield context.run(" " * min(int(element.get("c", 1)), 100))
                case "tab" | "line-break":
                    yield context.run("\t" if element.tag == "tab" else "\n")
                case tag if tag in _SHAPES:
                    yield self.text_box(element, context)
                case tag if tag not in _SKIPPED:
                    inside = context.styled(self.style(element, "text"))
                    hidden = inside.hidden or tag == "hidden-text"
                    yield from self.inline(
                        element, replace(inside, link=element.get("href", context.link), hidden=hidden)
                    )
            if element.tail:
                yield context.run(re.sub("[ \t\r\n]+", " ", element.tail))
