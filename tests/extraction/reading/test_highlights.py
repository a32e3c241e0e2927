"""Highlights are checked against PDFium, which has no part in placing them, and against the page's pixels."""

from io import BytesIO

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image

from extraction.pipeline import extract
from extraction.reading.pictures import render_pages
from extraction.samples.generate import generate
from measure.highlights import misplaced, reframed
from tests.support.pages import one_column

CROPS = {"whole": None, "off centre": (13, 7, 4, 16)}


@pytest.mark.parametrize("crop", CROPS)
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_every_highlight_lies_on_its_words(rotation, crop):
    original = generate(rotation + 1).data
    data = reframed(original, rotation, CROPS[crop])
    facts = extract(data).checked.facts
    assert len(facts) > 15
    assert [fact.value for fact in facts] == [fact.value for fact in extract(original).checked.facts]
    assert misplaced(data, facts) == []


def test_the_check_notices_highlights_that_miss():
    data = generate(1).data
    facts = extract(data).checked.facts
    assert len(misplaced(reframed(data, 0, (0, 0, 0, 16)), facts)) > len(facts) / 2


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_highlight_covers_the_ink_of_the_page_picture_when_the_page_has_an_odd_origin(rotation):
    pdf = pdfium.PdfDocument(one_column("!Ada Okafor"))
    pdf[0].set_mediabox(-40, 300, 500, 900)
    pdf[0].set_cropbox(-10, 500, 420, 860)
    pdf[0].set_rotation(rotation)
    pdf.save(buffer := BytesIO())

    (box,) = extract(buffer.getvalue()).checked.facts[0].boxes
    picture = Image.open(BytesIO(next(render_pages(buffer.getvalue())))).convert("L")
    rows, columns = np.nonzero(np.array(picture) < 128)
    ink = (
        columns.min() / picture.width,
        rows.min() / picture.height,
        columns.max() / picture.width,
        rows.max() / picture.height,
    )
    assert ink == pytest.approx((box.x0, box.top, box.x1, box.bottom), abs=0.015)
