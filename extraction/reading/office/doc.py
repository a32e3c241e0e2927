"""Read the binary documents of Word 97 to 2003, by having LibreOffice convert them."""

from subprocess import TimeoutExpired

from extraction.document import Document
from extraction.reading.office.docx import read_docx
from extraction.reading.office.libreoffice import NotInstalled, convert
from extraction.refusal import Refusal

_SAVE_AS = "Save it from Word as DOCX or PDF and upload that"


def read_doc(data: bytes, *, ocr: bool = True) -> Document:
    try:
        converted = convert(data, "doc", "docx")
    except NotInstalled:
        reason = f"This is an old Word file (.doc), which needs LibreOffice on the server. {_SAVE_AS}"
        raise Refusal("no-converter", f"{reason}, or ask an admin to install LibreOffice.") from None
    except TimeoutExpired:
        raise Refusal("too-slow", f"Converting this Word file took too long. {_SAVE_AS}.") from None
    if converted is None:
        reason = "LibreOffice could not open this Word file. It may be damaged or have a password."
        raise Refusal("damaged", f"{reason} {_SAVE_AS}.")
    return read_docx(converted, "doc", ocr=ocr)
