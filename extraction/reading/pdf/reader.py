"""Reads a PDF: pdfplumber gives the text, PDFium shows what of it can be seen."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from io import BytesIO

import pdfplumber
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from pdfplumber.page import Page as PlumberPage

from extraction.document import Document, Notice, Page, Rect
from extraction.reading.draft import (
    MAX_PAGES,
    DraftLine,
    DraftWord,
    as_stamp,
    assemble,
    check_characters,
    normalise,
)
from extraction.reading.layout.order import PageWords, arrange
from extraction.reading.ocr.print import FEWEST_WORDS, is_stamp
from extraction.reading.pdf.annotations import flattened, is_typed_on, links_of
from extraction.reading.pdf.content import Content, forgetting_names
from extraction.reading.pdf.direction import as_displayed, in_logical_order
from extraction.reading.pdf.frame import Frame, rect_between
from extraction.reading.pdf.garbled import is_garbled
from extraction.reading.pdf.glyphs import UNMAPPED, glyphs_of, rect_of, text_turn
from extraction.reading.pdf.repairs import mark_paint, name_unmapped
from extraction.reading.pdf.streams import check_encrypted_streams, check_streams
from extraction.reading.pdf.visibility import PagePixels, sort_words
from extraction.reading.pdf.words import askew_lines, upright_words, without_doubles
from extraction.reading.pictures import scale_for
from extraction.refusal import NeedsOcr, Refusal

_FEW_WORDS = 25  # no more than a scanner app's stamp or a running header
_MANY_SHAPES = 400  # more than a form's borders: text turned into outlines

# pdfminer's warnings quote the file's content, and logs must hold no resume text.
logging.getLogger("pdfminer").setLevel(logging.CRITICAL)


@dataclass(slots=True)
class _PageText:
    sheet: PageWords
    apart: list[DraftLine] = field(default_factory=list)  # text at an angle, or stamped on a scan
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


def _is_within(word: DraftWord, area: Rect | None) -> bool:
    if word.rect is None or area is None:
        return False
    x, y = (word.rect.x0 + word.rect.x1) / 2, (word.rect.top + word.rect.bottom) / 2
    return area.x0 <= x <= area.x1 and area.top <= y <= area.bottom


def _attach_links(words: list[DraftWord], page: PlumberPage, frame: Frame) -> None:
    for (x0, y0, x1, y1), target in links_of(page):
        area = rect_between(frame.from_file(x0, y0), frame.from_file(x1, y1))
        for word in words:
            if _is_within(word, area):
                word.link = target


def _read_page(page: PlumberPage, content: Content, drawn: pdfium.PdfPage) -> _PageText:
    turn = text_turn(content.characters)
    frame = Frame(page.page_obj.mediabox, drawn.get_bbox(), page.page_obj.rotate, turn)
    glyphs = glyphs_of(content.characters, frame)
    name_unmapped(drawn, frame, glyphs)
    mark_paint(drawn, frame, glyphs)
    glyphs = as_displayed(without_doubles(glyphs))
    pixels = PagePixels(drawn, frame)

    drawings = [rect_of(edges, frame) for edges in content.shapes]
    pictures = [rect_of(edges, frame) for edges in content.pictures]
    visible, hidden, shapes = sort_words(list(upright_words(glyphs)), drawings, pixels)
    for order, word in enumerate(visible):
        word.order = order
    _attach_links(visible, page, frame)

    number = page.page_number
    sheet = PageWords(Page(number, frame.width, frame.height, frame.turn), visible, shapes + pictures)
    text = _PageText(sheet, hidden=hidden)
    for line in askew_lines(glyphs):
        if all(map(pixels.shows, line)):
            text.apart.append(DraftLine(line, page=number, furniture=True))
        else:
            text.hidden += line
    pictured = (
        sum((x1 - x0) * (bottom - top) for x0, top, x1, bottom in pictures) / frame.width / frame.height
    )
    outlined = len(shapes) > _MANY_SHAPES
    if len(visible) < _FEW_WORDS and (not visible or pictured > 1 / 3 or outlined):
        missing = pixels.drawn_share() > 0.0005
    else:
        missing = (pictured > 1 / 8 or outlined) and pixels.has_print_beside(visible)
    text.needs_ocr = missing or is_garbled([word.text for word in visible])
    return text


def _recognise(text: _PageText, drawn: pdfium.PdfPage) -> _PageText:
    """OCR's words, with the file's own in their place wherever it has sound ones."""
    from extraction.reading.ocr.recognition import level, recognise

    scale = scale_for(drawn, 1650)
    found = recognise(drawn.render(scale=scale).to_pil(), scale)
    page = replace(text.sheet.page, turn=found.turn, ocr=True)
    typed = text.sheet.words
    scanned = PageWords(page, found.words, found.rules)
    result = _PageText(scanned, hidden=text.hidden, skew=found.skew, notices=list(found.notices))
    if typed and not is_garbled([word.text for word in typed]):
        if len(found.words) <= len(typed) < _FEW_WORDS:
            return text  # a photo with a caption
        if found.turn == text.sheet.page.turn:
            scanned.words = [word for word in found.words if not any(_overlap(word, own) for own in typed)]
            if len(scanned.words) < FEWEST_WORDS <= len(typed):
                return replace(text, notices=result.notices)
            result.apart = text.apart
            _add_typed(result, typed)
    level(scanned.words, found.skew)
    return result


def _overlap(one: DraftWord, other: DraftWord) -> bool:
    return _is_within(one, other.rect) or _is_within(other, one.rect)


def _add_typed(text: _PageText, typed: list[DraftWord]) -> None:
    scanned = text.sheet.words
    extent = Rect.around(word.rect for word in scanned if word.rect) if scanned else None
    lines = arrange([PageWords(text.sheet.page, [replace(word) for word in typed])])
    # What is typed among the print fills in a form.
    if is_stamp(lines, scanned) and not any(_is_within(word, extent) for word in typed):
        text.apart += as_stamp(lines)
        return
    for word in scanned:
        word.order += len(typed)
    text.sheet.words = typed + scanned


def _notices(texts: list[_PageText]) -> Iterator[Notice]:
    if recognised := [str(text.sheet.page.number) for text in texts if text.sheet.page.ocr]:
        pages = f"pages {', '.join(recognised)}" if recognised[1:] else f"page {recognised[0]}"
        yield Notice(
            "ocr", f"The file lacks usable text for print on {pages}, so OCR was used. Check the spelling."
        )
    yield from dict.fromkeys(notice for text in texts for notice in text.notices)
    hidden = normalise("".join(" " * (not word.joined) + word.text for text in texts for word in text.hidden))
    if sum(map(str.isalnum, hidden)) >= 4:
        message = "The file has text that cannot be seen on the page. It was left out."
        yield Notice("hidden-text", message, detail=" ".join(hidden.split()))
    words = (word.text for text in texts for word in text.sheet.words)
    if any(UNMAPPED in word and any(map(str.isalpha, word)) for word in words):
        yield Notice("damaged-text", "The file does not say what some of its characters are. They show as �.")


def _read_pages(data: bytes, *, ocr: bool) -> Iterator[_PageText]:
    with forgetting_names(), ExitStack() as stack:
        drawing = stack.enter_context(closing(_open(data)))
        original = pdf = stack.enter_context(pdfplumber.open(BytesIO(data)))
        check_encrypted_streams(data, pdf.doc)
        if typed_on := [index for index, page in enumerate(pdf.pages) if is_typed_on(page)]:
            for index in typed_on:
                Content(pdf.pages[index])  # for its limits, as below
            data = flattened(data, typed_on)
            drawing = stack.enter_context(closing(_open(data)))
            pdf = stack.enter_context(pdfplumber.open(BytesIO(data)))
        characters = 0
        for index, page in zip(range(len(drawing)), pdf.pages, strict=True):
            content = Content(page)  # first, since PDFium would load a page that is past the limits
            characters += len(content.characters)
            check_characters(characters)
            with closing(drawing[index]) as drawn:
                text = _read_page(original.pages[index], content, drawn)  # flattening drops the links
            if text.needs_ocr:
                if not ocr:
                    raise NeedsOcr
                with closing(drawing[index]) as drawn:
                    text = _recognise(text, drawn)
            yield text


def read_pdf(data: bytes, *, ocr: bool = True) -> Document:
    check_streams(data)
    texts = list(_read_pages(data, ocr=ocr))
    lines = arrange([text.sheet for text in texts]) + [line for text in texts for line in text.apart]
    for line in lines:
        line.words = in_logical_order(line.words)
    for text in texts:
        if text.skew:
            from extraction.reading.ocr.recognition import level

            level(text.sheet.words, -text.skew)
    return assemble("pdf", lines, pages=[text.sheet.page for text in texts], notices=list(_notices(texts)))
