"""Recognises a person's name and email address in what was written about others, such as a file's name."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

ERASED = "[erased]"

_BETWEEN = r"[\W_]{0,3}"
# Only a small letter continues a word, so that a name is found in "CVInesLind" and among Chinese characters.
_SMALL = "[a-zß-öø-ÿа-я]"
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "ø": "oe", "å": "aa"})
_SUFFIXES = ("jr", "sr", "ii", "iii", "iv", "phd", "md")
_SHORTEST_SURNAME = 4  # bytes, so that two Chinese characters are enough and "Li" is not


@dataclass(frozen=True)
class Names:
    names: frozenset[tuple[str, ...]]  # each as its words, in small letters
    surnames: frozenset[str]
    addresses: frozenset[str]

    @classmethod
    def of(cls, names: Iterable[str], addresses: Iterable[str]) -> "Names":
        spellings = (each for name in names for each in _spellings(name.lower()))
        words = (tuple(re.findall(r"[^\W\d_]{2,}", each)) for each in spellings)
        full = {name[:-1] if name[2:] and name[-1] in _SUFFIXES else name for name in words if name}
        surnames = (name[-1] for name in full if len(name[-1].encode()) >= _SHORTEST_SURNAME)
        # Someone with two surnames mostly goes by the first.
        shortened = {name[:-1] for name in full if name[2:]}
        return cls(frozenset(full | shortened), frozenset(surnames), frozenset(filter(None, addresses)))

    @property
    def clues(self) -> set[str]:
        """Any text in which a pattern is found contains one of these, in some case."""
        return {name[-1] for name in self.names} | self.addresses

    def pattern(self, surnames: Iterable[str] = (), *, prose: bool = False) -> re.Pattern[str]:
        """Finds a whole name in either order, an address, or one of `surnames` by itself."""
        whole = [re.escape(each) for each in sorted(self.addresses)]
        for first, *middle, last in sorted((each for each in self.names if len(each) > 1), key=len)[::-1]:
            given = first + "".join(f"(?:{_BETWEEN}{each})?" for each in middle)
            whole += [f"{given}{_BETWEEN}{last}", f"{last}{_BETWEEN}{given}"]
        # In prose, "Cook" is a name and "cook" is not.
        alone = [f"{each[0].upper()}(?i:{each[1:]})" if prose else f"(?i:{each})" for each in surnames]
        either = "|".join([*(f"(?i:{each})" for each in whole), *alone]) or "(?!)"
        return re.compile(f"(?<!{_SMALL})(?:{either})(?!{_SMALL})")


def _spellings(name: str) -> set[str]:
    """File names often have Muller or Mueller for Müller."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name))
    return {name, name.translate(_SPELT_OUT), unicodedata.normalize("NFC", bare)}
