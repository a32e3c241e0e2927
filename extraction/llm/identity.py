"""Finds what identifies a person in a document, so that it is never sent to a model.

The readers' claims are the first source. The patterns here stand on their own, for when they miss.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import median

from extraction.claims import Kind, Reading
from extraction.dates import find_dates
from extraction.document import Document, Line, Span
from extraction.skills import canonical_skill
from extraction.vocabulary import CJK, any_of, split_terms, squeeze, terms

_CONTACT = (Kind.EMAIL, Kind.PHONE, Kind.LOCATION)
_VOCABULARY = (Kind.SKILL, Kind.LANGUAGE, Kind.CERTIFICATION)
_CELL_START = r"(?:^|(?<=[\t|•·;,(/、])) ?"
_CELL_END = r"(?= ?(?:$|[\t|•·;,()/、]))"
_DIGITS = re.compile(r"(?<![\w.])[+(]{0,2}\d[\d ().\-‐‑–/]{5,30}\d")
_SHORTEST_PHONE = 7
_LONGEST_NAME = 5  # words
_LONGEST_ABBREVIATION = 2  # letters: AL is a state, and no word of Al-Sayed
_DISPLAY_TYPE = 1.5  # times the usual size


def find_identity(document: Document, readings: Sequence[Reading]) -> list[Span]:
    """Spans to mask, in no order; they may overlap."""
    text = document.text
    claimed = [claim.span for r in readings for claim in r.claims if claim.span and claim.kind in _CONTACT]
    # A link may hang on an employer's name. The name is sent; the address never is.
    links = [
        claim.span
        for reading in readings
        for claim in reading.claims
        if claim.span and claim.kind is Kind.LINK and re.search(r"\w[./]\w|@", claim.quote)
    ]
    return [*claimed, *links, *find_contacts(text), *_names(document, readings)]


def find_contacts(text: str) -> Iterator[Span]:
    """The contact and personal details that patterns find, with no reader."""
    yield from (Span(*match.span()) for pattern in _patterns() for match in pattern.finditer(text))
    yield from _phones(text)


@cache
def _words(key: str) -> list[str]:
    return split_terms(tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))[key])


@cache
def _patterns() -> tuple[re.Pattern[str], ...]:
    # A phone's label is not among these: "Mobile: Swift, Kotlin" is a list of skills.
    personal = _any_label(*terms("labels", "personal"), *_words("labels"))
    place, name = (_any_label(*terms("labels", key)) for key in ("location", "name"))
    # A label's value comes after a colon, in the next cell or line, or starts with a digit.
    colon, apart = r"\.? ?:\s?", rf" ?(?:[\t\n]|(?<=[{CJK}]) |(?= \d))"
    old, years = any_of(_words("old")), any_of(_words("years"))
    proper = r"(?-i:[^\W_a-zа-я][\w'.-]{0,40})"
    sources = (
        r"(?<![\w.+-])[\w.+-]{1,64}\s?(?:@|\[at\]|\(at\))\s?[\w-]+(?:\n?\.\n?[a-z][\w-]*)+",
        r"(?:https?://|www\.)\S+|(?<![\w.-])[\w.-]{1,80}\.(?:com|org|me|ru|de|fr|jp|cn|in|dev|co)/\S+",
        r"(?<![\w-])[\w-]{1,40}\.git(?:hub|lab)\.io\S*",
        r"(?<!\S)@(?-i:[a-z])\w{2,}",
        rf"(?:{_CELL_START}{personal}{apart}|(?<!\w){personal}{colon})[^\n|]*",
        rf"{_CELL_START}(?:{place}|{name})(?:{apart}|{colon})[^\n\t|]*",
        rf"{_CELL_START}{any_of(_words('details'))}{_CELL_END}",
        rf"(?<!\w){any_of(_words('born'))}(?![a-z])[^\n|]*",
        rf"(?:[^\W\d]{{2}} ?)?\d[\d 年月]{{0,14}}日 ?生|満? ?(?<!\d)\d\d[ -]?{old}",
        rf"{_CELL_START}[1-7]\d {years}{_CELL_END}",
        rf"\b\d{{1,5}}[a-z]?,? (?:{proper} ){{1,3}}{any_of(_words('street_after'))}\b{_CELL_END}[^\n\t|]*",
        rf"\b{proper} ?{any_of(_words('street_suffix'))} ?\d{{1,3}}[a-z]?(?: \d{{4}}|{_CELL_END})[^\n\t|]*",
        rf"\b\d{{1,3}}(?: bis)?,? {any_of(_words('street_before'))} [^\n\t|]*",
        rf"{_CELL_START}{any_of(_words('street_before'))} [^\d\n\t|]{{2,40}}\d{{1,3}}\b(?![./]\d)[^\n\t|]*",
        rf"^[{CJK}]{{2,3}}[都道府県省][{CJK}]{{1,6}}[市区郡][{CJK}]{{0,12}}$",
        rf"〒 ?\d[^\n]*|[{CJK}]{{2,20}}[市区町村][{CJK}]{{0,12}}\d+(?:丁目|番地?|号|-\d)[^\n\t]*",
    )
    return tuple(re.compile(source, re.IGNORECASE | re.MULTILINE) for source in sources)


def _any_label(*labels: str) -> str:
    """Forms space out the characters of Chinese and Japanese labels."""
    return any_of(" ".join(label) if re.match(f"[{CJK}]", label) else label for label in labels)


def _phones(text: str) -> Iterator[Span]:
    for match in _DIGITS.finditer(text):
        digits = sum(map(str.isdigit, match[0]))
        dated = sum(sum(map(str.isdigit, match[0][slice(*date.span)])) for date in find_dates(match[0]))
        # Up to two digits beside dates are a short year, as in 2019-21.
        if digits >= _SHORTEST_PHONE and (match[0].startswith("+") or digits - dated > 2):
            yield Span(*match.span())


def _names(document: Document, readings: Sequence[Reading]) -> Iterator[Span]:
    """The person's name wherever it stands: whole, in another order, with initials, or one part alone."""
    claims = [claim for reading in readings for claim in reading.claims if claim.span]
    votes = Counter(claim.span for claim in claims if claim.span and claim.kind is Kind.NAME)
    places = [span for span, _ in votes.most_common()] or list(likely_names(document))
    places += [line.span for place in places for line in _rest_of_name(document, place)]
    yield from places
    # Morgan's job at Morgan Stanley says nothing about her name, and the model needs to see it.
    stated = [(c.kind, c.span) for c in claims if c.span and not any(map(c.span.overlaps, places))]
    others = [span for kind, span in stated if kind in _VOCABULARY]
    # The line of a job's title or dates also has its town, and April may well have started in April.
    others += [line.span for kind, span in stated if kind.entry_type for line in document.lines_of(span)]
    others += [date.span for date in find_dates(document.text)]
    for place in places:
        parts = re.findall(r"[^\W\d_]+", document.quote(place))
        for match in name_pattern(parts).finditer(document.text):
            span, whole = Span(*match.span()), len(squeeze(match[0])) >= len("".join(parts))
            abbreviation = match[0].isupper() and len(match[0]) <= _LONGEST_ABBREVIATION and not whole
            excused = abbreviation or canonical_skill(match[0]) or any(other.covers(span) for other in others)
            is_full_name = whole and place == places[0] and len(parts) > 1
            is_user_name = is_full_name and len(match[0].split()) == 1
            if is_user_name or (not match[0].islower() and (is_full_name or not excused)):
                yield span


def _rest_of_name(document: Document, place: Span) -> Iterator[Line]:
    """A name in large type may be set on two lines."""
    index = document.line_index(place.start)
    size = document.lines[index].words[0].style.size
    if size > _DISPLAY_TYPE * median(line.words[0].style.size for line in document.lines):
        for line in document.lines[max(index - 1, 0) : index + 2]:
            if line.words[0].style.size == size and len(line.words) <= 2 and not line.span.overlaps(place):
                yield line


def name_pattern(parts: Sequence[str]) -> re.Pattern[str]:
    # Also when it is letter-spaced, in Japanese, or a user name such as maren.okafor.
    spelled = r"[\s'’._-]?".join(map(re.escape, "".join(parts)))
    part = any_of(part for part in parts if len(part) > 1)
    initials = rf"(?-i:(?:{any_of(part[0].upper() for part in parts)}\. ?){{1,3}})"
    letter = rf"[^\W\d_{CJK}]"
    loose = rf"{initials}?{part}(?:[\s,-]{{1,2}}{initials}?{part})*(?:,? {initials})?"
    return re.compile(rf"(?<!{letter})(?:{spelled or '(?!)'}|{loose})(?!{letter})", re.IGNORECASE)


def likely_names(document: Document) -> Iterator[Span]:
    """Where no reader found a name: the first line, the largest type, and what follows a "Name" label."""
    label = any_of(terms("labels", "name"))
    for match in re.finditer(rf"(?im)^{label} ?[:\t]\s*([^\n\t]+)", document.text):
        yield Span(*match.span(1))
    titles = {squeeze(title) for title in terms("words", "document_titles")}
    lines = [
        line
        for line in document.lines
        if line.page in (None, 1) and squeeze(document.quote(line.span)) not in titles
    ]
    if lines:
        largest = max(lines, key=lambda line: line.words[0].style.size)
        for line in (lines[0], largest):
            head = re.split(r"[,|(:]| [-–—] ", document.quote(line.span))[0].rstrip()
            if 0 < len(head.split()) <= _LONGEST_NAME:
                yield Span(line.start, line.start + len(head))
