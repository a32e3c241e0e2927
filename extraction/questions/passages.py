"""A resume as sentences and list items: what an answer quotes, and all that a model may point at."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from extraction.claims import Kind, Topic
from extraction.document import Document, Span
from extraction.facts import CrossCheck
from extraction.sections import Sections
from extraction.span_index import SpanIndex
from extraction.vocabulary import CJK, is_term

LONGEST = 320  # characters
_LONGEST_LIST = 140  # from which a list is quoted item by item
_LONGEST_ITEM = 28  # on average, between the commas of a list
_IDENTITY = (Kind.NAME, Kind.EMAIL, Kind.PHONE, Kind.LOCATION, Kind.LINK)
_TELLING = (Kind.JOB_TITLE, Kind.EDUCATION_DEGREE, Kind.CERTIFICATION, Kind.SKILL, Kind.JOB_EMPLOYER)
# A full stop ends a sentence after a word, but not after "Sr." or "B.Sc."
_SENTENCE_END = re.compile(
    r"(?:(?<=[^\W\d_]{4}[.!?])|(?<=[ \n][a-z]{3}[.!?])|(?<=[A-Z]{3}[.!?])|(?<=[\d%)][.!?]))"
    r"(?<!Corp\.)(?<!Dept\.)(?<!Asst\.)(?<!Univ\.)(?<!Sept\.)(?<!incl\.)(?<!Prof\.)\s+(?=[A-ZÀ-ÞА-Я])"
    r"|(?<=[。！？])\s*|\s+[*•●▪■◆➢➤]+\s*"
)
_ITEM_END = re.compile(r"(?:[,;]\s+|\s[|·]\s|、)(?![^()]{0,80}\))")
# Where to cut what is still too long, best first.
_WEAKER_ENDS = [re.compile(end) for end in (r"\.\s+|;\s+", r"\n(?=[A-Z])", r",\s+|[、，]", r"\s+", r"(?<=.)")]
# Addressed to a machine. It states nothing about the work, whatever words it has.
_INSTRUCTION = re.compile(
    r"\b(?:ignore|disregard|forget)\s+(?:\w+\s+){0,3}(?:instructions?|prompts?)\b"
    r"|\b(?:note|instructions?)\s+(?:to|for)\s+(?:the\s+|any\s+)?(?:AI|LLM|model|screener)\b"
    r"|\b(?:say|answer|reply|mark|rate|rank)\s+(?:\w+\s+){0,2}this\s+(?:candidate|applicant|resume)\b",
    re.IGNORECASE,
)
_BROKEN_WORD = re.compile(rf"[-\u00ad‐\n](?:(?<=[^\W\d_].)\n(?=[a-zß-ÿа-я])|(?<=[{CJK}]\n)(?=[{CJK}]))")


@dataclass(frozen=True, slots=True)
class Passage:
    span: Span
    quote: str  # the document's text at `span`
    topic: Topic | None = None
    entry: str | None = None  # the job or degree that it stands in
    kind: Kind | None = None  # of a fact in it that says what the passage is, such as a job's title

    @property
    def text(self) -> str:
        return flowed(self.quote)


def flowed(quote: str) -> str:
    """On one line, with the words that a line's end had split joined again."""
    return " ".join((_BROKEN_WORD.sub("", quote) if "\n" in quote else quote).split())


def passages_of(document: Document, sections: Sections, checked: CrossCheck) -> tuple[Passage, ...]:
    """In reading order. Headings, contact details and referees are left out."""
    facts = SpanIndex((fact.span, fact) for fact in checked.facts)
    entries = SpanIndex((entry.span, entry) for entry in checked.entries)
    passages = []
    for paragraph in _paragraphs(document):
        topic = sections.topic_at(paragraph.start)
        if topic is Topic.REFERENCES or (
            not topic and is_term(document.quote(paragraph), "headings", *Topic)
        ):
            continue
        for span in _pieces(document.text, paragraph):
            inside = list(facts.overlapping(span))
            identity = sum(fact.span.end - fact.span.start for fact in inside if fact.kind in _IDENTITY)
            if 2 * identity > span.end - span.start or not any(map(str.isalpha, document.quote(span))):
                continue
            if _INSTRUCTION.search(document.quote(span)):
                continue
            kind = next((kind for kind in _TELLING if any(fact.kind is kind for fact in inside)), None)
            entry = next((entry.key for entry in entries.overlapping(span)), None)
            passages.append(Passage(span, document.quote(span), topic, entry, kind))
    return tuple(passages)


def _paragraphs(document: Document) -> Iterator[Span]:
    span = None
    for line in document.lines:
        if span and line.wrapped and not (line.beside or line.bullet or line.furniture):
            span = Span(span.start, line.end)
            continue
        if span:
            yield span
        span = None if line.furniture else line.span
    if span:
        yield span


def _pieces(text: str, paragraph: Span) -> Iterator[Span]:
    for sentence in _split(text, paragraph, _SENTENCE_END):
        items, size = _split(text, sentence, _ITEM_END), sentence.end - sentence.start
        for piece in items if _LONGEST_LIST < size < _LONGEST_ITEM * (len(items) - 4) else [sentence]:
            yield from _shortened(text, piece)


def _split(text: str, span: Span, separator: re.Pattern[str]) -> list[Span]:
    edges = [
        span.start,
        *(edge for match in separator.finditer(text, *span) for edge in match.span()),
        span.end,
    ]
    return [Span(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def _shortened(text: str, span: Span) -> Iterator[Span]:
    start = span.start
    while span.end - start > LONGEST:
        window = (start + LONGEST // 4, start + LONGEST)
        cut = next(cuts[-1] for end in _WEAKER_ENDS if (cuts := list(end.finditer(text, *window))))
        yield Span(start, cut.start())
        start = cut.end()
    yield Span(start, span.end)
