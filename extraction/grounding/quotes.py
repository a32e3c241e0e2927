"""Finds a quote in a text, whole or not at all.

Case, spacing, dashes and the style of quotation marks are forgiven, because line wraps and models
change them. Letters and digits are not: a fuzzy match would anchor "a team of 50" on "a team".
"""

import re
import unicodedata
from functools import cached_property

from extraction.document import Span
from extraction.values import UNSPACED

_IGNORED = re.compile(r"[\s\-‐‑‒–—―−]")
_MARKS = str.maketrans("‘’‚`´“”„«»", "'''''\"\"\"\"\"")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_SHORT = 2  # R, C and Go are also a grade, an initial and a verb


class QuoteFinder:
    def __init__(self, text: str) -> None:
        self._text = text
        self._found: dict[str, list[Span]] = {}

    def find(self, quote: str) -> list[Span]:
        """Every place where the quote stands as whole words, in order."""
        quote = quote.strip()
        if quote not in self._found:
            self._found[quote] = self._search(quote)
        return self._found[quote]

    @cached_property
    def _index(self) -> tuple[str, list[int]]:
        """The folded text, and the offset in the original of each of its characters."""
        table = {character: _fold(character) for character in set(self._text)}
        folded = [table[character] for character in self._text]
        return "".join(folded), [offset for offset, part in enumerate(folded) for _ in part]

    def _search(self, quote: str) -> list[Span]:
        needle = "".join(map(_fold, quote))
        folded, offsets = self._index
        short = len(quote) <= _SHORT and quote.isascii() and quote.isalpha()
        spans = []
        at = folded.find(needle) if needle else -1
        while at >= 0:
            span = Span(offsets[at], offsets[at + len(needle) - 1] + 1)
            # One character may fold to several, and "Cafe" must not end inside the é of "Café".
            exact = "".join(map(_fold, self._text[span.start : span.end])) == needle
            if exact and self._is_whole(span) and (not short or self._stands_alone(span, quote)):
                spans.append(span)
            at = folded.find(needle, at + 1)
        return spans

    def _is_whole(self, span: Span) -> bool:
        text, (start, end) = self._text, span
        if _joined(text[start - 1 : start], text[start]) or _joined(text[end - 1], text[end : end + 1]):
            return False
        # C is not C++ or C#, and Node is not Node.js.
        return not (text[end - 1].isalpha() and re.match(r"\+\+|#(?!\w)|\.[a-z]{2}", text[end : end + 3]))

    def _stands_alone(self, span: Span, quote: str) -> bool:
        text, (start, end) = self._text, span
        attached = re.fullmatch(r"\w[-&']", text[max(start - 2, 0) : start]) or re.fullmatch(
            r"[-&']\w", text[end : end + 2]
        )
        return text[start:end] == quote and not attached


def _fold(character: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKD", character.translate(_MARKS)).casefold())


def _joined(left: str, right: str) -> bool:
    """Whether two neighbouring characters belong to one word."""
    return all(
        character != "" and unicodedata.category(character)[0] in "LMN" and not _UNSPACED.match(character)
        for character in (left, right)
    )
