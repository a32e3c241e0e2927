"""Hand a file to the reader of its format, or refuse it with a reason."""

import gc
from collections.abc import Callable
from importlib import import_module

from extraction.document import Document
from extraction.reading.contents.notices import with_contents_noted
from extraction.reading.sniff import PICTURES, sniff
from extraction.refusal import NeedsOcr, Refusal

# Readers are imported on first use: a batch of PDFs should not wait for the others' libraries.
_READERS = {
    "pdf": ("pdf.reader", "read_pdf", "PDF"),
    "docx": ("office.docx", "read_docx", "Word document"),
    "doc": ("office.doc", "read_doc", "Word document"),
    "odt": ("office.odt", "read_odt", "OpenDocument file"),
    "rtf": ("office.rtf", "read_rtf", "RTF file"),
    "html": ("web.html", "read_html", "web page"),
    "markdown": ("web.markdown", "read_markdown", "Markdown file"),
    "txt": ("txt", "read_txt", "text file"),
    **dict.fromkeys(PICTURES, ("ocr.image", "read_image", "picture")),
}
READABLE = frozenset(_READERS)
_MAY_HOLD_SCANS = ("pdf", "docx", "doc", "odt", "rtf")

_ASK = "Ask for the resume as a PDF or a Word document."
_UNPACK = "Unpack it and upload the resumes inside."
_UNSUPPORTED = {
    "zip": f"This is a ZIP archive, not a resume. {_UNPACK}",
    "rar": f"This is a RAR archive. {_UNPACK}",
    "7z": f"This is a 7-Zip archive. {_UNPACK}",
    "gzip": f"This is a gzip archive. {_UNPACK}",
    "email": "This is a saved email or web archive. Open it, save the resume in it, and upload that.",
    "pages": "This is an Apple Pages document. Export it from Pages as a PDF and upload that.",
    "spreadsheet": "This is a spreadsheet. If it holds a resume, save it as a PDF and upload that.",
    "presentation": "This is a presentation. If it holds a resume, save it as a PDF and upload that.",
    "gif": "This is a GIF picture. Save it as a PNG and upload that.",
    "xml": f"This is an XML data file, not a document. {_ASK}",
    "unknown": f"This is not a kind of file that Verbatim reads. {_ASK}",
}


def read_document(data: bytes, *, ocr: bool = True) -> Document:
    """Raises `Refusal` for any file that cannot be read, and `NeedsOcr` where `ocr` is off and needed."""
    format = sniff(data)
    if format == "empty":
        raise Refusal("empty", "The file is empty. Ask for it to be sent again.")
    if format == "encrypted":
        raise Refusal("password", "The file is protected by a password. Ask for a copy without one.")
    if format in _UNSUPPORTED:
        raise Refusal("unsupported", _UNSUPPORTED[format])

    module, function, noun = _READERS[format]
    if format in PICTURES and not ocr:
        raise NeedsOcr
    read: Callable[..., Document] = getattr(import_module(f"extraction.reading.{module}"), function)
    try:
        document = read(data, ocr=ocr) if format in _MAY_HOLD_SCANS else read(data)
    except (Refusal, NeedsOcr, ImportError):  # a missing library is not the file's fault
        raise
    except RecursionError as error:
        raise Refusal("too-large", f"The {noun} is nested too deeply. Ask for another copy.") from error
    except MemoryError as error:
        raise Refusal("too-large", f"The {noun} needs too much memory. Ask for a smaller copy.") from error
    except Exception as error:  # parsers raise anything at all on damaged input
        reason = f"The {noun} is damaged or incomplete. Ask for it to be sent again."
        raise Refusal("damaged", reason) from error
    finally:
        # The parsers leave cycles that hold the whole file, and the collector counts objects, not bytes.
        gc.collect(1)

    if not any(character.isalnum() for character in document.text):
        notices = {notice.code: notice.message for notice in document.notices}
        if "ocr-unreadable" in notices:
            raise Refusal("no-text", notices["ocr-unreadable"])
        hidden = "hidden-text" in notices
        found = f"All the text in the {noun} is hidden." if hidden else f"No text was found in the {noun}."
        raise Refusal("no-text", f"{found} Open it to check, or ask for another copy.")
    return with_contents_noted(document)
