"""The words that resumes use, from one data file for each language and from CLDR.

Resumes mix languages, so all are active at once. `docs/languages.md` describes the files.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from babel import Locale

DATA = Path(__file__).parent / "data"
CJK = "\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff"
HANGUL = "\uac00-\ud7a3"
_PLAIN = str.maketrans("’ıł", "'il")  # Turkish and Polish letters that Unicode does not decompose
# Latin and Cyrillic accents. Kana's voicing marks change the word, and lie outside this range.
_ACCENTS = re.compile("[\u0300-\u036f]")


@lru_cache(maxsize=8192)
def fold(text: str) -> str:
    """The form in which words are compared: no case, no accents."""
    if text.isascii():
        return text.lower()
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", text.casefold().translate(_PLAIN)))
    return unicodedata.normalize("NFC", plain)


def squeeze(text: str) -> str:
    """Folded letters and digits alone, so that spacing and punctuation do not matter either."""
    return "".join(filter(str.isalnum, fold(text)))


def split_terms(text: str) -> list[str]:
    return [term for part in re.split(r"[,\n]", text) if (term := part.strip())]


def listed(name: str) -> list[str]:
    """The terms of a text file in the data folder."""
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return [term for line in lines if not line.startswith("#") for term in split_terms(line)]


@cache
def languages() -> dict[str, dict[str, Any]]:
    paths = sorted((DATA / "languages").glob("*.toml"))
    return {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in paths}


@cache
def terms(table: str, key: str) -> tuple[str, ...]:
    """One list, from every language."""
    lists = (language.get(table, {}).get(key, "") for language in languages().values())
    return tuple(dict.fromkeys(term for text in lists for term in split_terms(text)))


@cache
def _squeezed(table: str, keys: tuple[str, ...]) -> frozenset[str]:
    return frozenset(squeeze(term) for key in keys for term in terms(table, key)) - {""}


def is_term(text: str, table: str, *keys: str) -> bool:
    """Whether the whole text is a term of one of the lists."""
    return squeeze(text) in _squeezed(table, keys)


def any_of(words: Iterable[str]) -> str:
    """A regular expression for any of the words, longest first. Empty lists match nothing."""
    patterns = (re.escape(word).replace(r"\ ", r"\s*") for word in sorted(set(words), key=_longest_first))
    return "(?:" + ("|".join(patterns) or "(?!)") + ")"


def _longest_first(word: str) -> tuple[int, str]:
    return -len(word), word


@cache
def locales() -> tuple[Locale, ...]:
    return tuple(Locale.parse(code) for code in languages())


@cache
def months() -> dict[str, int]:
    """Month names and abbreviations, in lower case with and without accents."""
    names: dict[str, int] = {}
    for locale in locales():
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                names |= {name.lower().rstrip("."): n for n, name in locale.months[context][width].items()}
    for language in languages().values():
        names |= language.get("months", {})
    names = {name: number for name, number in names.items() if name.isalpha() and len(name) > 2}
    return names | {fold(name): number for name, number in names.items()}


@cache
def eras() -> dict[str, int]:
    """The Gregorian year in which each named era's first year falls."""
    return {
        name: year for language in languages().values() for name, year in language.get("eras", {}).items()
    }
