"""Recognises a person's name and email address in what was written about others, such as a file's name."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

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
_SHORTEST_SURNAME = 4  # bytes, so that two Chinese characters are enough and "Li" is not


@dataclass(frozen=True)
class Names:
    names: frozenset[Name]
    shortened: frozenset[Name]  # someone with two surnames mostly goes by the first
    surnames: frozenset[str]
    addresses: frozenset[str]

    @classmethod
    def of(cls, names: Iterable[str], addresses: Iterable[str]) -> "Names":
        printed = [_SUFFIX.sub(r"\1", name.strip()) for name in names]
        full = frozenset(each for name in printed for each in _forms(name))
        shortened = frozenset(each for name in printed for each in _forms(_without_last_surname(name)))
        surnames = (name[-1] for name in full if len(name[-1].encode()) >= _SHORTEST_SURNAME)
        return cls(full, shortened, frozenset(surnames), frozenset(filter(None, addresses)))

    @property
    def clues(self) -> set[str]:
        """Words for a quick database search: any text that a pattern matches has one, in some case."""
        words = {max(name[0], name[-1], key=len) for name in self.names | self.shortened} | self.surnames
        return {word[0] if _UNSPACED.fullmatch(word) else word for word in words} | self.addresses

    def pattern(self, surnames: Iterable[str] = (), *, prose: bool = False) -> re.Pattern[str]:
        """Finds a whole name in either order, an address, or one of `surnames` by itself."""
        found = [f"(?i:{each})" for each in (*map(re.escape, sorted(self.addresses)), *_whole(self.names))]
        # For Mary Jane Watson, "Mary Jane Smith" is someone else.
        found += [f"(?i:{each})(?!{_ANOTHER_NAME})" for each in _whole(self.shortened)]
        # In prose, "Cook" is a name and "cook" is not.
        found += [f"{each[0].upper()}(?i:{each[1:]})" if prose else f"(?i:{each})" for each in surnames]
        return re.compile(f"(?<!{_SMALL})(?:{'|'.join(found) or '(?!)'})(?!{_SMALL})")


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
