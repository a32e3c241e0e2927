"""How a fact's value follows from its quote, and when two values are the same."""

import re
import unicodedata
from urllib.parse import unquote

from extraction.claims import Kind
from extraction.dates import date_value
from extraction.document import Document, Span
from extraction.skills import canonical_skill

# Scripts written without spaces between words: Thai, CJK punctuation, kana and Han.
UNSPACED = "\u0e00-\u0e7f\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff"
_WRAP_WITHOUT_SPACE = re.compile(rf"(?<=[{UNSPACED}])\n(?=[{UNSPACED}])|(?<=\w-)\n(?=\w)")
_SCHEME = re.compile(r"([a-z][a-z0-9+-]*):(?!\d+(?:/|$))", re.IGNORECASE)
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")


def value_of(kind: Kind, quote: str) -> str | None:
    """The value of a quote on its own, or None when the quote cannot be of that kind."""
    if kind.is_date:
        return date_value(quote)
    if kind in (Kind.EMAIL, Kind.LINK):
        value = "".join(quote.split())
        scheme = _SCHEME.match(value) if kind is Kind.LINK else None
        if scheme and scheme[1].lower() not in ("http", "https"):
            return None
    else:
        value = " ".join(_WRAP_WITHOUT_SPACE.sub("", quote).split())
    return value if any(character.isalnum() for character in value) else None


def value_at(document: Document, kind: Kind, span: Span) -> str | None:
    """The value of a quote in its place, where a link has a target."""
    value = value_of(kind, document.quote(span))
    targets = (link.target for link in document.links if link.span.overlaps(span))
    if kind is Kind.LINK:
        shown = value if re.search(r"\w[./]\w|@", value or "") else None
        return next((target for target in targets if re.match(r"(?i)https?://.", target)), shown)
    if kind is Kind.EMAIL and not _EMAIL.fullmatch(value or ""):
        addresses = (unquote(t[7:].partition("?")[0]) for t in targets if t.lower().startswith("mailto:"))
        return next((a for a in addresses if a.isprintable() and _EMAIL.fullmatch(a)), None)
    return value


def canonical_of(kind: Kind, value: str) -> str | None:
    return canonical_skill(value) if kind in (Kind.SKILL, Kind.SKILL_MENTION) else None


def comparable(kind: Kind, value: str) -> str:
    """Equal for values that differ only in case, spacing or punctuation."""
    if kind is Kind.SKILL_MENTION:
        value = canonical_skill(value) or value
    value = value.casefold()
    if kind is Kind.LINK:
        return re.sub(r"^(https?://)?(www\.)?|/+$", "", value)
    if kind is Kind.EMAIL:
        return value
    if kind is Kind.PHONE:
        return "".join(filter(str.isalnum, value))
    # Marks are the vowels of Indic scripts; + and # tell C from C++ and C#.
    return "".join(c for c in value if c in "+#" or unicodedata.category(c)[0] in "LMN")
