"""As much of CSS as it takes to tell what a web page shows, and in what type."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import cssselect2
import tinycss2
from cssselect2 import ElementWrapper
from tinycss2.ast import AtRule, Declaration, Node, QualifiedRule
from tinycss2.color4 import parse_color

from extraction.document import Style
from extraction.reading.flow.blocks import WHITE
from extraction.refusal import Refusal

MAX_DECLARATIONS = 1_000_000  # counted once for each element that they apply to
Declarations = dict[str, str]
_BROWSER = """
address, article, text_box, blockquote, body, caption, center, dd, details, div, dl, dt, fieldset, figcaption,
figure, footer, form, h1, h2, h3, h4, h5, h6, header, hgroup, hr, html, legend, main, menu, nav, ol, p, pre,
section, summary, tbody, tfoot, thead, ul { display: block }
li { display: list-item } table { display: table } tr { display: table-row } td, th { display: table-cell }
[hidden], dialog:not([open]) { display: none }
b, strong, th, h1, h2, h3, h4, h5, h6 { font-weight: bold } i, em, cite, address { font-style: italic }
h1 { font-size: 2em } h2 { font-size: 1.5em } h3 { font-size: 1.17em } small, sub, sup { font-size: smaller }
p, ul, ol, dl, h1, h2, h3, h4, h5, h6, blockquote, pre { margin: 1em 0 } li ul, li ol { margin: 0 }
ul, ol, dd, blockquote { padding-left: 40px } pre { white-space: pre } a[href] { color: #0000ee }
"""
_SCREEN = 900.0  # points across the window that the page is imagined in
_UNITS = {"px": 0.75, "": 0.75, "pt": 1, "in": 72, "cm": 28.35, "mm": 2.835, "pc": 12, "vw": 9, "vh": 6}
_SIZES = {
    "xx-small": 7,
    "x-small": 7.5,
    "small": 10,
    "medium": 12,
    "large": 13.5,
    "x-large": 18,
    "xx-large": 24,
}
_LENGTH = re.compile(r"(-?\d*\.?\d+)([a-z%]*)")
_SIDES = {1: (0, 0, 0, 0), 2: (0, 1, 0, 1), 3: (0, 1, 2, 1), 4: (0, 1, 2, 3)}
_ATTRIBUTES = {"color": "color", "text": "color", "bgcolor": "background", "align": "text-align"}
_LONGEST = 1e6
_FAR = 700.0  # points to the left or above, beyond which nothing is on the screen


@dataclass(frozen=True)
class Computed:
    """An element's own declarations, and what it inherits."""

    own: Declarations = field(default_factory=dict)
    inherited: Declarations = field(default_factory=dict)
    style: Style = field(default_factory=lambda: Style(size=12.0))
    root_size: float = 12.0
    background: str | None = WHITE  # None over a picture or a gradient
    gone: bool = False  # nothing inside can show

    @property
    def display(self) -> str:
        return self.own.get("display", "inline")

    @property
    def hidden(self) -> bool:
        return self.gone or self.inherited.get("visibility") in ("hidden", "collapse")

    def length(self, name: str) -> float | None:
        return _points(self.own.get(name, ""), self.style.size, self.root_size, _SCREEN)

    def space(self, side: str) -> float:
        return sum(max(self.length(f"{kind}-{side}") or 0, 0) for kind in ("margin", "padding"))


class Cascade:
    def __init__(self, root: ElementWrapper) -> None:
        sheets = [
            element.etree_element.text or ""
            for element in root.iter_subtree()
            if element.local_name == "style" and _media_applies(element.etree_element.get("media", ""))
        ]
        self._browser, self._author = _matcher([_BROWSER]), _matcher(sheets)
        self._room = MAX_DECLARATIONS

    def compute(self, element: ElementWrapper, parent: Computed) -> Computed:
        attributes = element.etree_element.attrib
        layers = [match[3] for match in self._browser.match(element)]
        layers.append(
            [(name, attributes[key], False) for key, name in _ATTRIBUTES.items() if key in attributes]
        )
        layers += [match[3] for match in self._author.match(element) if match[2] is None]
        layers.append(list(_declarations(attributes.get("style", ""))))
        ordered = sorted((item for layer in layers for item in layer), key=lambda item: item[2])
        self._room -= len(ordered)
        if self._room < 0:
            raise Refusal("too-large", "The web page has too many style rules. Ask for it as a PDF.")
        variables = parent.inherited | {name: value for name, value, _ in ordered if name.startswith("--")}
        own: Declarations = {}
        for name, value, _ in ordered:
            own |= _longhands(name, _substitute(value, variables))
        if element.local_name == "font" and re.fullmatch("[0-9]{1,3}", size := attributes.get("size", "")):
            own.setdefault("font-size", list(_SIZES)[min(int(size), 6)])
        passed_on = ("visibility", "white-space", "text-transform", "text-align", "list-style")
        inherited = variables | {name: own[name] for name in passed_on if name in own}

        background = _background(own.get("background", ""), parent.background)
        style = _style(own, parent, background)
        root_size = style.size if element.parent is None else parent.root_size
        computed = Computed(own, inherited, style, root_size, background)
        return replace(computed, gone=parent.gone or _is_gone(computed))


def _matcher(sheets: list[str]) -> cssselect2.Matcher:
    matcher = cssselect2.Matcher()
    for sheet in sheets:
        for rule in _rules(tinycss2.parse_stylesheet(sheet)):
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except cssselect2.SelectorError:
                continue  # browsers skip these too
            declarations = list(_declarations(rule.content))
            for selector in selectors:
                matcher.add_selector(selector, declarations)
    return matcher


def _rules(nodes: Iterable[Node]) -> Iterator[QualifiedRule]:
    for node in nodes:
        if isinstance(node, QualifiedRule):
            yield node
        elif isinstance(node, AtRule) and node.content:
            on_screen = node.lower_at_keyword == "media" and _media_applies(tinycss2.serialize(node.prelude))
            if on_screen or node.lower_at_keyword in ("layer", "supports"):
                yield from _rules(tinycss2.parse_rule_list(node.content))


def _media_applies(queries: str) -> bool:
    def applies(query: str) -> bool:
        for bound, length in re.findall(r"(min|max)-(?:device-)?width\s*:\s*([^\s)]+)", query):
            if ((_points(length, 12, 12, _SCREEN) or 0) < _SCREEN) != (bound == "min"):
                return False
        return not re.search(r"(?<!not )print|speech|dark|portrait", query)

    return any(map(applies, queries.lower().split(",")))


def _declarations(source: str | list[Node]) -> Iterator[tuple[str, str, bool]]:
    for node in tinycss2.parse_blocks_contents(source):
        if isinstance(node, Declaration):
            value = tinycss2.serialize(token for token in node.value if token.type != "comment")
            yield node.lower_name, value.strip().lower(), node.important


def _substitute(value: str, variables: Declarations) -> str:
    for _ in range(3):  # a variable may name another, or itself
        if "var(" in value:
            value = re.sub(
                r"var\(\s*([\w-]+)\s*(?:,([^()]*))?\)",
                lambda m: variables.get(m[1], m[2] or "").strip(),
                value,
            )[:500]
    return value


def _longhands(name: str, value: str) -> Declarations:
    parts = value.split()
    if name in ("margin", "padding") and len(parts) in _SIDES:
        sides = zip(("top", "right", "bottom", "left"), _SIDES[len(parts)], strict=True)
        return {f"{name}-{side}": parts[index] for side, index in sides}
    if name == "font":
        size = re.search(r"(?<![\w.])(?:0|\d*\.?\d+[a-z%]+)(?![\w.])", value)
        weight = "bold" if re.search(r"\b(?:bold|[6-9]00)\b", value) else "normal"
        slant = "italic" if "italic" in parts else "normal"
        return {"font-size": size[0], "font-weight": weight, "font-style": slant} if size else {}
    if name in ("background-color", "background-image"):
        return {} if value == "none" else {"background": value}
    return {"list-style" if name == "list-style-type" else name: value}


def _points(value: str, size: float, root_size: float, whole: float) -> float | None:
    match = _LENGTH.fullmatch(value)
    units = _UNITS | {"em": size, "rem": root_size, "%": whole / 100}
    if not match or match[2] not in units:
        return None
    # Sizes multiply down the tree, and an infinite one cannot be rounded.
    return min(max(float(match[1]), -_LONGEST), _LONGEST) * min(units[match[2]], _LONGEST)


def _colour(value: str, under: str | None) -> str | None:
    """As it looks when painted over `under`. None where it is not a colour that can be worked out."""
    parsed = parse_color(f"#{value}" if re.fullmatch("[0-9a-fA-F]{6}", value) else value)
    if parsed is None or isinstance(parsed, str):
        return None
    if parsed.space not in ("srgb", "hsl", "hwb"):
        return None
    pairs = zip(parsed.to("srgb").coordinates, bytes.fromhex((under or WHITE)[1:]), strict=True)
    mixed = (
        min(max(top or 0, 0), 1) * 255 * parsed.alpha + bottom * (1 - parsed.alpha) for top, bottom in pairs
    )
    return "#" + bytes(map(round, mixed)).hex()


def _background(value: str, under: str | None) -> str | None:
    if value in ("", "none", "transparent", "inherit", "initial", "unset"):
        return under
    return _colour(value, under) or (None if "(" in value else _colour(value.split()[0], under) or under)


def _style(own: Declarations, parent: Computed, background: str | None) -> Style:
    style, size = parent.style, own.get("font-size", "")
    named = _SIZES | {"smaller": style.size / 1.2, "larger": style.size * 1.2}
    points = named.get(size, _points(size, style.size, parent.root_size, style.size))
    weight = own.get("font-weight", "inherit")
    return Style(
        size=style.size if points is None else round(points, 2),
        bold=style.bold if weight == "inherit" else weight in ("bold", "bolder", "600", "700", "800", "900"),
        italic=own["font-style"] in ("italic", "oblique") if "font-style" in own else style.italic,
        color=_colour(own.get("color", ""), background) or style.color,
        font=own.get("font-family", style.font).partition(",")[0].strip("'\" "),
    )


def _is_gone(computed: Computed) -> bool:
    own = computed.own
    sizes = (computed.length(name) for name in ("width", "height", "max-width", "max-height"))
    clips = any(own.get(name) in ("hidden", "clip") for name in ("overflow", "overflow-x", "overflow-y"))
    moved = ("left", "top") if own.get("position", "static") != "static" else ()
    opacity = _LENGTH.fullmatch(own.get("opacity", "1"))
    return bool(
        own.get("display") == "none"
        or (opacity and float(opacity[1]) / (100 if opacity[2] else 1) < 0.1)
        or (clips and any(size is not None and size < 2 for size in sizes))
        or any((computed.length(name) or 0) < -_FAR for name in (*moved, "text-indent", "margin-left"))
        or re.fullmatch(r"rect\((?:[01](?:px)?[ ,]*){4}\)", own.get("clip", ""))
        or re.match(r"inset\((?:50|100)%|circle\(0[^.]", own.get("clip-path", ""))
        or re.search(r"scale[xy]?\(0[,)]|translate[xy]?\(-\d{4}", own.get("transform", ""))
    )
