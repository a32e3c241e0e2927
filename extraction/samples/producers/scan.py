"""Print a plan and scan it: grey, a little crooked, a little blurred, with no text layer."""

import io
import zlib
from dataclasses import replace
from random import Random

import pypdfium2
from PIL import Image, ImageFilter
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from extraction.samples.plan import Plan
from extraction.samples.producers.pdf import write_pdf


def write_scanned_pdf(plan: Plan) -> bytes:
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=plan.theme.page, invariant=1)
    for page in _scan(plan):
        canvas.drawImage(ImageReader(io.BytesIO(_saved(page, "JPEG"))), 0, 0, *plan.theme.page)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def write_png(plan: Plan) -> bytes:
    """Pages go one under the other, as in a long screenshot."""
    pages = _scan(replace(plan, header="", footer=""))
    width, height = pages[0].size
    picture = Image.new("L", (width, height * len(pages)))
    for index, page in enumerate(pages):
        picture.paste(page, (0, index * height))
    return _saved(picture, "PNG")


def _scan(plan: Plan) -> list[Image.Image]:
    printed = write_pdf(plan)
    random = Random(zlib.crc32(printed))
    dpi, blur = random.choice((150, 200, 200)), ImageFilter.GaussianBlur(random.uniform(0.2, 0.6))
    with pypdfium2.PdfDocument(printed) as document:
        pages = [page.render(scale=dpi / 72).to_pil().convert("L") for page in document]
    return [
        page.rotate(random.uniform(-1, 1), Image.Resampling.BICUBIC, fillcolor=255)
        .filter(blur)
        .point(lambda grey: 20 + grey * 0.88)
        for page in pages
    ]


def _saved(picture: Image.Image, format: str) -> bytes:
    output = io.BytesIO()
    picture.save(output, format)
    return output.getvalue()
