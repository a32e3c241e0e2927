"""A question in plain words, taken apart into what a passage must hold to state it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from extraction.questions.encoder import Encoder, Matrix
from extraction.questions.matching.aliases import Aliases, Form, variants
from extraction.questions.matching.words import (
    ENGLISH,
    irregular_verbs,
    language_of,
    listed,
    phrases,
    stem,
    stems,
    tidied,
    without,
)
from extraction.skills import EXACT, Skills
from extraction.vocabulary import CJK, any_of, fold

_TOKEN = re.compile(rf"and/or|[{CJK}]+|[,/&]|\.?[^\W_{CJK}]+(?:[-.&][^\W_{CJK}]+)*[+#]*")
_LONGEST_PHRASE = 4  # words
_MOST_READINGS = 24
_SHORTEST_HALF = 3  # letters of each half of a word that may be written as two
# Not a year, and not part of a name such as B2B.
_AMOUNT = re.compile(
    r"(?<![\w.,/-])(?:(?!(?:19|20)\d\d\b)(\d{1,9}(?:,\d{3}){0,4}(?:\.\d{1,3})?)"
    rf"|(?i:({any_of(phrases('numbers')[1:])})))(?: ?(?i:(k|m|mm|bn|thousand|million|billion)))?(?![\w/-])\+?"
)
_AFTER_NAME = re.compile(r"\b(?![A-Z][a-z]+ed\b|Led\b)[A-Z]\w+ $")
_SCALES = {"k": 1e3, "t": 1e3, "m": 1e6, "b": 1e9}
_OR, _AND, _COMMA = "or", "and", ","


@dataclass(frozen=True, slots=True)
class Term:
    """A word, or a phrase that means one thing."""

    text: str
    own: frozenset[Form] = field(compare=False)  # with its synonyms, and the products that it covers
    aliases: frozenset[Form] = field(compare=False)
    hints: frozenset[Form] = field(compare=False)
    verb: bool = False
    name: bool = False  # of a product or a skill, for which nothing similar will do


@dataclass(frozen=True, slots=True)
class Reading:
    """Terms that state the requirement when they stand together."""

    terms: tuple[Term, ...]
    loose: bool = False  # it may leave out a word that was meant: "retail" of "retail or hotel management"
    apart: bool = False  # another reading's phrase, word by word

    @property
    def text(self) -> str:
        return " ".join(term.text for term in self.terms)


@dataclass(frozen=True)
class Requirement:
    text: str
    language: str
    parts: tuple[tuple[Reading, ...], ...]  # each part is needed, and any of its readings will do
    vectors: dict[str, Matrix] = field(repr=False)  # of the text, the readings and the terms
    amount: float | None = None  # "a team of 10": a plain statement has a number at least this large


def read_requirement(text: str, aliases: Aliases, skills: Skills, encoder: Encoder | None) -> Requirement:
    """With no `parts` where the text names nothing to look for."""
    language = language_of(_TOKEN.findall(text))
    reader = _Reader(aliases, skills, language)
    # A number after a name is a version: "Office 365", "Python 3".
    counted = next(
        (each for each in _AMOUNT.finditer(text) if not _AFTER_NAME.search(text, 0, each.start())), None
    )
    amount = next(amounts_in(counted[0])) if counted else None
    uncounted = text[: counted.start()] + text[counted.end() :] if counted else text
    main, examples = _without_examples(tidied(without(uncounted, "at_least") if counted else text))
    parts = reader.parts(main)
    instances = [reading for example in examples for part in reader.parts(example) for reading in part]
    if instances:
        # An example takes the place of the thing, not of what was done with it.
        verbs = tuple(term for term in parts[-1][0].terms[:-1][:1] if term.verb) if parts else ()
        last = parts.pop() if parts else []
        parts.append([*last, *(replace(each, terms=(*verbs, *each.terms)) for each in instances)])
    kept = tuple(tuple(dict.fromkeys(part))[:_MOST_READINGS] for part in parts)
    readings = [reading for part in kept for reading in part]
    texts = list(
        {text, *(each.text for each in readings), *(t.text for each in readings for t in each.terms)}
    )
    vectors = dict(zip(texts, encoder.encode(texts), strict=True)) if encoder else {}
    return Requirement(text, language, kept, vectors, amount)


def amounts_in(text: str) -> Iterator[float]:
    for digits, word, scale in _AMOUNT.findall(text):
        number = phrases("numbers").index(word.lower()) + 1 if word else float(digits.replace(",", ""))
        yield number * _SCALES.get(scale[:1].lower(), 1)


def _without_examples(text: str) -> tuple[str, list[str]]:
    bracket = r"\(([^()]*)\)"
    words = "|".join(map(re.escape, sorted(listed("examples"), key=len, reverse=True)))
    main, *examples = re.split(rf"(?i)(?<=[\s,])(?:{words})(?!\w)", re.sub(bracket, " ", text))
    return main, [*examples, *re.findall(bracket, text)]


class _Reader:
    def __init__(self, aliases: Aliases, skills: Skills, language: str) -> None:
        self._aliases, self._skills, self._language = aliases, skills, language

    def parts(self, text: str) -> list[list[Reading]]:
        chunks: list[list[Term]] = [[]]
        joints: list[str] = []
        for item in self._items(_TOKEN.findall(text)):
            if isinstance(item, Term):
                chunks[-1].append(item)
            elif chunks[-1]:
                chunks.append([])
                joints.append(item)
            elif joints and joints[-1] == _COMMA:
                joints[-1] = item
        chunks = [_without_generic(chunk) for chunk in chunks if chunk]
        if not chunks:
            return []
        joints = joints[: len(chunks) - 1]
        readings = [[*own, *filter(None, map(self._word_by_word, own))] for own in _distributed(chunks)]
        if _AND in joints and _OR not in joints:
            return readings
        return [[reading for own in readings for reading in own]]

    def _word_by_word(self, reading: Reading) -> Reading | None:
        """A phrase's words may stand apart, or have aliases of their own: "food and drink costs"."""
        terms: list[Term] = []
        for term in reading.terms:
            words = term.text.split() if " " in term.text else term.text.split("-")
            words = [word for word in words if stems(word, self._language)]
            apart = len(words) > 1 and not term.name and min(map(len, words)) > _SHORTEST_HALF
            terms += [self._term(word, first=True) for word in words] if apart else [term]
        if len(terms) == len(reading.terms):
            return None
        # The aliases list a phrase because it means more than its words do.
        idiom = any(self._aliases.knows(term.text) for term in reading.terms if term not in terms)
        return Reading(tuple(terms), reading.loose or idiom, apart=True)

    def _items(self, tokens: list[str]) -> Iterator[Term | str]:
        index = 0
        while index < len(tokens):
            length = next((n for n in range(_LONGEST_PHRASE, 1, -1) if self._is_phrase(tokens[index:], n)), 1)
            text, lower = " ".join(tokens[index : index + length]), fold(tokens[index])
            if length > 1:
                yield self._term(text, first=False)
            elif lower == "/" or lower in listed("or", self._language):
                yield _OR
            elif lower == _COMMA or lower in listed("and", self._language):
                yield _COMMA if lower == _COMMA else _AND
            elif re.match(f"[{CJK}]", text):
                yield from (self._term(text[i : i + 2], first=False) for i in range(0, len(text) - 1, 2))
            elif self._is_skill(text) or (stems(text, self._language) and not self._is_light(lower)):
                yield self._term(text, first=index == 0)
            index += length

    def _is_light(self, word: str) -> bool:
        return word in listed("light", self._language) or word in listed("light", ENGLISH)

    def _is_skill(self, text: str) -> bool:
        spellings = [each for each in self._skills.spellings(text) if fold(each) == fold(text)]
        return any(each == text or each not in self._skills.exact for each in spellings)

    def _is_phrase(self, tokens: list[str], length: int) -> bool:
        words = tokens[:length]
        if len(words) < length or not (stems(words[0]) and stems(words[-1])):
            return False
        if any(word == _COMMA or fold(word) in listed("or", self._language) for word in words):
            return False
        return self._aliases.is_phrase(" ".join(words)) or self._skills.canonical(" ".join(words)) is not None

    def _term(self, text: str, *, first: bool) -> Term:
        language, lower = self._language, fold(text)
        spellings = {EXACT * (each in self._skills.exact) + each for each in self._skills.spellings(text)}
        ordinary = self._is_skill(text) and EXACT + text in spellings
        own = set(variants(EXACT * ordinary + text, language))
        if text.isalpha() and not ordinary:
            cuts = range(_SHORTEST_HALF, len(text) - 1)
            halves = (tuple(stem(half, language) for half in (text[:cut], text[cut:])) for cut in cuts)
            own.update(Form(pair) for pair in halves if all(pair))
        stating, hinting = spellings | self._aliases.stating(text), self._aliases.hinting(text)
        verb = " " not in text and (lower.endswith(("ed", "ing")) or lower in irregular_verbs())
        # Who names a product has stated what it is an instance of, as surely as by a synonym.
        sure = self._aliases.synonyms(text) | {each for each in stating if each != each.lower()}
        own.update(form for each in sure for form in variants(each, language))
        return Term(
            text,
            frozenset(form for form in own if form.stems),
            frozenset(form for each in stating for form in variants(each, language) if form.stems),
            frozenset(form for each in hinting for form in variants(each, language) if form.stems),
            verb=verb and language == ENGLISH,
            name=language == ENGLISH and not text[first:].islower() and not self._aliases.knows(text),
        )


def _without_generic(chunk: list[Term]) -> list[Term]:
    """Who names a CRM has named a "CRM system"."""
    named = len(chunk) > 1 and not chunk[-2].verb and fold(chunk[-1].text) in listed("generic")
    return chunk[:-1] if named else chunk


def _distributed(chunks: list[list[Term]]) -> list[list[Reading]]:
    """The readings of each chunk, with the words that it shares with its neighbours.

    "hired or trained cooks or waiters" has the chunks "hired", "trained cooks" and "waiters".
    """
    readings = []
    verbs: list[Term] = []
    for index, chunk in enumerate(chunks):
        later = next((other for other in chunks[index + 1 :] if len(other) > 1), None)
        lone = len(chunk) == 1
        if lone and chunk[0].verb and later and later[0].verb:
            after = chunks[chunks.index(later) + 1 :]
            objects = [later[1:], *(other for other in after if not other[0].verb)]
            readings.append([Reading((chunk[0], *each)) for each in objects])
            verbs = []
            continue
        if chunk[0].verb and not lone:
            verbs, own = chunk[:1], [Reading(tuple(chunk))]
        else:
            own = [Reading((*verbs, *chunk))]
        if lone and later and not later[0].verb:
            own = [Reading((*own[0].terms, later[-1])), Reading(own[0].terms, loose=not chunk[0].name)]
        readings.append(own)
    return readings
