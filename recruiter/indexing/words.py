"""Text to the words that are compared. Resumes and queries both pass through here.

Postgres's own parser makes one word of C, C++ and C#, and none of a Japanese sentence.
After a change here, `manage.py reindex` brings the stored words up to date.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from snowballstemmer.russian_stemmer import RussianStemmer

from extraction.document import Span
from extraction.vocabulary import CJK, fold

LONGEST_WORD = 60
_UNSPACED = f"\u0e00-\u0e7f{CJK}"
_LETTER = rf"[^\W_{_UNSPACED}\uff66-\uff9f]"
_WORD = re.compile(
    rf"""
      objective-c(?!{_LETTER})
    | (?:asp|ado|vb)(?=\.net(?!{_LETTER}))
    | (?:[a-z]|ph|ll|ed)(?:\.[a-z](?=\.[a-z]))*\.(?!net|js)[a-z]{{1,4}}(?!{_LETTER})  # B.Sc, Ph.D, M.B.A
    | [a-z]&[a-z](?!{_LETTER})                                                       # R&D is not R
    | [a-zс](?:\+\+|\#|\+(?![\w+]))                                                  # C++, C#, A+
    | (?:{_LETTER}[\u0300-\u036f]*)+
    | (?:(?<!{_LETTER})|(?<=asp)|(?<=ado)|(?<=vb))\.net(?!{_LETTER})                 # but not example.net
    | \.js(?!{_LETTER})
    | [{_UNSPACED}][\u3099\u309a]? | [\uff66-\uff9d][\uff9e\uff9f]?  # no spaces: a word a character
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SHORT = re.compile(rf"(?<!{_LETTER}|[&.])(?<![Oo]bjective-)[A-Z][A-Za-z]?")
# What follows a short word that is no name: "C-level", "R. Smith", "Go to market".
_NOT_ALONE = re.compile(r"-[A-Za-z]|\. ?[A-Z][a-z.]| (?:to|the|live|ahead)\b|['’]")
_RUSSIAN = re.compile("[а-яё]+")
_LOOK_ALIKES = {"с++": "c++", "с#": "c#", "1с": "1c"}  # typed with a Cyrillic letter
_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def words_of(text: str) -> tuple[str, ...]:
    return tuple(map(_plain, _WORD.findall(text)))


def matches_of(text: str) -> Iterator[re.Match[str]]:
    """Where each of `words_of(text)` stands."""
    return _WORD.finditer(text)


def is_short(word: str) -> bool:
    return len(word) <= 2 and word.isascii() and word.isalpha()


def short_names(text: str) -> Iterator[tuple[str, Span]]:
    """Short words that are written like the name of a thing, as C, R and Go are."""
    for match in _SHORT.finditer(text):
        # The whole word may be longer, as C++ and R&D are.
        word = _WORD.match(text, match.start())
        if word and word[0] == match[0] and not _NOT_ALONE.match(text, match.end()):
            yield match[0].lower(), Span(*match.span())


@lru_cache(maxsize=50_000)
def _plain(printed: str) -> str:
    word = unicodedata.normalize("NFKC", printed[:LONGEST_WORD]).casefold()
    if _RUSSIAN.fullmatch(word):
        # Russian inflects names too: "в Москве" has to be found by "Москва".
        word = RussianStemmer().stemWord(word.replace("ё", "е"))
    word = word[:1] + word[1:].replace(".", "")
    # NFKC turns a few signs into several words, and a space separates the stored ones.
    return _LOOK_ALIKES.get(word) or fold(word).translate(_STROKES).replace(" ", "_")
