"""Whole files inside a DOCX (`altChunk`), which Word merges in on opening. Job sites export resumes so."""

import email

from extraction.reading.encoding import decode
from extraction.reading.flow.blocks import Block
from extraction.reading.office.package import Package
from extraction.reading.office.rtf import rtf_blocks
from extraction.reading.sniff import sniff
from extraction.reading.txt import decode_typed, text_blocks
from extraction.refusal import Refusal

# Text formats, whose content alone may not show what they are.
_CONTENT_TYPES = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "message/rfc822": "email",
    "multipart/related": "email",
    "text/plain": "txt",
}


def inserted_format(package: Package, path: str, data: bytes) -> str:
    types = package.content_types
    declared = types.get(f"/{path}".lower()) or types.get(path.rpartition(".")[2].lower(), "")
    return _CONTENT_TYPES.get(declared) or sniff(data)


def inserted_blocks(format: str, data: bytes) -> list[Block]:
    from extraction.reading.web.html import html_blocks  # few documents need its libraries

    match format:
        case "html":
            return html_blocks(decode(data).text)
        case "email":  # a web archive
            parts = email.message_from_bytes(data).walk()
            pages = (
                part.get_payload(decode=True) for part in parts if part.get_content_type() == "text/html"
            )
            return html_blocks(decode(b"".join(page for page in pages if isinstance(page, bytes))).text)
        case "rtf":
            return rtf_blocks(data)
        case "txt" | "markdown" | "empty":
            return text_blocks(decode_typed(data).text)
    reason = "Part of the document is a file of a kind that only Word merges in."
    raise Refusal("unsupported", f"{reason} Open it in Word, save it again, and upload that.")
