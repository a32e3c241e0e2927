"""Refuses a PDF whose streams would expand without bound, before any parser expands them.

The streams are found in the raw bytes, because opening a PDF already expands some.
"""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from typing import NamedTuple

from pdfminer.ascii85 import ascii85decode, asciihexdecode
from pdfminer.lzw import LZWDecoder
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdftypes import PDFStream, resolve1
from pdfminer.psexceptions import PSException

from extraction.refusal import Refusal

MAX_EXPANDED = 100 * 2**20  # bytes of everything but pictures
MAX_PIXELS = 160_000_000  # of one picture: A4 at 1,200 dpi
MAX_PICTURE = 320 * 2**20  # bytes of one picture
MAX_PICTURES = 1024 * 2**20
_CHUNK = 2**20
_LONGEST_DICTIONARY = 20_000
_START = re.compile(rb"stream(?<!endstream)[ \t]*(?:\r\n|\n|\r)")
_NUMBER = re.compile(rb"(\d{1,10})\s+\d{1,5}\s*$")
_FILTER = re.compile(rb"/(Fl|LZW|A85|ASCII85|AHx|ASCIIHex|RL|RunLength)(?:ate)?(?:Decode)?\b")
_PICTURE = re.compile(rb"/Subtype\s*/Image\b")
_SIDE = re.compile(rb"/(Width|Height)\s+(\d{1,12})\b(?!\s+\d+\s+R)")


class _Stream(NamedTuple):
    number: int  # of its object
    dictionary: bytes
    data: bytes


def _streams(pdf: bytes) -> Iterator[_Stream]:
    end = 0
    while match := _START.search(pdf, end):
        opening = pdf.rfind(b"obj", max(end, match.start() - _LONGEST_DICTIONARY), match.start())
        dictionary = pdf[opening : match.start()] if opening >= 0 else b""
        if not dictionary.rstrip().endswith(b">>"):  # the word in a title or a comment
            end = match.end()
            continue
        end = found if (found := pdf.find(b"endstream", match.end())) >= 0 else len(pdf)
        number = _NUMBER.search(pdf, max(opening - 24, 0), opening)
        yield _Stream(int(number[1]) if number else 0, dictionary, pdf[match.end() : end])


def _inflated(data: bytes) -> Iterator[bytes]:
    inflater = zlib.decompressobj()
    for start in range(0, len(data), _CHUNK):
        rest = data[start : start + _CHUNK]
        while rest and not inflater.eof:
            yield inflater.decompress(rest, _CHUNK)
            rest = inflater.unconsumed_tail


def _run_lengths(data: bytes) -> Iterator[bytes]:
    file = BytesIO(data)
    while (length := file.read(1)) not in (b"", b"\x80"):
        yield file.read(length[0] + 1) if length[0] < 128 else file.read(1) * (257 - length[0])


def _decoded(name: bytes, data: bytes) -> Iterator[bytes]:
    # A damaged stream counts as far as it goes, since the parsers use that much of it.
    with suppress(zlib.error, ValueError, IndexError, TypeError):
        if name == b"Fl":
            yield from _inflated(data)
        elif name == b"LZW":
            yield from LZWDecoder(BytesIO(data)).run()
        elif name in (b"RL", b"RunLength"):
            yield from _run_lengths(data)
        else:
            yield ascii85decode(data) if name.endswith(b"85") else asciihexdecode(data)


def _expanded_size(filters: list[bytes], data: bytes, limit: int) -> int:
    """Counting stops once it is past the limit."""
    size = len(data)
    for index, name in enumerate(filters, 1):
        size, kept = 0, bytearray()
        for chunk in _decoded(name, data):
            if (size := size + len(chunk)) > limit:
                return size
            if index < len(filters):
                kept += chunk
        data = bytes(kept)
    return size


def _too_large(what: str) -> Refusal:
    return Refusal("too-large", f"{what}. Ask for a smaller copy.")


def _check(streams: Iterator[_Stream]) -> None:
    room, picture_room = MAX_EXPANDED, MAX_PICTURES
    for _, dictionary, data in streams:
        filters = _FILTER.findall(dictionary)
        if not _PICTURE.search(dictionary):
            if (room := room - _expanded_size(filters, data, room)) < 0:
                raise _too_large(f"The PDF expands to more than {MAX_EXPANDED // 2**20} MB")
            continue
        sides = dict(_SIDE.findall(dictionary))
        if int(sides.get(b"Width", 0)) * int(sides.get(b"Height", 0)) > MAX_PIXELS:
            raise _too_large(f"A picture in the PDF has more than {MAX_PIXELS // 10**6} megapixels")
        # The other filters run in Python, which is too slow for an ordinary scan.
        size = _expanded_size(filters, data, MAX_PICTURE) if set(filters) == {b"Fl"} else len(data)
        if size > MAX_PICTURE or (picture_room := picture_room - size) < 0:
            raise _too_large("The pictures in the PDF need too much memory")


def check_streams(pdf: bytes) -> None:
    _check(_streams(pdf))


def check_encrypted_streams(pdf: bytes, document: PDFDocument) -> None:
    """A PDF that opens with no password may still be encrypted, and then its raw bytes show nothing."""

    def deciphered() -> Iterator[_Stream]:
        for stream in _streams(pdf):
            with suppress(PSException, ValueError):
                found = resolve1(document.getobj(stream.number))
                if isinstance(found, PDFStream) and found.decipher and found.rawdata:
                    data = found.decipher(stream.number, found.genno or 0, found.rawdata, found.attrs)
                    yield stream._replace(data=data)

    if document.encryption:
        _check(deciphered())
