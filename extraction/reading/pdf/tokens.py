"""The operands and operators of a PDF's content stream.

pdfminer's tokenizer takes half the time of reading a resume. One pattern reads the common tokens many times
quicker, and hands each of the others to pdfminer.
"""

import re
from collections.abc import Iterator
from typing import Any

from pdfminer.pdfinterp import PDFContentParser
from pdfminer.pdftypes import PDFStream
from pdfminer.psexceptions import PSEOF
from pdfminer.psparser import LIT, PSKeyword

_NUMBER = rb"[-+]?(?:\d++\.?\d*+|\.\d++)"
_REGULAR = rb"[^#/%\[\]()<>{}\s]"
_TOKEN = re.compile(
    rb"[\s\0]*+(?:"
    rb"(?P<numbers>" + _NUMBER + rb"(?:\s++" + _NUMBER + rb"){0,7})"
    rb"|(?P<operator>(?!BI|ID|true|false)[A-Za-z]" + _REGULAR + rb"*+|['\"])"
    rb"|\((?P<string>[^()\\]*+)\)"
    rb"|<(?P<hex>(?:[0-9a-fA-F]{2})++)>(?!>)"
    rb"|/(?P<name>(?:(?=[!-~])" + _REGULAR + rb")++)(?![#\x00-\x08\x0e-\x1f\x7f-\xff])"
    rb"|(?P<open>\[)|(?P<close>\])"
    rb"|(?P<nothing>%[^\r\n]*+|>(?!>)|\Z)"
    rb"|(?P<other>.))",
    re.DOTALL,
)


def operators(content: bytes, operands: list[Any]) -> Iterator[bytes]:
    """Each operator, once the operands before it have been appended to `operands`."""
    parser = PDFContentParser([PDFStream({}, content)])
    outer: list[list[Any]] = []  # around the array that is open
    position = 0
    while position < len(content):
        for match in _TOKEN.finditer(content, position):
            kind = match.lastgroup or ""
            if kind == "numbers":
                operands += map(float, match[kind].split())
            elif kind == "operator":
                if not outer:
                    yield match[kind]
            elif kind == "hex":
                operands.append(bytes.fromhex(match[kind].decode()))
            elif kind == "string":
                operands.append(match[kind])
            elif kind == "name":
                operands.append(LIT(match[kind].decode()))
            elif kind == "open":
                outer.append(operands)
                operands = []
            elif kind == "close" and outer:
                outer[-1].append(operands)
                operands = outer.pop()
            elif kind == "other":
                break
        else:
            return
        try:
            parser.seek(match.start("other"))
            # An inline picture comes with the operator that ends it.
            objects = [parser.nextobject(), *parser.results]
        except PSEOF:
            return
        for _, item in objects:
            if not isinstance(item, PSKeyword):
                operands.append(item)
            elif not outer:
                yield item.name
        position = len(content) if parser.eof else parser.bufpos + parser.charpos
