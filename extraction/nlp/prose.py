"""Tells sentences from names, by their length and their small letters."""

import re

from extraction.vocabulary import CJK

_CJK = re.compile(f"[{CJK}]")
_CJK_GRAMMAR = re.compile("を|にて|として|した|負責|负责|参与|,.*,")
_CHARACTERS_A_WORD = 4


def has_cjk(text: str) -> bool:
    return bool(_CJK.search(text))


def word_count(text: str) -> float:
    """Chinese and Japanese have no spaces, so their characters count as parts of a word."""
    return len(re.findall(r"\S*\w\S*", _CJK.sub(" ", text))) + len(_CJK.findall(text)) / _CHARACTERS_A_WORD


def is_prose(text: str) -> bool:
    """Judged by the longest stretch between separators, since a row of names can be long too."""
    if len(_CJK.findall(text)) > len(text) / 4:
        length = max(map(len, re.split(r"[\s|・/()]", text)))
        return "。" in text or length > 32 or (length > 8 and bool(_CJK_GRAMMAR.search(text)))
    words = max(re.split(r"\s[|•·–—-]\s|[,;()]", text), key=len).split()
    small = sum(word[0].islower() and len(word) > 3 for word in words)
    full_stop = text.endswith((".", "!", ";")) and len(text.split()[-1]) > len("Inc.")
    return (
        text.endswith("다.")
        or len(words) > 13
        or small >= 6
        or (full_stop and len(words) >= (3 if small else 7))
    )
