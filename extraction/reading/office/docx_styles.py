"""The formatting of a DOCX file: defaults, styles that inherit, numbering and theme colours."""

import colorsys
import re
from collections.abc import Iterable

from extraction.reading.office.package import Element

Properties = dict[str, str]  # such as {"sz.val": "22", "b.val": "1"}
_OFF = ("0", "false", "off", "none", "nil")
_SCHEME = {"tx1": "dk1", "tx2": "dk2", "bg1": "lt1", "bg2": "lt2"}
_NAMED = {"black": "#000000", "white": "#ffffff"}
_UNITS = {"pt": 1.0, "in": 72.0, "cm": 28.35, "mm": 2.835}


def properties(element: Element | None) -> Properties:
    """Flatten a `pPr`, `rPr` or `tcPr`."""
    found: Properties = {}
    for child in () if element is None else element:
        if child.tag in ("pBdr", "numPr", "tcBorders"):
            found |= properties(child)
        else:
            found[f"{child.tag!s}.val"] = "1"
            found |= {f"{child.tag!s}.{key}": value for key, value in child.items()}
    return found


def is_on(found: Properties, name: str) -> bool:
    return found.get(f"{name}.val", "0") not in _OFF


def points(value: str | None, per_point: float = 20) -> float:
    match = re.fullmatch(r"(-?\d+(?:\.\d+)?)(pt|in|cm|mm)?", value or "")
    return float(match[1]) * _UNITS.get(match[2], 1 / per_point) if match else 0.0


def colour(value: str | None) -> str | None:
    match = re.match(r"#?([0-9a-f]{6})\b", (value or "").lower())
    return f"#{match[1]}" if match else _NAMED.get((value or "").partition(" ")[0])


def shading(found: Properties) -> str | None:
    if found.get("shd.val") == "solid":
        return colour(found.get("shd.color")) or _NAMED["black"]
    return colour(found.get("shd.fill"))


class Styles:
    def __init__(self, styles: Element, numbering: Element, theme: Element) -> None:
        self._styles = {style.get("styleId"): style for style in styles.iter("style")}
        self._defaults = {kind: properties(styles.find(f"docDefaults/*/{kind}")) for kind in ("pPr", "rPr")}
        normal = styles.find("style[@type='paragraph'][@default='1']")
        self.normal = None if normal is None else normal.get("styleId")
        self._resolved: dict[tuple[str | None, str], Properties] = {}
        abstract = {element.get("abstractNumId"): element for element in numbering.iter("abstractNum")}
        self._lists = {
            num.get("numId"): abstract.get(properties(num).get("abstractNumId.val"))
            for num in numbering.iter("num")
        }
        self._scheme = {
            str(slot.tag): colour(value.get("lastClr") or value.get("val"))
            for slot in theme.iterfind(".//clrScheme/*")
            for value in slot
        }

    def resolve(self, kind: str, names: Iterable[str | None]) -> Properties:
        """The defaults, overridden by each style in turn."""
        found = dict(self._defaults.get(kind, {}))
        for name in names:
            found |= self._inherited(name, kind)
        return found

    def _inherited(self, name: str | None, kind: str) -> Properties:
        if (name, kind) not in self._resolved:
            self._resolved[name, kind] = {}  # ends a cycle of styles
            if name and (style := self._styles.get(name)) is not None:
                parent = self._inherited(properties(style).get("basedOn.val"), kind)
                self._resolved[name, kind] = parent | properties(style.find(kind))
        return self._resolved[name, kind]

    def list_level(self, found: Properties) -> Element | None:
        levels = self._lists.get(found.get("numId.val"))
        wanted = found.get("ilvl.val", "0")
        return (
            None if levels is None else next((e for e in levels.iter("lvl") if e.get("ilvl") == wanted), None)
        )

    def fill(self, solid: Element) -> str | None:
        """The colour that a DrawingML `solidFill` or `fillRef` names."""
        for value in solid:
            name = value.get("val", "")
            base = self._scheme.get(_SCHEME.get(name, name)) or colour(value.get("lastClr") or name)
            if base:
                change = properties(value)
                hue, light, saturation = colorsys.rgb_to_hls(*(c / 255 for c in bytes.fromhex(base[1:])))
                light = light * points(change.get("lumMod.val", "100000"), 1e5) + points(
                    change.get("lumOff.val"), 1e5
                )
                channels = colorsys.hls_to_rgb(hue, min(max(light, 0), 1), saturation)
                return "#" + bytes(round(channel * 255) for channel in channels).hex()
        return None
