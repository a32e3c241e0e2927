"""Read a resume that arrives as a photo, a scan or a screenshot."""

import io
import math
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from PIL import ExifTags, Image, ImageOps, ImageSequence

from extraction.document import Document, Notice, Page
from extraction.reading.draft import MAX_PAGES, DraftLine, assemble
from extraction.reading.layout.order import PageWords, arrange
from extraction.reading.sniff import sniff
from extraction.refusal import Refusal

MAX_PIXELS = 80_000_000  # of one page
_WORKING_PIXELS = 12_000_000  # A4 at 350 dpi
_PAPER = 595.0  # points across A4; the resolution that a picture states is seldom true
_OCR = Notice("ocr", "The file is a picture and was read by OCR. Check the spelling.")
_TOO_LARGE = f"The picture has more than {MAX_PIXELS // 10**6} megapixels. Ask for a smaller copy."


class Scan(NamedTuple):
    lines: list[DraftLine]
    pages: list[Page]
    notices: list[Notice]


def open_pages(data: bytes) -> Iterator[Image.Image]:
    """One picture, or each page of a TIFF. Every page is checked against the limits before any is decoded."""
    formats = ["PNG", "JPEG", "WEBP", "TIFF", "AVIF", "GIF", "BMP"]
    if sniff(data) == "heic":
        import pi_heif

        pi_heif.register_heif_opener(thumbnails=False, decode_threads=1)
        formats = ["HEIF"]
    try:
        with warnings.catch_warnings(action="ignore"):  # about sizes, which are checked here, and odd tags
            opened = Image.open(io.BytesIO(data), formats=formats)
            frames = list(_tiff_pages(opened)) if opened.format == "TIFF" else [opened.tell()]
    except Image.DecompressionBombError:
        raise Refusal("too-large", _TOO_LARGE) from None
    _check_size(opened)
    for frame in frames:
        opened.seek(frame)
        yield _as_shown(opened)


def _tiff_pages(tiff: Image.Image) -> Iterator[int]:
    pages = 0
    for number, frame in enumerate(ImageSequence.Iterator(tiff)):
        _check_size(frame)
        is_page = not number or not frame.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1  # a preview
        pages += is_page
        if pages > MAX_PAGES or number > 2 * MAX_PAGES:
            raise Refusal("too-many-pages", f"The TIFF has more than {MAX_PAGES} pages, which is the limit.")
        if is_page:
            yield number


def _check_size(image: Image.Image) -> None:
    if image.width * image.height > MAX_PIXELS:
        raise Refusal("too-large", _TOO_LARGE)


def _as_shown(opened: Image.Image) -> Image.Image:
    """As a viewer shows it: turned as its EXIF data says, on white, in RGB."""
    image = ImageOps.exif_transpose(opened)
    if image.mode.startswith("I"):  # 16 bits of grey, which a plain conversion would clip to white
        image = image.point(lambda grey: grey / 256).convert("L")
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image.convert("RGB")
    across, down = map(float, opened.info.get("dpi", (1, 1)))
    if opened.format == "TIFF" and down and 1.5 < across / down < 2.5:  # a fax's pixels are twice as high
        image = image.resize((image.width // 2, image.height))
    if (shrink := math.sqrt(_WORKING_PIXELS / (image.width * image.height))) < 1:
        image.thumbnail((image.width * shrink, image.height * shrink))
    return image


def scan(images: Iterable[Image.Image]) -> Scan:
    # Imported here, since drawing a page picture needs none of its libraries.
    from extraction.reading.ocr.recognition import level, recognise

    sheets, skews, notices = [], [], []
    for number, image in enumerate(images, start=1):
        scale = min(image.size) / _PAPER
        found = recognise(image, scale)
        level(found.words, found.skew)
        page = Page(number, image.width / scale, image.height / scale, found.turn, ocr=True)
        sheets.append(PageWords(page, found.words, found.rules))
        skews.append(found.skew)
        notices += found.notices
    lines = arrange(sheets)
    for sheet, skew in zip(sheets, skews, strict=True):
        level(sheet.words, -skew)
    return Scan(lines, [sheet.page for sheet in sheets], list(dict.fromkeys(notices)))


def read_image(data: bytes) -> Document:
    lines, pages, notices = scan(open_pages(data))
    return assemble(sniff(data), lines, pages=pages, notices=[_OCR, *notices])
