"""Makes a file for each person out of one that holds several people's resumes."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from io import BytesIO

from extraction.document import Document, Line
from extraction.reading.contents.people import resumes_in


def split(data: bytes, document: Document) -> Iterator[bytes]:
    """A PDF gives PDFs. Any other format gives plain text."""
    for lines in resumes_in(document):
        yield _pages(data, lines) if document.format == "pdf" else _text(document, lines)


def _pages(data: bytes, lines: Sequence[Line]) -> bytes:
    import pypdfium2 as pdfium

    with closing(pdfium.PdfDocument(data)) as whole, closing(pdfium.PdfDocument.new()) as part:
        part.import_pages(whole, sorted({line.page - 1 for line in lines if line.page}))
        part.save(output := BytesIO())
    return output.getvalue()


def _text(document: Document, lines: Sequence[Line]) -> bytes:
    def lead(line: Line) -> str:
        start = "\t" if line.beside else " " if line.wrapped else "\n\n" if line.gap or line.ruled else "\n"
        return start + "• " * line.bullet

    return "".join(lead(line) + document.quote(line.span) for line in lines).lstrip().encode()
