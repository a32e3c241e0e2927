"""Pictures of a file's pages, on which highlights are drawn."""

from collections.abc import Iterator
from contextlib import closing
from io import BytesIO

import pypdfium2 as pdfium
from PIL import Image

from extraction.reading.sniff import PICTURES, sniff

_WIDTH = 1500  # pixels: sharp at the resume page's width on a dense screen
_MAX_PIXELS = 12_000_000
_MAX_SIDE = 16_000  # WebP's own limit is 16,383


def scale_for(page: pdfium.PdfPage, pixels: int) -> float:
    """Pixels to a point, such that the page's shorter side takes about `pixels`."""
    short, long = sorted(max(side, 1.0) for side in page.get_size())
    return float(min(pixels / short, (_MAX_PIXELS / (short * long)) ** 0.5, _MAX_SIDE / long))


def _webp(image: Image.Image) -> bytes:
    buffer = BytesIO()
    # The quickest setting: the slower ones save a tenth of the size for three times the work.
    image.convert("RGB").save(buffer, "WEBP", quality=80, method=0)
    return buffer.getvalue()


def render_pages(data: bytes) -> Iterator[bytes]:
    """A WebP picture of each page as displayed. Formats with no pages give none."""
    format = sniff(data)
    if format == "pdf":
        with closing(pdfium.PdfDocument(data)) as pdf:
            pdf.init_forms()
            for index in range(len(pdf)):
                with closing(pdf[index]) as page:
                    yield _webp(page.render(scale=scale_for(page, _WIDTH)).to_pil())
    elif format in PICTURES:
        from extraction.reading.ocr.image import open_pages

        for image in open_pages(data):
            image.thumbnail((_WIDTH, _MAX_SIDE))
            yield _webp(image)
