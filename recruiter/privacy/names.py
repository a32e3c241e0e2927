"""Recognises a person's name in what was written about others, such as a file's name."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from extraction.vocabulary import CJK

ERASED = "[erased]"

Name = tuple[str, ...]  # its words, in small letters

_BETWEEN = r"[\W_]{0,3}"
_INITIAL = r"(?: [^\W\d_]\.)?"
# Only a small letter continues a word, so that a name is found in "CVInesLind" and among Chinese characters.
_SMALL = "[a-zß-öø-ÿа-я]"
_ANOTHER_NAME = f"[ _-](?!(?i:cv|r[eé]sum[eé]|curr[ií]cul|lebenslauf))[A-ZÀ-ÖØ-ÞА-Я]{_SMALL}"
_UNSPACED = re.compile(f"[{CJK}]+")
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "ø": "oe", "å": "aa"})
_SUFFIX = re.compile(r"(?<=\w)([\s,]+\S+?)[\s,]+(?:jr|sr|ii|iii|iv|ph\.?d|m\.?d)\.?$", re.IGNORECASE)


@dataclass(frozen=True)
class Names:
    printed: frozenset[str]
    names: frozenset[Name]
    shortened: frozenset[Name]  # someone with two surnames mostly goes by the first

    @classmethod
    def of(cls, names: Iterable[str]) -> "Names":
        printed = frozenset(_SUFFIX.sub(r"\1", name.strip()) for name in names)
        full = frozenset(each for name in printed for each in _forms(name))
        shortened = frozenset(each for name in printed for each in _forms(_without_last_surname(name)))
        return cls(printed, full, shortened)

    @property
    def clues(self) -> set[str]:
        """Words for a quick database search: any text that a pattern matches has one, in some case."""
        return {word[0] if _UNSPACED.fullmatch(word) else word for word in self._words(0, -1)}

    @cached_property
    def whole(self) -> re.Pattern[str]:
        """Finds a whole name, in either order."""
        # For Mary Jane Watson, "Mary Jane Smith" is someone else.
        shortened = (f"(?i:{each})(?!{_ANOTHER_NAME})" for each in _whole(self.shortened))
        return _pattern([*(f"(?i:{each})" for each in _whole(self.names)), *shortened])

    @cached_property
    def parts(self) -> re.Pattern[str]:
        """Finds a first name or a surname by itself, which may as well be someone else's, or a plain word."""
        return _pattern(f"(?i:{each})" for each in self._words(0, -1))

    @cached_property
    def surnames(self) -> re.Pattern[str]:
        return _pattern(f"(?i:{each})" for each in self._words(-1))

    def _words(self, *places: int) -> list[str]:
        words = {name[place] for name in self.names | self.shortened for place in places}
        return sorted((word for word in words if len(word.encode()) > 1), key=lambda word: (-len(word), word))


def _pattern(choices: Iterable[str]) -> re.Pattern[str]:
    return re.compile(f"(?<!{_SMALL})(?:{'|'.join(choices) or '(?!)'})(?!{_SMALL})")


def _whole(names: Iterable[Name]) -> list[str]:
    """The full names, longest first. One word is a full name only in a script that has no spaces."""
    patterns = []
    for name in sorted(names, key=lambda name: (-len(name), name)):
        if len(name) > 1:
            first, *middle, last = name
            given = first + "".join(f"(?:{_BETWEEN}{each})?" for each in middle)
            patterns += [f"{given}{_INITIAL}{_BETWEEN}{last}", f"{last}{_BETWEEN}{given}"]
        elif len(name[0]) > 1 and _UNSPACED.fullmatch(name[0]):
            patterns.append(r"[\s_]?".join(name[0]))
    return patterns


def _without_last_surname(name: str) -> str:
    """The name without its last word, unless it would then end in an initial or as "Jan van der" does."""
    rest = name.split()[:-1]
    return " ".join(rest) if len(rest) > 1 and rest[-1][0].isupper() and len(rest[-1].strip(".")) > 1 else ""


def _forms(name: str) -> set[Name]:
    """The name with and without its initials."""
    lengths = (r"[^\W\d_]+", r"[^\W\d_]{2,}")
    forms = (tuple(re.findall(words, each)) for each in _spellings(name.lower()) for words in lengths)
    return {form for form in forms if any(len(word) > 1 or _UNSPACED.match(word) for word in form)}


def _spellings(name: str) -> set[str]:
    """File names often have Muller or Mueller for Müller."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name))
    return {name, name.translate(_SPELT_OUT), unicodedata.normalize("NFC", bare)}
