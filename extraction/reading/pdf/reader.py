"""Reads a PDF: pdfplumber gives the text, PDFium shows what of it can be seen."""

import logging
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from io import BytesIO

import pdfplumber
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from pdfminer.pdftypes import resolve1
from pdfplumber.page import Page as PlumberPage

from extraction.document import Document, Notice, Page, Rect
from extraction.reading.draft import DraftLine, DraftWord, assemble, check_characters, normalise
from extraction.reading.layout.order import PageWords, arrange
from extraction.reading.pdf.content import Content, forgetting_names
from extraction.reading.pdf.frame import Frame, rect_between
from extraction.reading.pdf.garbled import is_garbled
from extraction.reading.pdf.glyphs import UNMAPPED, glyphs_of, rect_of, text_turn
from extraction.reading.pdf.repairs import mark_paint, name_unmapped
from extraction.reading.pdf.streams import check_encrypted_streams, check_streams
from extraction.reading.pdf.visibility import PagePixels, sort_words
from extraction.reading.pdf.words import askew_lines, upright_words, without_doubles
from extraction.reading.pictures import scale_for
from extraction.refusal import NeedsOcr, Refusal

MAX_PAGES = 60
_FEW_WORDS = 25  # no more than a scanner app's stamp or a running header
_MANY_SHAPES = 400  # more than a form's borders: text turned into outlines

# pdfminer's warnings quote the file's content, and logs must hold no resume text.
logging.getLogger("pdfminer").setLevel(logging.CRITICAL)


@dataclass(slots=True)
class _PageText:
    sheet: PageWords
    askew: list[DraftLine] = field(default_factory=list)
    hidden: list[DraftWord] = field(default_factory=list)
    needs_ocr: bool = False
    skew: float = 0.0  # degrees by which a scan was turned to lay it out
    notices: list[Notice] = field(default_factory=list)


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            reason = "The PDF is protected by a password. Ask the applicant for a copy without one."
            raise Refusal("password", reason) from error
        reason = "The PDF is damaged or was cut off in transfer. Ask the applicant to send it again."
        raise Refusal("damaged", reason) from error
    if (count := len(pdf)) > MAX_PAGES:
        pdf.close()
        raise Refusal("too-many-pages", f"The PDF has {count} pages, and the limit is {MAX_PAGES}.")
    return pdf


def _links(page: PlumberPage, frame: Frame) -> Iterator[tuple[Rect, str]]:
    """Read directly, because `page.hyperlinks` gives up on the whole page at one odd annotation."""
    annotations = resolve1(page.page_obj.annots)
    for annotation in map(resolve1, annotations if isinstance(annotations, list) else []):
        try:
            x0, y0, x1, y1 = (float(resolve1(edge)) for edge in resolve1(annotation["Rect"]))
            target = resolve1(resolve1(annotation["A"])["URI"]).decode(errors="replace")
        except (KeyError, TypeError, ValueError, AttributeError):
            continue
        yield rect_between(frame.from_file(x0, y0), frame.from_file(x1, y1)), target


def _attach_links(words: list[DraftWord], links: Iterator[tuple[Rect, str]]) -> None:
    for area, target in links:
        for word in words:
            if word.rect:
                x, y = (word.rect.x0 + word.rect.x1) / 2, (word.rect.top + word.rect.bottom) / 2
                if area.x0 <= x <= area.x1 and area.top <= y <= area.bottom:
                    word.link = target


def _read_page(page: PlumberPage, content: Content, drawn: pdfium.PdfPage) -> _PageText:
    turn = text_turn(content.characters)
    frame = Frame(page.page_obj.mediabox, drawn.get_bbox(), page.page_obj.rotate, turn)
    glyphs = glyphs_of(content.characters, frame)
    name_unmapped(drawn, frame, glyphs)
    mark_paint(drawn, frame, glyphs)
    glyphs = without_doubles(glyphs)
    pixels = PagePixels(drawn, frame)

    drawings = [rect_of(edges, frame) for edges in content.shapes]
    pictures = [rect_of(edges, frame) for edges in content.pictures]
    visible, hidden, shapes = sort_words(list(upright_words(glyphs)), drawings, pixels)
    for order, word in enumerate(visible):
        word.order = order
    _attach_links(visible, _links(page, frame))

    number = page.page_number
    sheet = PageWords(Page(number, frame.width, frame.height, frame.turn), visible, shapes + pictures)
    text = _PageText(sheet, hidden=hidden)
    for line in askew_lines(glyphs):
        if all(map(pixels.shows, line)):
            text.askew.append(DraftLine(line, page=number, furniture=True))
        else:
            text.hidden += line
    pictured = (
        sum((x1 - x0) * (bottom - top) for x0, top, x1, bottom in pictures) > frame.width * frame.height / 3
    )
    may_hold_print = not visible or pictured or len(shapes) > _MANY_SHAPES
    missing = len(visible) < _FEW_WORDS and may_hold_print and pixels.drawn_share() > 0.0005
    text.needs_ocr = missing or is_garbled([word.text for word in visible])
    return text


def _recognise(text: _PageText, drawn: pdfium.PdfPage) -> _PageText:
    from extraction.reading.ocr.recognition import level, recognise

    scale = scale_for(drawn, 1650)
    found = recognise(drawn.render(scale=scale).to_pil(), scale)
    kept = text.sheet.words
    if len(found.words) <= len(kept) < _FEW_WORDS and not is_garbled([word.text for word in kept]):
        return text  # a photo with a caption
    page = replace(text.sheet.page, turn=found.turn, ocr=True)
    level(found.words, found.skew)
    sheet = PageWords(page, found.words, found.rules)
    return _PageText(sheet, hidden=text.hidden, skew=found.skew, notices=list(found.notices))


def _notices(texts: list[_PageText]) -> Iterator[Notice]:
    if recognised := [str(text.sheet.page.number) for text in texts if text.sheet.page.ocr]:
        pages = f"pages {', '.join(recognised)}" if recognised[1:] else f"page {recognised[0]}"
        yield Notice("ocr", f"The file has no usable text for {pages}, so OCR was used. Check the spelling.")
    yield from dict.fromkeys(notice for text in texts for notice in text.notices)
    hidden = normalise("".join(" " * (not word.joined) + word.text for text in texts for word in text.hidden))
    if sum(map(str.isalnum, hidden)) >= 4:
        message = "The file has text that cannot be seen on the page. It was left out."
        yield Notice("hidden-text", message, detail=" ".join(hidden.split()))
    words = (word.text for text in texts for word in text.sheet.words)
    if any(UNMAPPED in word and any(map(str.isalpha, word)) for word in words):
        yield Notice("damaged-text", "The file does not say what some of its characters are. They show as �.")


def read_pdf(data: bytes, *, ocr: bool = True) -> Document:
    check_streams(data)
    texts, characters = [], 0
    with forgetting_names(), closing(_open(data)) as drawing, pdfplumber.open(BytesIO(data)) as pdf:
        check_encrypted_streams(data, pdf.doc)
        for index, page in zip(range(len(drawing)), pdf.pages, strict=True):
            content = Content(page)  # first, since PDFium would load a page that is past the limits
            characters += len(content.characters)
            check_characters(characters)
            with closing(drawing[index]) as drawn:
                text = _read_page(page, content, drawn)
            if text.needs_ocr:
                if not ocr:
                    raise NeedsOcr
                with closing(drawing[index]) as drawn:
                    text = _recognise(text, drawn)
            texts.append(text)
    lines = arrange([text.sheet for text in texts]) + [line for text in texts for line in text.askew]
    for text in texts:
        if text.skew:
            from extraction.reading.ocr.recognition import level

            level(text.sheet.words, -text.skew)
    return assemble("pdf", lines, pages=[text.sheet.page for text in texts], notices=list(_notices(texts)))
