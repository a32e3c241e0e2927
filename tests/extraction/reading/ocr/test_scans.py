"""Print that arrives as a picture: beside typed text, inside a document, or in a scanner's own format."""

from functools import cache
from io import BytesIO
from pathlib import Path

import docx
import numpy as np
import pypdfium2
import pytest
from docx.shared import Inches
from PIL import Image, ImageFilter
from reportlab.lib.utils import ImageReader

from extraction.pipeline import extract
from extraction.reading.formats import read_document
from extraction.reading.office.libreoffice import convert
from extraction.reading.pictures import render_pages
from extraction.refusal import NeedsOcr
from tests.support.pages import HEIGHT, Pages, one_column, values

RESUME = """!Maren Okafor
maren@example.org
#Experience
*Head Chef, Tern Hotels Ltd
June 2019 - Present
Ran a brigade of twelve and wrote four menus a year.
Cut waste by a fifth, and trained six apprentices to the level of commis.
Kept the books of the kitchen and ordered from thirty local growers."""
NOTE = """Sent by Kestrel Staffing under its usual terms of business, in confidence, for one vacancy only.
Please do not contact the candidate or any referee without our consent in writing.
Your consultant is Ivo Brandt, ivo@example.com"""


@cache
def printed(lines=RESUME):
    return pypdfium2.PdfDocument(one_column(lines))[0].render(scale=2).to_pil().crop((0, 0, 1190, 1190))


def photo():
    noise = np.random.default_rng(1).integers(0, 256, (300, 300, 3), dtype=np.uint8)
    return Image.fromarray(noise).filter(ImageFilter.SHARPEN).resize((1190, 1190))


def saved(image, format="PNG", **options):
    image.save(output := BytesIO(), format, **options)
    return output.getvalue()


def under_typed_text(image, lines):
    pages = Pages()
    pages.canvas.drawImage(ImageReader(image), 0, HEIGHT - 750, 595, 595)
    return pages.column(50, 30, lines).pdf()


def in_word(image):
    document = docx.Document()
    document.add_paragraph(NOTE)
    document.add_picture(BytesIO(saved(image)), width=Inches(6))
    document.save(output := BytesIO())
    return output.getvalue()


@pytest.mark.parametrize("format", ["pdf", "docx", "odt", "rtf"])
def test_a_scan_under_an_agencys_note_is_the_resume(format):
    data = under_typed_text(printed(), NOTE) if format == "pdf" else in_word(printed())
    if format in ("odt", "rtf"):
        data = convert(data, "docx", format)
    with pytest.raises(NeedsOcr):
        read_document(data, ocr=False)
    read = extract(data)
    assert values(read.checked.facts, "email") == ["maren@example.org"]
    assert values(read.checked.facts, "job.employer") == ["Tern Hotels Ltd"]
    assert read.document.text.count("Kestrel Staffing") == 1
    ocr, stamp = read.document.notices
    assert (ocr.code, stamp.code, read.document.quote(stamp.span)) == ("ocr", "stamp", NOTE)


def test_a_typed_name_above_a_scan_stays_part_of_the_resume():
    body = RESUME.partition("\n")[2]
    facts = extract(under_typed_text(printed(body), "!Maren Okafor")).checked.facts
    assert (values(facts, "name"), values(facts, "job.title")) == (["Maren Okafor"], ["Head Chef"])


def test_typed_jobs_beside_a_scan_are_no_note():
    document = read_document(under_typed_text(printed(), "Commis Chef, Calder Inn\n2012 - 2015"))
    assert [notice.code for notice in document.notices] == ["ocr"]
    assert document.text.startswith("Commis Chef")


@pytest.mark.parametrize(
    "holder", [in_word, lambda image: under_typed_text(image, NOTE)], ids=["docx", "pdf"]
)
def test_a_photo_is_not_sent_to_ocr(holder):
    assert read_document(holder(photo()), ocr=False).notices == ()


@pytest.mark.parametrize("stretch", [1, 2], ids=["scanner", "fax"])
def test_every_page_of_a_tiff_is_read_and_drawn(stretch):
    first, second = (
        printed(lines).resize((1190 * stretch, 1190)).convert("1", dither=Image.Dither.NONE)
        for lines in ("!Maren Okafor", "#Education")
    )
    data = saved(
        first, "TIFF", save_all=True, append_images=[second], compression="group4", dpi=(100 * stretch, 100)
    )
    document = read_document(data)
    assert [(document.quote(line.span), line.page) for line in document.lines] == [
        ("Maren Okafor", 1),
        ("Education", 2),
    ]
    assert [Image.open(BytesIO(page)).size for page in render_pages(data)] == [(1190, 1190)] * 2


@pytest.mark.parametrize("format", ["heic", "avif"])
def test_a_phones_photo_is_read_and_drawn_upright(format):
    if format == "heic":  # stored on its side, as an iPhone does; the library that we use writes no HEIC
        data = Path(__file__).with_name("sideways.heic").read_bytes()
    else:
        data = saved(printed("!Maren Okafor").crop((0, 0, 600, 800)), "AVIF")
    document = read_document(data)
    assert (document.format, document.text, document.pages[0].turn) == (format, "Maren Okafor", 0)
    assert [Image.open(BytesIO(page)).size for page in render_pages(data)] == [(600, 800)]
