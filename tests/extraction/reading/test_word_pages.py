import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from PIL import Image

from extraction.document import Span
from extraction.reading.formats import read_document
from extraction.reading.office.libreoffice import convert, find_libreoffice
from extraction.reading.office.pages import placed
from extraction.reading.pictures import render_pages
from tests.support.pages import HEIGHT, Pages

TEXT = b"Cook\nTern Hotels\n2019\nCook\nCalder Inns\n2019\nRan a brigade of twelve and wrote the menus"


def rows_of(document, text, start=0):
    start = document.text.index(text, start)
    return [
        (box.page, round(box.bottom * HEIGHT, -1)) for box in document.boxes(Span(start, start + len(text)))
    ]


def test_repeated_lines_are_placed_beside_their_own_neighbours_and_a_paragraph_over_its_pages():
    pages = Pages()
    for y, line in {
        100: "Cook",
        120: "TERN HOTELS",
        140: "2019",
        200: "Cook",
        220: "Calder Inns",
        240: "2019",
    }.items():
        pages.text(50, y, line)
    pages.text(50, 700, "Ran a brigade of twelve").text(50, 800, "Page 1").turn().text(
        50, 100, "and wrote the menus"
    )
    document = placed(read_document(TEXT), pages.pdf())
    assert rows_of(document, "Cook") + rows_of(document, "Cook", 5) == [(1, 100), (1, 200)]
    assert rows_of(document, "Hotels\n2019") == [(1, 120), (1, 140)]
    assert rows_of(document, "twelve and wrote") == [(1, 700), (2, 100)]


def test_pages_that_lack_some_of_the_text_are_not_used():
    assert placed(read_document(TEXT), Pages().text(50, 100, "Cook Tern Hotels 2019").pdf()) is None


@pytest.mark.skipif(not find_libreoffice(), reason="needs LibreOffice")
def test_a_linked_picture_is_not_fetched(tmp_path):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def parse_request(self):
            asked.append(self.raw_requestline)

    Image.new("RGB", (50, 50), "red").save(tmp_path / "own.png")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        document = docx.Document()
        for target in (f"http://127.0.0.1:{server.server_port}/a.png", (tmp_path / "own.png").as_uri()):
            blip = document.add_picture(str(tmp_path / "own.png"))._inline.xpath(".//a:blip")[0]
            del blip.attrib[qn("r:embed")]
            blip.set(qn("r:link"), document.part.relate_to(target, RELATIONSHIP_TYPE.IMAGE, is_external=True))
        document.save(output := BytesIO())
        pdf = convert(output.getvalue(), "docx", "pdf")
        server.shutdown()
    (page,) = (Image.open(BytesIO(each)) for each in render_pages(pdf))
    assert asked == []
    assert not any(red > 200 and green < 60 for _, (red, green, _) in page.getcolors(2**24))
