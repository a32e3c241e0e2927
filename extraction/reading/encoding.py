"""Decode text files, whose encoding is seldom stated."""

import re
from contextlib import suppress
from typing import NamedTuple

from charset_normalizer import from_bytes

from extraction.document import Notice
from extraction.reading.sniff import wide_encoding

# In order of likelihood. A few accents in an English text give a statistical detector too little to
# go on, so these are told apart by whether the result could be spelled in one language.
_LATIN = ("cp1252", "cp1250", "cp1254", "mac_roman", "cp850", "cp437")
_ALPHABETS = (
    "äöüßéàè", "àâçéèêëîïôœùûü", "áéíñóúü", "àèéìòù", "áàâãçéêíóôõú", "åäæöøé", "ąćęłńóśźż",
    "áäčďéěíľňóôřšťúůýž", "čćđšž", "áéíóöőúüű", "ăâîşţ", "âçğıöşüi̇",
)  # fmt: skip
_MARKS = "–—‘’“”„«»•·…€£°®™©ºª¿¡\xa0\xad─═"
_OTHER = [
    "cp1251", "koi8_r", "cp866", "cp932", "euc_jp", "gb18030", "cp950", "cp949", "cp1253", "cp1255", "cp1256",
]  # fmt: skip


class Decoded(NamedTuple):
    text: str
    notices: tuple[Notice, ...] = ()


def decode(data: bytes, declared: str | None = None) -> Decoded:
    """Line ends become "\\n". A `declared` encoding counts unless the bytes are plainly Unicode."""
    text, guess = _decode(data, declared)
    with suppress(UnicodeError):  # UTF-8 that was once opened as Windows text and saved again
        text = text.encode("cp1252").decode()
    text = re.sub(r"\r+\n|\r", "\n", text).lstrip("\ufeff").rstrip("\0\x1a")
    if "\ufffd" in text:
        message = "Some characters in the file are damaged, and show as �."
    elif guess:
        message = (
            f"The file doesn't state its encoding and was read as {guess}. Check letters such as accents."
        )
    else:
        return Decoded(text)
    return Decoded(text, (Notice("encoding", message),))


def _decode(data: bytes, declared: str | None) -> tuple[str, str | None]:
    if wide := wide_encoding(data):
        return data.decode(wide, errors="replace"), None
    if data.isascii() and b"\x1b$B" in data:
        return data.decode("iso2022_jp_ext", errors="replace"), None
    text = data.decode(errors="surrogateescape")
    valid = data.decode(errors="ignore")
    stray, accented = len(text) - len(valid), len(valid) - len(valid.encode("ascii", "ignore"))
    if stray * 2 <= accented:
        # UTF-8, at most with something pasted in from a Windows program.
        return re.sub(
            "[\udc80-\udcff]", lambda m: bytes([ord(m[0]) & 0xFF]).decode("cp1252", "replace"), text
        ), None
    if declared:
        with suppress(UnicodeError, LookupError):
            return data.decode(declared), None
    encoding = _guess(data)
    return data.decode(encoding, errors="replace"), encoding


def _guess(data: bytes) -> str:
    head = data[:100_000]
    latin = min(_LATIN, key=lambda encoding: _oddities(head.decode(encoding, errors="replace")))
    high = len(re.findall(rb"[\x80-\xff]", head))
    in_words = sum(len(run) for run in re.findall(rb"[\x80-\xff]{4,}", head) if len(set(run)) > 2)
    if in_words < high / 5:
        return latin
    # The detector takes short Japanese texts for Korean, but kana give them away.
    for encoding in ("cp932", "euc_jp"):
        with suppress(UnicodeError):
            if len(re.findall("[ぁ-ヶ]", data.decode(encoding))) > high / 40:
                return encoding
    best = from_bytes(data, cp_isolation=_OTHER, threshold=0.5).best()
    return best.encoding if best else latin


def _oddities(text: str) -> float:
    rare = [character for character in text if not character.isascii() and character not in _MARKS]
    foreign = min(sum(character.lower() not in alphabet for character in rare) for alphabet in _ALPHABETS)
    symbols = sum(not character.isalpha() for character in rare)
    capitals = len(re.findall(r"[a-z][À-ÖØ-ÞŠŽŒŸ]", text))
    misplaced = len(re.findall(r"[a-z][‘“”„«»•·…€£°®™©¿¡][a-z]", text))
    alone = sum(letter not in "àèéåøÀÈÉ" for letter in re.findall(r"(?<!\S)[^\W\0-\x7f](?!\S)", text))
    return foreign / 2 + symbols + capitals + misplaced + alone
