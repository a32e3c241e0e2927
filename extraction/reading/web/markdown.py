"""Read Markdown, as the web page that it stands for."""

import re

from markdown_it import MarkdownIt

from extraction.document import Document
from extraction.reading.draft import check_characters
from extraction.reading.flow.order import read_flow
from extraction.reading.txt import decode_typed
from extraction.reading.web.html import check_length, html_blocks

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n((?:.*\n){1,60}?)(?:---|\.\.\.)[ \t]*\n")
_YEAR_FIRST = re.compile(r"^([ \t>*+-]{0,20}\d{4})([.)])(?= )", re.MULTILINE)
# A Mac types one when Option is still held from "#", and then the mark before it is no mark.
_FIXED_SPACE = re.compile("[\xa0\u2007\u2009\u202f]")
_WIDE_SPACE = re.compile(r" {3,}|\t")


def read_markdown(data: bytes) -> Document:
    text, notices = decode_typed(data)
    # Resume generators keep the name and contacts in front matter, which would parse as a heading.
    text = _FRONT_MATTER.sub(r"\1\n", check_length(_FIXED_SPACE.sub(" ", text)))
    check_characters(len(text))  # before parsing, which takes hundreds of bytes for each mark
    text = _YEAR_FIRST.sub(r"\1\\\2", text)  # it would vanish as the number of a list item
    # People end lines where they want them to end, and indent for looks, not for code.
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("code")
    tokens = parser.parse(text)
    for token in tokens:
        for child in token.children or ():
            if child.type == "text":
                child.content = _WIDE_SPACE.sub("\u2003", child.content)  # HTML would collapse it
    page = "<style>code { display: inline-block }</style>" * ("` `" in text)  # chips
    page += parser.renderer.render(tokens, parser.options, {})
    return read_flow("markdown", html_blocks(page), notices)
