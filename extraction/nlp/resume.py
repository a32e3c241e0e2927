"""A document as the rules see it: blocks of text in rows, with their known words and dates."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from extraction.claims import Kind
from extraction.dates import Period, find_periods
from extraction.document import Document, Line, Span, Style, Word
from extraction.nlp.terms import Tag, Term, run_pipeline
from extraction.skills import Skills
from extraction.vocabulary import CJK, any_of, is_term, terms

ORG_TAGS = Tag.LEGAL_FORM, Tag.ORGANISATION, Tag.SCHOOL
_EDGE_MARKS = " \t\n,;:|•∙·・、。/–—-~*>→@◎○●■□◆◇▪★☆"
_DASHES = str.maketrans("‐‑−‒―", "---–—")
# A space, a dash or a bullet that was saved in one encoding and opened in another.
_GARBLED_MARK = re.compile(r"Â(?=\s|$)|(?<!\S)[âï][^\sA-Za-z]+")
_BLANK_YEAR = re.compile(r"(?<=\b(?:19|20))(?:xx|yy)\b|(?<=\d\d/)xx\b", re.I)


class Look(NamedTuple):
    """What a reader would call the same type style."""

    size: float
    bold: bool
    italic: bool
    color: str


@lru_cache(maxsize=1024)
def look_of(style: Style) -> Look:
    # Scanned text is a slightly different shade in every word.
    shade = "".join(str((level + 16) // 48) for level in bytes.fromhex(style.color[1:] or "000000"))
    return Look(round(style.size * 2) / 2, style.bold, style.italic, shade)


@dataclass(eq=False)
class Block:
    """A line with its overflow."""

    lines: list[Line]
    span: Span
    text: str
    look: Look
    periods: list[Period]

    @property
    def line(self) -> Line:
        return self.lines[0]


Row = list[Block]
Item = tuple[Kind, Span]  # a fact outside any entry


def span_of(rows: list[Row]) -> Span:
    return Span(min(row[0].span.start for row in rows), max(row[-1].span.end for row in rows))


def is_dated(rows: list[Row]) -> bool:
    return any(block.periods for row in rows for block in row)


@cache
def words_pattern(table: str, *keys: str) -> str:
    return any_of(term for key in keys for term in terms(table, key))


@cache
def pattern_of(template: str, *keys: str) -> re.Pattern[str]:
    """A pattern with any of these `[words]` in place of its "{}"."""
    return re.compile(template.replace("{}", words_pattern("words", *keys)))


@cache
def _label_pattern(key: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W{CJK}]){words_pattern('labels', key)}[\s.:#)]*$", re.I)


def _shifted(period: Period, by: int) -> Period:
    def move(span: Span) -> Span:
        return Span(span.start + by, span.end + by)

    first, last = period.first, period.last
    return period._replace(
        span=move(period.span),
        first=first._replace(span=move(first.span)),
        last=last and last._replace(span=move(last.span)),
    )


def _plain(text: str) -> str:
    """The text with the same offsets, and its marks in their usual form.

    A year that was left blank, "20XX", still shows where an entry is. Its quote gives no value.
    """
    text = _GARBLED_MARK.sub(lambda mark: (" " if mark[0] == "Â" else "|").ljust(len(mark[0])), text)
    return _BLANK_YEAR.sub("00", text.translate(_DASHES))


def _with_overflow(document: Document) -> list[list[Line]]:
    groups: list[list[Line]] = []
    joint = False  # the line before was only the "to" of a range, which a narrow box may set on three
    for line in document.lines:
        was_joint, joint = joint, is_term(document.quote(line.span), "dates", "to") and not line.beside
        if groups and (line.wrapped or joint or was_joint):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def unbroken_text(document: Document) -> str:
    """The document's text with the same offsets, and no break inside a block."""
    characters = list(_plain(document.text))
    for _, *overflow in _with_overflow(document):
        for line in overflow:
            characters[line.start - 1] = " "
    return "".join(characters)


class Resume:
    def __init__(self, document: Document, skills: Skills, terms: list[Term] | None = None) -> None:
        """`terms` are for a caller that has run the spaCy pipeline already."""
        self.skills = skills
        self.document = document
        self.text = unbroken_text(document)
        self._words = [word for line in document.lines for word in line.words]
        self._starts = [word.start for word in self._words]
        self._terms = run_pipeline(self.text, skills)[0] if terms is None else terms
        self._term_starts = [term.span.start for term in self._terms]
        self.blocks = [self.block(lines) for lines in _with_overflow(document)]
        self.rows: list[Row] = []
        for block in self.blocks:
            if block.line.furniture or not block.text.strip():
                continue
            if block.line.beside and self.rows:
                self.rows[-1].append(block)
            else:
                self.rows.append([block])

    def block(self, lines: list[Line]) -> Block:
        span = Span(lines[0].start, lines[-1].end)
        text = self.quote(span)
        periods = [_shifted(p, span.start) for p in find_periods(text)] if re.search(r"\d|元年", text) else []
        return Block(lines, span, text, self.look(span), periods)

    def part_of(self, block: Block, span: Span) -> Block:
        periods = [period for period in block.periods if span.overlaps(period.span)]
        return replace(block, span=span, text=self.quote(span), look=self.look(span), periods=periods)

    def quote(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def words(self, span: Span) -> list[Word]:
        """Those that start inside the span."""
        return self._words[bisect_left(self._starts, span.start) : bisect_left(self._starts, span.end)]

    def look(self, span: Span) -> Look:
        """The style of most of a span's characters."""
        counts: Counter[Look] = Counter()
        first = max(bisect_right(self._starts, span.start) - 1, 0)
        for word in self._words[first : bisect_left(self._starts, span.end)]:
            counts[look_of(word.style)] += word.end - word.start
        return max(counts, key=counts.__getitem__, default=look_of(Style()))

    @cached_property
    def body_look(self) -> Look:
        counts: Counter[Look] = Counter()
        for block in self.blocks:
            counts[block.look] += len(block.text)
        return max(counts, key=counts.__getitem__, default=look_of(Style()))

    def terms(self, span: Span, *tags: Tag) -> list[Term]:
        first, last = bisect_left(self._term_starts, span.start), bisect_left(self._term_starts, span.end)
        return [term for term in self._terms[first:last] if term.tag in tags and term.span.end <= span.end]

    def forget_terms(self, span: Span) -> None:
        """Treat the words of a span as unknown."""
        self._terms = [term for term in self._terms if not term.span.overlaps(span)]
        self._term_starts = [term.span.start for term in self._terms]

    def is_only(self, span: Span, *tags: Tag) -> bool:
        """Whether every letter of a span belongs to terms with these tags."""
        found = self.terms(span, *tags)
        if not found:
            return False
        covered = {offset for term in found for offset in range(*term.span)}
        return all(n in covered or not self.text[n].isalpha() for n in range(*span))

    def row_at(self, span: Span) -> Span:
        """The printed row that a span stands in."""
        end = self.text.find("\n", span.end)
        return Span(self.text.rfind("\n", 0, span.start) + 1, len(self.text) if end < 0 else end)

    def mark_before(self, span: Span) -> str:
        """The last character before a span that is not a space, or a space if none is near."""
        return self.text[max(span.start - 4, 0) : span.start].rstrip(" ")[-1:] or " "

    def follows_label(self, offset: int, key: str) -> bool:
        """Whether one of a language file's `[labels]` stands just before the offset."""
        return bool(_label_pattern(key).search(self.text, max(offset - 32, 0), offset))

    def end_of_bold(self, span: Span) -> int | None:
        """Where a span that opens in bold turns plain for good."""
        words = self.words(span)
        weights = [word.style.bold for word in words]
        plain = weights.index(False) if False in weights else 0
        return words[plain].start if plain and not any(weights[plain:]) else None

    def is_large(self, block: Block) -> bool:
        """Set a third larger than the body, as a name or a document's title is."""
        return 3 * block.look.size >= 4 * self.body_look.size

    def trimmed(self, span: Span) -> Span:
        """Without the separators and unpaired brackets at its ends."""
        start, end = span
        while start < end:
            text = self.text[start:end]
            if text.startswith(". "):
                start += 2
            elif text[0] in _EDGE_MARKS + ")]】" or (text[0] in "([【" and not re.search(r"[)\]】]", text)):
                start += 1
            elif text[-1] in _EDGE_MARKS + "([【" or (
                text[-1] in ")]" and text.count("(") + text.count("[") == 0
            ):
                end -= 1
            elif re.fullmatch(r"\([^()]*\)|【[^【】]*】", text):
                start, end = start + 1, end - 1
            else:
                break
        return Span(start, end)

    def split(self, span: Span, separator: re.Pattern[str]) -> list[Span]:
        """The trimmed pieces between separators. Those inside brackets do not count."""
        pieces, start = [], span.start
        for match in separator.finditer(self.text, *span):
            before = self.text[start : match.start()]
            if before.count("(") <= before.count(")") or ")" not in self.text[match.end() : span.end]:
                pieces.append(Span(start, match.start()))
                start = match.end()
        trimmed = map(self.trimmed, [*pieces, Span(start, span.end)])
        return [piece for piece in trimmed if any(map(str.isalnum, self.quote(piece)))]
