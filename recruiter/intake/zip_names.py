"""The names in a ZIP. Windows writes them in the sender's code page, macOS in UTF-8; neither says so."""

import re
import struct
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from zipfile import ZipInfo

_UTF8_FLAG = 0x800
_UNICODE_PATH = 0x7075  # APPNOTE 4.6.9; WinRAR and WinZip add it beside the code page's name
_WORD = re.compile(r"[A-Za-z]*[^\0-\x7f][A-Za-z\x80-\U0010ffff]*")


def member_names(members: Sequence[ZipInfo]) -> list[str]:
    declared = [_declared(member) for member in members]
    # One machine wrote them all, and many short names tell more about it than one does.
    code_page = _code_page([_raw(each) for each, name in zip(members, declared, strict=True) if name is None])
    return [
        (name or _raw(member).decode(code_page, "replace")).replace("\\", "/")
        for member, name in zip(members, declared, strict=True)
    ]


def _raw(member: ZipInfo) -> bytes:
    return member.orig_filename.encode("cp437")  # undoes Python's assumption


def _declared(member: ZipInfo) -> str | None:
    if member.flag_bits & _UTF8_FLAG:
        return member.filename
    extra = member.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == _UNICODE_PATH and field[:5] == struct.pack("<BL", 1, zlib.crc32(_raw(member))):
            return field[5:].decode(errors="replace")
    with suppress(UnicodeError):
        return _raw(member).decode()
    return None


def _code_page(names: list[bytes]) -> str:
    """The one in which most words look like its language. General detectors need more text than a name."""

    def likeness(code_page: str) -> float:
        words = _WORD.findall(b"\n".join(names).decode(code_page, "replace"))
        return sum(map(_LOOKS_RIGHT[code_page], words)) / len(words) if words else 0

    return max(_LOOKS_RIGHT, key=likeness)


def _latin(accented: str) -> Callable[[str], bool]:
    """Accented letters stand among plain ones, never in long runs."""
    pattern = re.compile(f"(?=.*[a-z]|.$)(?!.*[^a-z]{{4}})[a-z{accented}]+", re.IGNORECASE)

    def looks_right(word: str) -> bool:
        stray_capital = any(each.isupper() and not each.isascii() for each in word[1:]) and not word.isupper()
        return bool(pattern.fullmatch(word)) and not stray_capital

    return looks_right


def _common_in(encoding: str, *ranges: tuple[int, int]) -> Callable[[str], bool]:
    def looks_right(word: str) -> bool:
        codes = (int.from_bytes(each.encode(encoding, "replace")) for each in word if not each.isascii())
        return all(any(first <= code <= last for first, last in ranges) for code in codes)

    return looks_right


# A tie goes to the first.
_LOOKS_RIGHT: dict[str, Callable[[str], bool]] = {
    "cp850": _latin("àáâãäåæçèéêëíîïñóôõöøùúûüß"),
    "cp852": _latin("áąăâäćčďéęěíîĺľłńňóôöőŕřśšşťţúůüűýźżž"),
    # Punctuation, kana and JIS X 0208's first level; then punctuation and GB 2312's first level.
    "cp932": _common_in("cp932", (0x8140, 0x817C), (0x824F, 0x8396), (0x889F, 0x9872)),
    "gbk": _common_in("gbk", (0xA1A1, 0xA3FE), (0xB0A1, 0xD7F9)),
    "cp866": lambda word: bool(re.fullmatch("[а-яё№]+", word, re.IGNORECASE)),
}
