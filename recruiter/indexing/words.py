"""Text to the words that are compared. Resumes and queries both pass through here.

Postgres's own parser makes one word of C, C++ and C#, and none of a Japanese sentence.
After a change here, `manage.py reindex` brings the stored words up to date.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache

from snowballstemmer.russian_stemmer import RussianStemmer

from extraction.document import Span
from extraction.vocabulary import CJK, fold

LONGEST_WORD = 60
Placed = tuple[str, Span]
_UNSPACED = f"\u0e00-\u0e7f{CJK}"
_LETTER = rf"[^\W_{_UNSPACED}\uff66-\uff9f]"
_WORD = re.compile(
    rf"""
      objective[ ]?[- ][ ]?c(?!{_LETTER})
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
# Letters that only tell one kind from another, states, and Microsoft: "Class C", "Boston, MA", "MS Access".
_NO_NAME = re.compile(
    r"(?i:\b(?:class|category|cat|grade|level|series|type|part|section"
    r"|schedule|vitamin|hepatitis)[ .-]+)[A-Z]\b"
    r"|[a-z], (?:MA|MS|MD)\b(?!,? ?(?:in|of|[A-Z][a-z]+)\b)"
    r"|\bMS(?=[ -](?i:office|word|excel|access|outlook|powerpoint|project"
    r"|teams|visio|windows|sql|dos|dynamics)\b)"
)
_CAPITALS = re.compile(r"\b[A-Z]{3,12}\b")
# One word or two: a word broken at a line's end, O'Neill and driver's, M. Sc.
_JOINED = re.compile(
    rf"(?<!{_LETTER})(?:{_LETTER}{{1,40}}(?:[-‐\u00ad]\n(?=[a-zß-ÿа-я])|\u00ad|['’])){{1,3}}{_LETTER}+"
    r"|\b(?:[BM]|Ph|LL|Ed)\. (?:Sc|Ed|Eng|Tech|Com|Phil|[A-Z](?:\. ?[A-Z])?)\b"
)
_INITIAL = re.compile(r"\b([A-Z])\.([A-Z][a-z]{1,3})\b")  # J.Wang is read like B.Tech
_CONTEXT = 3  # words on each side, so that a phrase is found across such a word
_RUSSIAN = re.compile("[а-яё]+")
_LOOK_ALIKES = {"с++": "c++", "с#": "c#", "1с": "1c"}  # typed with a Cyrillic letter
_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def words_of(text: str) -> tuple[str, ...]:
    return tuple(map(_plain, _WORD.findall(text)))


def matches_of(text: str) -> Iterator[re.Match[str]]:
    """Where each of `words_of(text)` stands."""
    return _WORD.finditer(text)


def spellings_of(text: str) -> list[tuple[str, ...]]:
    """The words of a name or a phrase, and the same with its two-way words taken the other way."""
    words = [(_plain(match[0]), Span(*match.span())) for match in _WORD.finditer(text)]
    for others in reversed(list(_other_ways(text))):
        first, last = _replaced(words, others)
        words[first:last] = others
    return list(dict.fromkeys([words_of(text), tuple(word for word, _ in words)]))


def other_readings(text: str) -> Iterator[list[Placed]]:
    """Each word that can be taken two ways, taken the way that `words_of` does not, among its neighbours."""
    if ways := list(_other_ways(text)):
        words = [(_plain(match[0]), Span(*match.span())) for match in _WORD.finditer(text)]
        for others in ways:
            first, last = _replaced(words, others)
            yield [*words[max(first - _CONTEXT, 0) : first], *others, *words[last : last + _CONTEXT]]


def _other_ways(text: str) -> list[list[Placed]]:
    joined = [
        [(_plain(re.sub(r"\W", "", match[0])), Span(*match.span()))] for match in _JOINED.finditer(text)
    ]
    parted = [
        [(_plain(match[part]), Span(*match.span(part))) for part in (1, 2)]
        for match in _INITIAL.finditer(text)
    ]
    return sorted(joined + parted, key=lambda words: words[0][1])


def _replaced(words: list[Placed], others: list[Placed]) -> tuple[int, int]:
    first = bisect_right(words, others[0][1].start, key=lambda word: word[1].end)
    return first, bisect_left(words, others[-1][1].end, key=lambda word: word[1].start)


def is_short(word: str) -> bool:
    return len(word) <= 2 and word.isascii() and word.isalpha()


def short_names(text: str) -> Iterator[tuple[str, Span]]:
    """Words that are written like the name of a thing: R, Go, and EXCEL in a sentence."""
    no_names = {match.end() for match in _NO_NAME.finditer(text)}
    for match in _SHORT.finditer(text):
        # The whole word may be longer, as C++ and R&D are.
        word = _WORD.match(text, match.start())
        if (
            word
            and word[0] == match[0]
            and not _NOT_ALONE.match(text, match.end())
            and match.end() not in no_names
        ):
            yield match[0].lower(), Span(*match.span())
    for line in re.finditer(r".+", text):
        if not line[0].isupper():
            yield from (
                (each[0].lower(), Span(*each.span())) for each in _CAPITALS.finditer(text, *line.span())
            )


@lru_cache(maxsize=50_000)
def _plain(printed: str) -> str:
    word = unicodedata.normalize("NFKC", printed[:LONGEST_WORD]).casefold()
    if _RUSSIAN.fullmatch(word):
        # Russian inflects names too: "в Москве" has to be found by "Москва".
        word = RussianStemmer().stemWord(word.replace("ё", "е"))
    word = re.sub(r"^objective\W+c$", "objective-c", word)
    word = word[:1] + word[1:].replace(".", "")
    # NFKC turns a few signs into several words, and a space separates the stored ones.
    return _LOOK_ALIKES.get(word) or fold(word).translate(_STROKES).replace(" ", "_")
