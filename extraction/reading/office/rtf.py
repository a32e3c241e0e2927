"""Read Rich Text Format. The libraries that exist drop its formatting, and with it what is hidden."""

import binascii
import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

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
from extraction.reading.office.scans import read_with_scans
from extraction.refusal import Refusal

MAX_TOKENS = 1_000_000
_TOKEN = re.compile(
    rb"\\([a-zA-Z]+)(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2}|\\[\\{}]|[^\\{}]++){1,20000}+)|\\(.)|([{}])", re.S
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n]")
_HEADING_STYLE = re.compile(rb"\{\\s(\d{1,5})\\[^{};]{0,1000} [Hh]eading [12];")
_PICTURE = re.compile(
    rb"\\(?:png|jpeg)blip(?:\\(?!bin)[a-z]+-?\d*|\{[^{}]{0,200}\}|\s){0,60}+"
    rb"(?:\\bin(\d{1,9}) ?|([0-9a-fA-F][0-9a-fA-F \t\r\n]*+))"
)
_CHARACTERS = {
    "tab": "\t", "line": "\n", "emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’",
    "ldblquote": "“", "rdblquote": "”", "emspace": "\u2003", "enspace": " ", "~": " ", "_": "-", "chpgn": "1",
}  # fmt: skip
_CHARSETS = {
    0: "cp1252", 77: "mac_roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "cp950", 161: "cp1253",
    162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251", 222: "cp874",
    238: "cp1250",
}  # fmt: skip
_CHARACTER_FORMAT = {"b", "i", "fs", "f", "cf", "v", "deleted", "caps", "highlight", "cb", "chcbpat"}
_PARAGRAPH_FORMAT = {"s", "li", "sb", "sa", "qr", "brdrb", "outlinelevel", "cbpat", "intbl", "itap"}
# Groups whose text is not part of the document, but is needed to read it.
_COLLECTED = {"fonttbl", "colortbl", "fldinst", "sn", "sv"}
_SKIPPED = {
    "stylesheet", "info", "pict", "objdata", "footnote", "shprslt", "nonesttables", "headerl", "footerl",
    "listtable", "listoverridetable", "xe", "tc",
}  # fmt: skip
_MARGINS = {"header", "headerr", "headerf", "footer", "footerr", "footerf"}
# These follow \*, which otherwise means that the group may be skipped.
_WANTED = {"fldinst", "shpinst", "nesttableprops"}


def read_rtf(data: bytes, *, ocr: bool = True) -> Document:
    return read_with_scans("rtf", rtf_blocks(data), _pictures(data), ocr=ocr)


def _pictures(data: bytes) -> Iterator[bytes]:
    for match in _PICTURE.finditer(data):
        length, digits = match.groups()
        if length:
            yield data[match.end() : match.end() + int(length)]
        else:
            digits = digits.translate(None, b" \t\r\n")
            yield binascii.a2b_hex(digits[: len(digits) // 2 * 2])


def rtf_blocks(data: bytes) -> list[Block]:
    reader = _Reader({int(number) for number in _HEADING_STYLE.findall(data)})
    for word, value in _tokens(data):
        reader.take(word, value)
        if not reader.groups:
            return reader.finish()
    raise EOFError("the outermost group never closes")


def _tokens(data: bytes) -> Iterator[tuple[str, int | bytes | None]]:
    """Control words with their number, and text as ("", bytes)."""
    position = data.index(b"{")
    for _ in range(MAX_TOKENS):
        if not (match := _TOKEN.match(data, position)):
            return
        word, number, text, symbol, brace = match.groups()
        position = match.end()
        if word == b"bin":
            position += max(int(number or 0), 0)
        elif text:
            yield "", text
        elif symbol in (b"\r", b"\n"):
            yield "par", None
        else:
            yield (word or symbol or brace).decode("latin-1"), int(number) if number else None
    raise Refusal("too-large", "The RTF file is too complex to read. Ask for it as a PDF.")


@dataclass
class _Story:
    """The body, a header or a text box."""

    levels: list[list[Block]] = field(default_factory=lambda: [[]])  # then the open cell of each table
    rows: dict[int, list[list[Block]]] = field(default_factory=dict)  # the open row at each depth
    runs: list[StyledText] = field(default_factory=list)
    shades: list[int] = field(default_factory=lambda: [0])  # of the cells of the current row
    bullet: bool = False
    page_number: bool = False
    background: str = WHITE

    def at(self, depth: int) -> list[Block]:
        self.levels += [[] for _ in range(depth + 1 - len(self.levels))]
        return self.levels[depth]

    def end_cell(self, depth: int) -> None:
        self.rows.setdefault(depth, []).append(self.at(depth))
        self.levels[depth] = []

    def end_row(self, depth: int) -> None:
        outer = self.at(depth - 1)
        if not (outer and isinstance(table := outer[-1], Table)):
            outer.append(table := Table([]))
        table.rows.append(self.rows.pop(depth, []))


@dataclass
class _Group:
    story: _Story
    format: dict[str, int] = field(default_factory=dict)
    destination: str = ""
    link: str | None = None
    fallback: int = 1  # characters that follow each \u, for readers that don't know Unicode

    @property
    def depth(self) -> int:
        return min(max(self.format.get("itap", 0), self.format.get("intbl", 0)), 20)


class _Reader:
    def __init__(self, heading_styles: set[int]) -> None:
        self.heading_styles = heading_styles
        self.fill = WHITE  # of the shape that is open
        self.body = _Story()
        self.groups: list[_Group] = []
        self.margins: dict[str, _Story] = {}
        self.title_page = self.optional = self.backdrops = False
        self.encoding = "cp1252"
        self.default_font = 0
        self.fonts: dict[int, str] = {}
        self.encodings: dict[int, str] = {}  # by font
        self.colours = [""]
        self.channels: dict[str, int] = {}
        self.collected = {"sn": "", "sv": "", "fldinst": ""}
        self.to_skip = 0
        self.surrogate = ""

    def finish(self) -> list[Block]:
        def margin(side: str) -> TextBox:
            names = [f"{side}f"] if self.title_page else [f"{side}r", side]
            return TextBox(next((self.margins[name].levels[0] for name in names if name in self.margins), []))

        unclosed = [block for cells in self.body.rows.values() for cell in cells for block in cell]
        return [
            margin("header"),
            *(b for level in self.body.levels for b in level),
            *unclosed,
            margin("footer"),
        ]

    def take(self, word: str, value: int | bytes | None) -> None:
        if word == "{":
            if len(self.groups) > 300:
                raise RecursionError("groups")
            outer = self.groups[-1] if self.groups else _Group(self.body)
            self.groups.append(replace(outer, format=dict(outer.format)))
            return
        group = self.groups[-1]
        optional, self.optional = self.optional, word == "*"
        if word == "}":
            self.close()
        elif group.destination == "skipped":
            return
        elif word in _SKIPPED or (optional and word not in _WANTED):
            group.destination = "skipped"
        elif isinstance(value, bytes):
            self.write(self.decode(value, group), group)
        else:
            self.control(word, 1 if value is None else value, group)

    def close(self) -> None:
        group = self.groups.pop()
        outer = self.groups[-1] if self.groups else _Group(_Story())
        self.to_skip = 0
        if group.story is not outer.story and group.story.runs:
            self.end_paragraph(group)
        if group.destination == outer.destination:
            return
        if group.destination == "fldinst":
            instruction = self.collected["fldinst"]
            outer.story.page_number |= instruction.split()[:1] == ["PAGE"]
            if match := re.match(r'\s*HYPERLINK\s+"?([^"\s\\]+)', instruction):
                outer.link = match[1]
        elif group.destination == "sv" and self.collected["sn"] == "fillColor":
            with suppress(ValueError):
                self.fill = "#" + (int(self.collected["sv"]) & 0xFFFFFF).to_bytes(3, "little").hex()
            self.backdrops |= is_dark(self.fill)
        elif group.destination == "sv" and self.collected["sn"] == "fBehindDocument":
            self.backdrops |= self.collected["sv"] == "1"

    def decode(self, text: bytes, group: _Group) -> str:
        raw = _ESCAPE.sub(lambda m: bytes.fromhex(m[1].decode()) if m[1] else m[2] or b"", text)
        raw, self.to_skip = raw[self.to_skip :], max(self.to_skip - len(raw), 0)
        font = group.format.get("f", self.default_font)
        return raw.decode(self.encodings.get(font, self.encoding), errors="replace")

    def control(self, word: str, value: int, group: _Group) -> None:
        if word in _CHARACTER_FORMAT or word in _PARAGRAPH_FORMAT:
            group.format[word] = value
        elif word in _CHARACTERS:
            group.story.page_number |= word == "chpgn"
            self.write(_CHARACTERS[word], group)
        elif word in _COLLECTED:
            group.destination, self.collected[word] = word, ""
        elif word in _MARGINS or word == "shptxt":
            outer, group.story, group.format = group.story, _Story(), {}
            if word == "shptxt":
                group.story.background = self.fill
                outer.levels[0].append(TextBox(group.story.levels[0]))
            else:
                self.margins.setdefault(word, group.story)
        elif word in ("plain", "pard"):
            cleared = _CHARACTER_FORMAT if word == "plain" else _PARAGRAPH_FORMAT
            group.format = {key: number for key, number in group.format.items() if key not in cleared}
        elif word in ("listtext", "pntext"):
            group.destination, group.story.bullet = "skipped", True
        elif word == "u":
            self.unicode(chr(value % 0x10000), group)
        elif word == "uc":
            group.fallback = value
        else:
            self.structure(word, value, group)
            self.setting(word, value, group)

    def unicode(self, unit: str, group: _Group) -> None:
        self.to_skip = group.fallback
        if "\ud800" <= unit < "\udc00":
            self.surrogate = unit
        else:
            pair, self.surrogate = (self.surrogate + unit).encode("utf-16", "surrogatepass"), ""
            self.write(pair.decode("utf-16", errors="ignore"), group)

    def structure(self, word: str, value: int, group: _Group) -> None:
        story = group.story
        match word:
            case "par" | "sect" | "page":
                self.end_paragraph(group)
            case "cell" | "nestcell":
                group.format["itap"] = 1 if word == "cell" else max(group.depth, 2)
                self.end_paragraph(group)
                story.end_cell(group.depth)
            case "row" | "nestrow":
                story.end_row(1 if word == "row" else max(group.depth, 2))
            case "trowd" if group.depth < 2:
                story.shades = [0]
            case "clcbpat" if group.depth < 2:
                story.shades[-1] = value
            case "cellx" if group.depth < 2:
                story.shades.append(0)

    def setting(self, word: str, value: int, group: _Group) -> None:
        match word:
            case "ansicpg" if _is_encoding(f"cp{value}"):
                self.encoding = f"cp{value}"
            case "fcharset" if value in _CHARSETS:
                self.encodings[group.format.get("f", 0)] = _CHARSETS[value]
            case "cpg" if _is_encoding(f"cp{value}"):
                self.encodings[group.format.get("f", 0)] = f"cp{value}"
            case "deff":
                self.default_font = value
            case "red" | "green" | "blue":
                self.channels[word] = value % 256
            case "shp":
                self.fill = WHITE
            case "titlepg":
                self.title_page = True

    def colour(self, index: int | None) -> str:
        return self.colours[index] if index is not None and 0 <= index < len(self.colours) else ""

    def write(self, text: str, group: _Group) -> None:
        found, story = group.format, group.story
        if group.destination == "fonttbl":
            self.fonts[found.get("f", 0)] = self.fonts.get(found.get("f", 0), "") + text.strip(";")
        elif group.destination == "colortbl":
            for _ in range(text.count(";")):
                channels = bytes(self.channels.get(name, 0) for name in ("red", "green", "blue"))
                self.colours[-1:] = [f"#{channels.hex()}" if self.channels else "", ""]
                self.channels = {}
        elif group.destination:
            self.collected[group.destination] += text
        elif text and not found.get("deleted"):
            cell = len(story.rows.get(1, []))
            shade = story.shades[cell] if group.depth and cell < len(story.shades) else None
            layers = [*(found.get(key) for key in ("highlight", "chcbpat", "cb", "cbpat")), shade]
            behind = next(
                (colour for index in layers if index and (colour := self.colour(index))), story.background
            )
            style = Style(
                size=found.get("fs", 24) / 2,
                bold=bool(found.get("b")),
                italic=bool(found.get("i")),
                color=self.colour(found.get("cf")) or automatic_colour(behind),
                font=self.fonts.get(found.get("f", 0), "").strip(),
            )
            # The shading of a nested cell is declared only after its text.
            unknown = self.backdrops or group.depth > 1
            visibility = (
                Visibility.HIDDEN if found.get("v") else visibility_of(style, behind, backdrops=unknown)
            )
            story.runs.append(
                StyledText(
                    as_drawn(text, style.font, capitals=bool(found.get("caps"))),
                    style,
                    group.link,
                    visibility,
                )
            )

    def end_paragraph(self, group: _Group) -> None:
        found, story = group.format, group.story
        words = "".join(run.text for run in story.runs).strip()
        heading = found.get("outlinelevel") in (0, 1) or found.get("s") in self.heading_styles
        band = self.colour(found.get("cbpat")) not in ("", WHITE)
        paragraph = Paragraph(
            story.runs if words else [],
            bullet=story.bullet and not heading,
            ruled="brdrb" in found or (bool(words) and (heading or band)),
            furniture=story.page_number and "@" not in words,
            flush_right="qr" in found,
            indent=max(found.get("li", 0) / 20, 0),
            before=found.get("sb", 0) / 20,
            after=found.get("sa", 0) / 20,
        )
        story.at(group.depth).append(paragraph)
        story.runs, story.bullet, story.page_number = [], False, False


def _is_encoding(name: str) -> bool:
    try:
        codecs.lookup(name)
    except LookupError:
        return False
    return True
