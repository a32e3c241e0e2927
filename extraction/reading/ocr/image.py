"""Read a resume that arrives as a photo, a scan or a screenshot."""

import io
import math
import warnings

from PIL import Image, ImageOps

from extraction.document import Document, Notice, Page
from extraction.reading.draft import assemble
from extraction.reading.layout.order import PageWords, arrange
from extraction.reading.sniff import sniff
from extraction.refusal import Refusal

MAX_PIXELS = 80_000_000
_WORKING_PIXELS = 12_000_000  # A4 at 350 dpi
_PAPER = 595.0  # points across A4; the resolution that a picture states is seldom true
_OCR = Notice("ocr", "The file is a picture and was read by OCR. Check the spelling.")


def open_image(data: bytes) -> Image.Image:
    """The picture as a viewer shows it: turned as its EXIF data says, on white, in RGB."""
    too_large = Refusal(
        "too-large", f"The picture has more than {MAX_PIXELS // 10**6} megapixels. Ask for a smaller copy."
    )
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            opened = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP"))
    except Image.DecompressionBombError:
        raise too_large from None
    if opened.width * opened.height > MAX_PIXELS:
        raise too_large
    image = ImageOps.exif_transpose(opened)
    if image.mode.startswith("I"):  # 16 bits of grey, which a plain conversion would clip to white
        image = image.point(lambda grey: grey / 256).convert("L")
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image.convert("RGB")
    if (shrink := math.sqrt(_WORKING_PIXELS / (image.width * image.height))) < 1:
        image.thumbnail((image.width * shrink, image.height * shrink))
    return image


def read_image(data: bytes) -> Document:
    from extraction.reading.ocr.recognition import (  # drawing a page picture needs none of its libraries
        level,
        recognise,
    )

    image = open_image(data)
    scale = min(image.size) / _PAPER
    found = recognise(image, scale)
    page = Page(1, image.width / scale, image.height / scale, found.turn, ocr=True)
    level(found.words, found.skew)
    lines = arrange([PageWords(page, found.words, found.rules)])
    level((word for line in lines for word in line.words), -found.skew)
    return assemble(sniff(data), lines, pages=[page], notices=[_OCR, *found.notices])
