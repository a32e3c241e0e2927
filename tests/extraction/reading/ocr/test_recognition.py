import io

import pypdfium2
import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from extraction.document import Span
from extraction.reading.formats import read_document
from extraction.reading.ocr import image, tesseract
from extraction.reading.ocr.recognition import recognise
from extraction.refusal import Refusal
from extraction.samples.plan import Part, Plan, Table, Theme, text
from extraction.samples.producers.pdf import write_pdf

SCALE = 2.5
LINES = [
    "Cared for patients on a busy ward in Besançon",
    "Planned discharges with families and doctors",
    "Taught graduates through their first months",
]
RUSSIAN = ["Главный бухгалтер", "Ведение учёта трёх юридических лиц", "Сдача налоговой отчётности", "Курьер"]


def rendered(pdf):
    return pypdfium2.PdfDocument(pdf)[0].render(scale=SCALE).to_pil()


def saved(picture, format="PNG", **options):
    output = io.BytesIO()
    picture.save(output, format, **options)
    return output.getvalue()


def printed(language, lines):
    blocks = [Table([[[text(line)]] for line in lines], (1.0,), grid=True)]
    return rendered(write_pdf(Plan(language, Theme(size=12, page=(595, 600)), [Part(blocks)])))


@pytest.fixture(scope="module")
def page():
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=(595, 600))
    canvas.rect(0, 530, 595, 70, fill=1)
    canvas.setFillColor("white")
    canvas.setFont("Helvetica-Bold", 24)
    canvas.drawString(50, 555, "Ingrid Lindqvist")
    canvas.setFillColor("black")
    canvas.setFont("Helvetica-Bold", 11)
    canvas.drawString(50, 480, "Charge Nurse")
    canvas.setFont("Helvetica", 11)
    canvas.drawString(480, 480, "2019")
    for index, line in enumerate(LINES):
        canvas.drawString(50, 462 - 16 * index, line)
    canvas.save()
    return rendered(output.getvalue())


def box_of(document, words):
    start = document.text.index(words)
    (box,) = document.boxes(Span(start, start + len(words)))
    return box


def test_words_come_with_their_place_size_and_weight(page):
    found = recognise(page, SCALE)
    words = {word.text: word for word in found.words}
    assert " ".join(word.text for word in found.words) == " ".join(
        ["Ingrid Lindqvist Charge Nurse 2019", *LINES]
    )
    assert words["2019"].rect == pytest.approx((480, 111, 504.5, 122), abs=2)
    assert words["Ingrid"].style.size == pytest.approx(24, rel=0.15)
    (body,) = {words[first].style.size for first in ("Charge", "Cared", "Planned", "Taught")}
    assert body == pytest.approx(11, rel=0.15)
    assert [word.text for word in found.words if word.style.bold] == [
        "Ingrid",
        "Lindqvist",
        "Charge",
        "Nurse",
    ]
    assert (found.turn, found.notices) == (0, [])


@pytest.mark.parametrize(
    ("turn", "middle"), [(90, (0.805, 0.827)), (180, (0.173, 0.805)), (270, (0.195, 0.173))]
)
def test_a_turned_page_is_read_and_highlighted_where_it_is_displayed(page, turn, middle):
    document = read_document(saved(page.rotate(-turn, expand=True)))
    box = box_of(document, "2019")
    assert document.pages[0].turn == turn
    assert LINES[0] in document.text
    assert ((box.x0 + box.x1) / 2, (box.top + box.bottom) / 2) == pytest.approx(middle, abs=0.01)


def test_a_crooked_scan_keeps_a_date_beside_its_job_and_the_highlight_on_the_ink(page):
    crooked = page.rotate(-2.5, Image.Resampling.BICUBIC, center=(0, 0), fillcolor="white")
    document = read_document(saved(crooked))
    box = box_of(document, "2019")
    assert "Charge Nurse\t2019\n" in document.text
    assert (box.x0 * 595, box.top * 600) == pytest.approx((474.5, 132.5), abs=2.5)


def test_a_photo_is_turned_as_its_exif_data_says(page):
    exif = Image.Exif()
    exif[0x0112] = 6
    document = read_document(saved(page.rotate(90, expand=True), "JPEG", exif=exif))
    assert (document.format, document.pages[0].turn) == ("jpeg", 0)
    assert document.text.startswith("Ingrid Lindqvist")
    assert [notice.code for notice in document.notices] == ["ocr"]


def test_japanese_is_read_and_part_of_a_line_can_be_highlighted():
    document = read_document(saved(printed("ja", ["青葉大学を卒業しました", "株式会社北斗に入社"])))
    box = box_of(document, "卒業")
    assert document.text == "青葉大学を卒業しました\n株式会社北斗に入社"
    assert (box.x0 * 595, box.x1 * 595) == pytest.approx((53 + 5 * 12, 53 + 7 * 12), abs=4)


def test_cyrillic_is_read_where_tesseract_is_installed():
    if not tesseract.cyrillic_languages():
        pytest.skip("needs Tesseract with Russian")
    document = read_document(saved(printed("ru", [*RUSSIAN, "olga@example.org"])))
    assert document.text.splitlines() == [*RUSSIAN, "olga@example.org"]
    assert [notice.code for notice in document.notices] == ["ocr"]


def test_a_script_that_cannot_be_read_is_pointed_out(monkeypatch):
    monkeypatch.setattr(tesseract, "cyrillic_languages", lambda: "")
    document = read_document(saved(printed("ru", [*RUSSIAN, "olga@example.org"])))
    assert "olga@example.org" in document.text
    assert [notice.code for notice in document.notices] == ["ocr", "ocr-unreadable"]


def test_a_scan_with_nothing_legible_is_refused_with_that_cause(monkeypatch):
    monkeypatch.setattr("extraction.reading.ocr.recognition._confidence", lambda characters: 0.0)
    with pytest.raises(Refusal, match="script"):
        read_document(saved(printed("ru", RUSSIAN[:1])))


def test_a_blank_picture_is_refused():
    with pytest.raises(Refusal, match="No text was found in the picture"):
        read_document(saved(Image.new("L", (300, 300), 255)))


def test_a_picture_with_too_many_pixels_is_refused():
    with pytest.raises(Refusal, match="megapixels"):
        read_document(saved(Image.new("1", (10_000, image.MAX_PIXELS // 10_000 + 1))))


@pytest.mark.parametrize(("mode", "colour", "grey"), [("RGBA", (0, 0, 0, 0), 255), ("I;16", 32_768, 128)])
def test_transparent_and_deep_pictures_open_as_a_viewer_shows_them(mode, colour, grey):
    assert next(image.open_pages(saved(Image.new(mode, (4, 4), colour)))).getpixel((0, 0)) == (grey,) * 3
