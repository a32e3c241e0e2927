"""Whether a page's text layer can be trusted to say what the page shows."""

import re
import unicodedata

from extraction.reading.pdf.glyphs import ICON, UNMAPPED

_MAX_DAMAGE = 0.15
_MAX_UNPRONOUNCEABLE = 0.25


def _is_damage(character: str) -> bool:
    return character == UNMAPPED or unicodedata.category(character) in ("Co", "Cc", "Cn")


def is_garbled(words: list[str]) -> bool:
    # A lone odd glyph is an icon or a bullet.
    characters = "".join(word for word in words if len(word) > 1 and ICON not in word)
    if sum(map(_is_damage, characters)) > _MAX_DAMAGE * len(characters):
        return True
    # A wrong character map gives real characters, but few vowels or letters among them.
    long_words = [
        word for word in words if len(word) >= 5 and word.isascii() and not re.search(r"[@/]|\d\d", word)
    ]
    odd = [
        word
        for word in long_words
        if re.search(r"^[^aeiouy]*$|[^\Waeiouy]{6}|[a-z][\\^_`{|}~$%*<=>]+[a-z]", word, re.I)
    ]
    odd = [word for word in odd if len(set(word)) > 2]  # leaders and rules typed as text
    return len(long_words) >= 12 and len(odd) > _MAX_UNPRONOUNCEABLE * len(long_words)
