import re
from io import BytesIO

import pytest
from PIL import Image, ImageStat
from reportlab.lib.colors import white
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFStream

from extraction.document import Span
from extraction.reading.formats import read_document
from extraction.reading.pictures import render_pages
from tests.support.pages import HEIGHT, Pages


def form(flags="print", colour=None, **options):
    pages = Pages(**options).text(50, 100, "Employer:").text(50, 200, "My work")
    pages.canvas.linkURL("https://example.org/work", (45, HEIGHT - 205, 120, HEIGHT - 188))
    where = {"x": 150, "y": HEIGHT - 106, "width": 200, "height": 18}
    pages.canvas.acroForm.textfield(
        value="Tern Hotels", annotationFlags=flags, fillColor=colour, textColor=colour, **where
    )
    return pages.pdf()


def without_appearances(data):
    """As programs that fill in forms save them. The length stays, and with it every offset."""
    return re.sub(rb"/AP <<", b"/XX <<", data)


@pytest.mark.parametrize("data", [form(), without_appearances(form())], ids=["drawn", "value alone"])
def test_a_fields_value_is_text_with_a_highlight_on_its_ink(data):
    document = read_document(data)
    assert document.text == "Employer:\tTern Hotels\nMy work"
    assert [link.target for link in document.links] == ["https://example.org/work"]
    (box,) = document.boxes(Span(10, 21))
    (picture,) = (Image.open(BytesIO(page)).convert("L") for page in render_pages(data))
    x0, top, x1, bottom = (box.x0, box.top + 0.003, box.x1, box.bottom - 0.003)
    width, height = picture.size
    assert (
        ImageStat.Stat(picture.crop((x0 * width, top * height, x1 * width, bottom * height))).stddev[0] > 40
    )


def test_a_form_that_opens_without_a_password_is_read_though_it_is_encrypted():
    assert "Tern Hotels" in read_document(form(encrypt=StandardEncryption("", "owner"))).text


@pytest.mark.parametrize("flags", ["hidden", "print noview"])
def test_a_field_that_is_not_displayed_is_not_text(flags):
    assert "Tern" not in read_document(form(flags)).text


def test_a_value_in_the_colour_of_its_field_is_hidden_text():
    document = read_document(form(colour=white))
    assert [(notice.code, notice.detail) for notice in document.notices] == [("hidden-text", "Tern Hotels")]


def test_text_that_was_typed_onto_a_page_is_read():
    pages = Pages().text(50, 100, "Position:")
    font = PDFDictionary({"Subtype": PDFName("Type1"), "BaseFont": PDFName("Helvetica")})
    resources = PDFDictionary({"Font": PDFDictionary({"F": font})})
    entries = {"Subtype": PDFName("Form"), "BBox": PDFArray([0, 0, 200, 18]), "Resources": resources}
    drawn = PDFStream(PDFDictionary(entries), "BT /F 10 Tf 2 6 Td (Head Chef) Tj ET")
    appearance = PDFDictionary({"N": pages.canvas._doc.Reference(drawn)})
    area = (150, HEIGHT - 106, 350, HEIGHT - 88)
    entries = {"Subtype": PDFName("FreeText"), "Rect": PDFArray(area), "AP": appearance}
    pages.canvas._addAnnotation(PDFDictionary(entries))
    assert read_document(pages.pdf()).text == "Position:\tHead Chef"
