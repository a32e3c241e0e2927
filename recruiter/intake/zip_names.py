"""The names in a ZIP. Windows writes them in the sender's code page, macOS in UTF-8; neither says so."""

import struct
import zlib
from collections.abc import Sequence
from contextlib import suppress
from zipfile import ZipInfo

import chardet

_UTF8_FLAG = 0x800
_UNICODE_PATH = 0x7075  # APPNOTE 4.6.9; WinRAR and WinZip add it beside the code page's name
_CODE_PAGES = ("cp850", "cp852", "cp857", "cp866", "cp932", "cp949", "gb18030", "big5")


def member_names(members: Sequence[ZipInfo]) -> list[str]:
    declared = [_declared(member) for member in members]
    # One machine wrote them all, and many short names tell more about it than one does.
    unknown = b"\n".join(_raw(each) for each, name in zip(members, declared, strict=True) if name is None)
    code_page = (
        chardet.detect(
            unknown, include_encodings=_CODE_PAGES, no_match_encoding=None, empty_input_encoding=None
        )["encoding"]
        or "cp850"
    )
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
