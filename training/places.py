"""Finds where a labelled value stands in a document. Labels give values, and the network needs offsets."""

import re
import unicodedata
from collections import defaultdict
from hashlib import blake2s

from rapidfuzz.fuzz import partial_ratio_alignment

from extraction.claims import Kind
from extraction.dates import PRESENT, find_dates, find_periods
from extraction.document import Document, Span
from extraction.trained.tokens import cut

_ALIKE = 85  # percent, for a value that OCR has garbled
_SHORTEST_GARBLED = 8
_BEFORE_ITEM = re.compile(r"(^|[^\w\s]|[\n\t]|\band) ?$")
_AFTER_ITEM = re.compile(r" ?($|[^\w\s]|[\n\t]|and\b)")


def plain(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKC", text).casefold() if c.isalnum() or c in "+#")


def digest(text: str) -> str:
    """Stands for words that we may not publish, and finds them again in a file that has them."""
    return f"{len(plain(text))}:{blake2s(plain(text).encode(), digest_size=4).hexdigest()}"


class Places:
    def __init__(self, document: Document) -> None:
        self._text = text = document.text
        letters = [plain(character) for character in text]
        self._plain = "".join(letters)
        self._offsets = [offset for offset, part in enumerate(letters) for _ in part]
        self._tokens = [Span(start, end) for _, start, end in cut(text)]
        self._inside = {offset for start, end in self._tokens for offset in range(start + 1, end)}
        self._dates: defaultdict[str, set[Span]] = defaultdict(set)
        self._find_dates()

    def of(self, kind: Kind, value: str | list[str]) -> list[Span]:
        """The places of the best of the right values that stands anywhere."""
        values = [value] if isinstance(value, str) else value
        if kind.is_date:
            return sorted(self._dates[values[0]])
        exact = (self._exact(one) for one in values)
        return next(filter(None, exact), None) or self._garbled(values[0])

    def of_digest(self, wanted: str) -> list[Span]:
        length = int(wanted.partition(":")[0])
        starts = (at for at in range(len(self._plain) - length + 1) if self._offsets[at] not in self._inside)
        return [
            self._closed(self._span(at, at + length))
            for at in starts
            if length and digest(self._plain[at : at + length]) == wanted
        ]

    def is_item(self, span: Span) -> bool:
        """Whether it stands between separators, and not in the middle of a sentence."""
        before = self._text[max(span.start - 5, 0) : span.start]
        return bool(_BEFORE_ITEM.search(before) and _AFTER_ITEM.match(self._text, span.end))

    def _exact(self, value: str) -> list[Span]:
        needle, found = plain(value), []
        for match in re.finditer(f"(?={re.escape(needle)})", self._plain) if needle else ():
            start, end = self._span(match.start(), match.start() + len(needle))
            start -= not plain(value[0]) and self._text[start - 1 : start] == value[0]
            end += not plain(value[-1]) and self._text[end : end + 1] == value[-1]
            if start not in self._inside and end not in self._inside:
                found.append(self._closed(Span(start, end)))
        return found

    def _garbled(self, value: str) -> list[Span]:
        match = partial_ratio_alignment(plain(value), self._plain, score_cutoff=_ALIKE)
        if match is None or len(plain(value)) < _SHORTEST_GARBLED:
            return []
        span = self._span(match.dest_start, match.dest_end)
        tokens = [t for t in self._tokens if span.start <= (t.start + t.end) // 2 < span.end]
        return [Span(tokens[0].start, tokens[-1].end)] if tokens else []

    def _span(self, start: int, end: int) -> Span:
        return Span(self._offsets[start], self._offsets[end - 1] + 1)

    def _closed(self, span: Span) -> Span:
        quote = self._text[span.start : span.end]
        is_open = quote.count("(") > quote.count(")") and self._text[span.end : span.end + 1] == ")"
        return Span(span.start, span.end + is_open)

    def _find_dates(self) -> None:
        taken: set[int] = set()
        for period in find_periods(self._text):
            first, last = period.first, period.last
            if last and first.span.overlaps(last.span):
                # "Jun – Aug 2019": the month alone is marked, since marks cannot overlap.
                first = first._replace(span=next(t for t in self._tokens if t.start >= first.span.start))
            for date in filter(None, (first, last)):
                self._dates[date.value].add(date.span)
            if period.open_ended:
                since = period.span.start < first.span.start
                ends = (t for t in self._tokens if period.span.covers(t) and not t.overlaps(first.span))
                self._dates[PRESENT].update(list(ends)[:1] if since else list(ends)[-1:])
            taken.update(range(*period.span))
        for date in find_dates(self._text):
            if date.span.start not in taken:
                self._dates[date.value].add(date.span)
