"""Decode text files, whose encoding is seldom stated."""

import re
from typing import NamedTuple

import chardet

from extraction.document import Notice


class Decoded(NamedTuple):
    text: str
    notices: tuple[Notice, ...] = ()


def decode(data: bytes) -> Decoded:
    """Line ends become "\\n". A web page's own declaration of its encoding is taken into account."""
    encoding = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)["encoding"] or "utf-8"
    text = re.sub(r"\r+\n|\r", "\n", data.decode(encoding, "replace")).lstrip("\ufeff").rstrip("\0\x1a")
    if "\ufffd" in text:
        message = "Some characters in the file are damaged, and show as �."
    elif not (data.isascii() or encoding.lower().startswith("utf")):
        message = f"The file is not in Unicode and was read as {encoding}. Check letters such as accents."
    else:
        return Decoded(text)
    return Decoded(text, (Notice("encoding", message),))
