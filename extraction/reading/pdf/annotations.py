"""What a PDF lays over its pages: links, the values of form fields, and text that was typed on."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from io import BytesIO
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from pdfminer.pdftypes import resolve1
from pdfplumber.page import Page

from extraction.reading.pdf.frame import Edges
from extraction.refusal import Refusal

MAX_ANNOTATIONS = 2000  # on a page that has typed ones
_TYPED = ("Widget", "FreeText", "Stamp")


def _annotations(page: Page) -> list[dict[str, Any]]:
    """Read directly, because pdfplumber gives up on the whole page at one odd annotation."""
    listed = resolve1(page.page_obj.annots)
    found = map(resolve1, listed if isinstance(listed, list) else [])
    return [annotation for annotation in found if isinstance(annotation, dict)]


def links_of(page: Page) -> Iterator[tuple[Edges, str]]:
    for annotation in _annotations(page):
        try:
            x0, y0, x1, y1 = (float(resolve1(edge)) for edge in resolve1(annotation["Rect"]))
            target = resolve1(resolve1(annotation["A"])["URI"]).decode(errors="replace")
        except (KeyError, TypeError, ValueError, AttributeError):
            continue
        yield (x0, y0, x1, y1), target


def is_typed_on(page: Page) -> bool:
    annotations = _annotations(page)
    typed = any(getattr(resolve1(each.get("Subtype")), "name", "") in _TYPED for each in annotations)
    if typed and len(annotations) > MAX_ANNOTATIONS:
        reason = f"Page {page.page_number} has more than {MAX_ANNOTATIONS:,} fields and comments."
        raise Refusal("too-large", f"{reason} Print it to a new PDF and upload that.")
    return typed


def flattened(data: bytes, indexes: Sequence[int]) -> bytes:
    """A copy in which these pages draw their annotations themselves, which makes those ordinary text."""
    with closing(pdfium.PdfDocument(data)) as pdf:
        pdf.init_forms()  # which also draws the fields that were saved with a value alone
        for index in indexes:
            with closing(pdf[index]) as page:
                _hide_unseen(page)
                raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        pdf.save(copy := BytesIO())
    return copy.getvalue()


def _hide_unseen(page: pdfium.PdfPage) -> None:
    """Flattening would bring out an annotation that is printed but never displayed."""
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, number)
        if raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_NOVIEW:
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
        raw.FPDFPage_CloseAnnot(annotation)
