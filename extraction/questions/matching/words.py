"""Words as questions and passages are compared: without case, endings or the words that only join them."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

import snowballstemmer

from extraction.vocabulary import CJK, any_of, fold, split_terms

DATA = Path(__file__).parent.with_name("data")
_FILES = ("phrases.toml", "adverts.toml")
ENGLISH = "english"
_LETTER = rf"[^\W_{CJK}]"
# Chinese and Japanese have no spaces, so each pair of neighbouring characters stands for a word.
_WORD = re.compile(rf"({_LETTER}+(?:&[A-Z]\b|\+\+?(?!\w)|#)?|[,;:()|/.])|(?=([{CJK}]{{2}}))")
_DOTTED = re.compile(
    r"\b(?:[A-Z][a-z]?\.(?: (?=(?:Sc|Ed|Eng|Tech|Com|Phil|[A-Z]\.)))?){1,4}[A-Z][a-z]{0,3}\b\.?"
)
_TIGHTENED = re.compile(r"(?<=\w)['’](?=s\b)|(?<=\b[A-Z]) (?=& [A-Z]\b)|(?<=\b[A-Z] &) (?=[A-Z]\b)")
_BRITISH = [
    (re.compile(british), american)
    for british, american in (
        (r"(?<=\w{3})([iy])s(e[drs]?|ing|ations?)$", r"\1z\2"),
        (r"(?<=\w{3})our(?=s?$|al|ed)", "or"),
        (r"(?<=\w{3})ence(?=s?$|d)", "ense"),
        (r"tre(?=s?$)", "ter"),
        (r"^programme(?=s?$)", "program"),
        (r"^pae", "pe"),
    )
]


@cache
def _languages() -> dict[str, dict[str, str]]:
    general, adverts = (tomllib.loads((DATA / name).read_text(encoding="utf-8")) for name in _FILES)
    return {language: lists | adverts.get(language, {}) for language, lists in general.items()}


@cache
def phrases(key: str) -> tuple[str, ...]:
    """One list, from every language, without case or accents."""
    return tuple(fold(term) for lists in _languages().values() for term in split_terms(lists.get(key, "")))


@cache
def listed(key: str, language: str | None = None) -> frozenset[str]:
    if language is None:
        return frozenset(phrases(key))
    return frozenset(map(fold, split_terms(_languages()[language].get(key, ""))))


def either(key: str) -> str:
    """A regular expression for any phrase of a list, as whole words, in folded text."""
    return rf"(?:(?<!{_LETTER}){any_of(phrases(key))}(?!{_LETTER}))"


@cache
def phrase_pattern(*keys: str) -> re.Pattern[str]:
    return re.compile("|".join(map(either, keys)))


def has_phrase(text: str, *keys: str) -> bool:
    return phrase_pattern(*keys).search(fold(text)) is not None


def without(text: str, *keys: str) -> str:
    """The text, in its own case, less the phrases of the lists."""
    for key in keys:
        folded = fold(text)
        text = text if len(folded) == len(text) else folded
        for match in reversed(list(phrase_pattern(key).finditer(folded))):
            text = text[: match.start()] + text[match.end() :]
    return text


def tidied(text: str) -> str:
    """Writes "B. Sc." as "BSc", "driver's" as "drivers" and "P & L" as "P&L"."""
    if "." in text[:-1]:
        text = _DOTTED.sub(lambda match: re.sub(r"[. ]", "", match[0]), text)
    return _TIGHTENED.sub("", text) if "&" in text or "'" in text or "’" in text else text


def split_words(text: str) -> list[str]:
    """The words as written, and the marks that part clauses."""
    return [word or pair for word, pair in _WORD.findall(tidied(text))]


def telling(word: str) -> bool:
    """Whether a vector of the word alone says something. That of an abbreviation does not."""
    return word.isalpha() and (len(word) > 3 or not word.isascii()) and fold(word) not in listed("joining")


def language_of(words: list[str]) -> str:
    """The language with most of its commonest words among these; English where nothing tells."""
    lower = [fold(word) for word in words]
    counts = {name: sum(map(listed("joining", name).__contains__, lower)) for name in _languages()}
    return max(counts, key=lambda name: (counts[name], name == ENGLISH))


@lru_cache(maxsize=100_000)
def stem(word: str, language: str = ENGLISH) -> str:
    """Empty for a word that only joins others. Capitals make an abbreviation of one: "IT", "OR"."""
    lower = fold(word)
    if lower in listed("joining", language):
        return word if word.isupper() and len(word) == 2 and lower not in listed("conjunctions") else ""
    if language == ENGLISH:
        lower = irregular_verbs().get(lower, lower)
        for british, american in _BRITISH:
            lower = british.sub(american, lower)
        # The stemmer cuts "-ize" as an ending, and would part "supervise" from "supervision".
        lower = lower.replace("viz", "vis")
    # A stemmer keeps state, so threads cannot share one.
    return str(snowballstemmer.stemmer(language).stemWord(lower))


def stems(text: str, language: str = ENGLISH) -> tuple[str, ...]:
    return tuple(root for word in split_words(text) if word[0].isalnum() and (root := stem(word, language)))


@cache
def irregular_verbs() -> dict[str, str]:
    return dict(pair.split() for pair in phrases("irregular"))
