"""Lines typed in reading order, printed by real programs, must come back as they were typed."""

import subprocess

import pytest

from extraction.document import Span
from extraction.reading.formats import read_document
from extraction.reading.office.libreoffice import convert

LINES = [
    "سلمى عبد الله",
    "مهندسة برمجيات، شركة الأمل للاتصالات",
    "يناير 2018 - أبريل 2021",
    "تطوير تطبيقات باستخدام Microsoft Azure في القاهرة.",
    "اللغة العربية (اللغة الأم)",
    "מנהלת חשבונות בחברת אורן, חיפה",
    "salma@example.org | القاهرة | Python",
]


def page():
    paragraphs = (f"<p dir={'ltr' if line[0].isascii() else 'rtl'}>{line}</p>" for line in LINES)
    return f"<meta charset=utf-8><body style='font-family: DejaVu Sans'>{''.join(paragraphs)}"


def word_document():
    def paragraph(line):
        direction = "ltr" if line[0].isascii() else "rtl"
        return rf"\pard\{direction}par\sa200 " + "".join(rf"\u{ord(letter)}?" for letter in line) + r"\par"

    return (r"{\rtf1{\fonttbl{\f0 DejaVu Sans;}}\f0\af0" + "".join(map(paragraph, LINES)) + "}").encode()


@pytest.fixture(scope="module", params=["chromium", "libreoffice"])
def document(request, tmp_path_factory):
    if request.param == "libreoffice":
        return read_document(convert(word_document(), "rtf", "pdf"), ocr=False)
    folder = tmp_path_factory.mktemp("printed")
    (folder / "cv.html").write_text(page())
    options = "--headless --no-sandbox --no-pdf-header-footer --user-data-dir=profile --print-to-pdf=cv.pdf"
    subprocess.run(["chromium", *options.split(), "cv.html"], cwd=folder, check=True, capture_output=True)
    return read_document((folder / "cv.pdf").read_bytes(), ocr=False)


def test_arabic_and_hebrew_are_stored_in_reading_order(document):
    assert sorted(document.text.split("\n")) == sorted(LINES)


def test_the_first_word_of_a_line_is_highlighted_at_its_right(document):
    start = document.text.index("سلمى")
    (first,), (second,) = document.boxes(Span(start, start + 4)), document.boxes(Span(start + 5, start + 8))
    assert second.x0 < second.x1 < first.x0 < first.x1
