import re

import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont

from extraction.reading.draft import MAX_PAGES
from extraction.reading.formats import read_document
from extraction.refusal import Refusal
from tests.support.pages import HEIGHT, WIDTH, Pages

SHOWN = "Ward nurse at Harlow General"
SECRET = "Chief Surgeon at Nowhere"


def notices(document):
    return {notice.code: notice for notice in document.notices}


def transparent(page):
    page.canvas.setFillAlpha(0)
    page.canvas.drawString(50, HEIGHT - 200, SECRET)


def clipped(page):
    path = page.canvas.beginPath()
    path.rect(0, 0, 10, 10)
    page.canvas.clipPath(path, stroke=0)
    page.text(50, 200, SECRET)


HIDING = {
    "white": lambda page: page.text(50, 200, SECRET, color=(1, 1, 1)),
    "nearly white": lambda page: page.text(50, 200, SECRET, color=(0.98, 0.98, 0.98)),
    "black on black": lambda page: page.box(40, 180, 300, 40, (0, 0, 0)).text(50, 200, SECRET),
    "invisible mode": lambda page: page.text(50, 200, SECRET, mode=3),
    "invisible across visible text": lambda page: page.text(52, 100, SECRET, mode=3),
    "transparent": transparent,
    "clipped": clipped,
    "covered": lambda page: page.text(50, 200, SECRET).box(40, 180, 300, 40, (1, 1, 1)),
    "off the page": lambda page: page.text(50, HEIGHT + 50, SECRET),
    "tiny": lambda page: page.text(50, 200, SECRET, size=1),
}


@pytest.mark.parametrize("way", HIDING)
def test_hidden_text_is_left_out_and_offered_in_a_notice(way):
    page = Pages().text(50, 100, SHOWN)
    HIDING[way](page)
    document = read_document(page.pdf())
    assert document.text == SHOWN
    assert notices(document)["hidden-text"].detail == SECRET


def test_white_text_on_a_dark_band_is_visible():
    page = Pages().box(0, 80, WIDTH, 40, (0.1, 0.1, 0.3)).text(50, 100, SHOWN, color=(1, 1, 1))
    document = read_document(page.pdf())
    assert (document.text, document.notices) == (SHOWN, ())


def scan_of(lines):
    picture = Image.new("L", (WIDTH * 2, HEIGHT * 2), "white")
    for number, line in enumerate(lines):
        ImageDraw.Draw(picture).text(
            (100, 200 + 40 * number), line, font=ImageFont.load_default(24), anchor="ls"
        )
    page = Pages()
    page.canvas.drawImage(ImageReader(picture), 0, 0, WIDTH, HEIGHT)
    return page


def test_the_text_layer_of_a_scan_is_kept_and_no_ocr_runs():
    lines = [SHOWN] * 6
    page = scan_of(lines)
    for number, line in enumerate(lines):
        page.text(50, 100 + 20 * number, line, size=12, mode=3)
    document = read_document(page.pdf())
    assert (document.text, document.notices) == ("\n".join(lines), ())


def test_a_scan_with_no_text_layer_is_read_by_ocr_and_says_so():
    document = read_document(scan_of([SHOWN, "Leeds, since 2019"]).pdf())
    assert SHOWN in document.text
    assert "page 1" in notices(document)["ocr"].message


def with_character_map(lines, change):
    """A PDF that displays the lines, with each entry of its font's map to Unicode passed through `change`."""
    registerFont(TTFont("Vera", "Vera.ttf"))
    page = Pages(pageCompression=0)
    for number, line in enumerate(lines):
        page.text(50, 100 + 20 * number, line, size=12, font="Vera")
    entry = re.compile(rb"(<[0-9A-F]{2}> <)([0-9A-F]{4})>")
    return entry.sub(lambda match: match[1] + b"%04X>" % change(int(match[2], 16)), page.pdf())


def test_a_wrong_character_map_is_noticed_and_the_page_read_by_ocr():
    lines = [
        "Managed clinical records across several hospital wards",
        "Trained student nurses during their placements",
    ] * 2
    document = read_document(
        with_character_map(lines, lambda code: code + 3 if chr(code).isalpha() else code)
    )
    assert "Trained student nurses" in document.text
    assert "ocr" in notices(document)


def test_a_ligature_mapped_to_nul_is_marked_and_gives_a_warning():
    lines = ["Certi\ufb01ed nurse with many years on the ward"]
    document = read_document(with_character_map(lines, lambda code: 0 if code == 0xFB01 else code))
    assert document.text.startswith("Certi\ufffded nurse")
    assert "damaged-text" in notices(document)


def test_a_ligature_is_expanded_before_offsets_are_given():
    document = read_document(with_character_map(["Certi\ufb01ed nurse"], lambda code: code))
    assert [document.text[word.start : word.end] for word in document.lines[0].words] == [
        "Certified",
        "nurse",
    ]


def test_text_drawn_twice_is_read_once_as_bold():
    document = read_document(Pages().text(50, 100, "Python skill").text(50.3, 100, "Python skill").pdf())
    assert document.text == "Python skill"
    assert document.lines[0].words[0].style.bold


def test_double_letters_in_small_type_are_not_taken_for_fake_bold():
    assert read_document(Pages().text(50, 100, "Hall skill", size=4).pdf()).text == "Hall skill"


def test_words_set_tightly_with_no_space_characters_are_separated():
    page, x = Pages(), 50
    for word in ("Senior", "Data", "Engineer"):
        page.text(x, 100, word)
        x += stringWidth(word, "Helvetica", 10) + 2
    assert read_document(page.pdf()).text == "Senior Data Engineer"


@pytest.mark.parametrize(("typed", "spacing"), [("WORK HISTORY", 4), ("W O R K   H I S T O R Y", 0)])
def test_letter_spaced_words_are_read_whole(typed, spacing):
    assert read_document(Pages().text(50, 100, typed, size=14, spacing=spacing).pdf()).text == "WORK HISTORY"


def test_icons_are_not_text():
    page = Pages().text(50, 100, "\u260e", font="ZapfDingbats").text(62, 100, "0113 496 0000")
    assert read_document(page.pdf()).text == "0113 496 0000"


def test_a_link_is_anchored_on_its_visible_text():
    page = Pages().text(50, 100, "See my").text(87, 100, "portfolio")
    page.canvas.linkURL("https://example.org/ada", (86, HEIGHT - 103, 130, HEIGHT - 90))
    document = read_document(page.pdf())
    assert [(document.quote(link.span), link.target) for link in document.links] == [
        ("portfolio", "https://example.org/ada")
    ]


def many_pages():
    page = Pages()
    for _ in range(MAX_PAGES + 1):
        page.text(50, 100, SHOWN).turn()
    return page.pdf()


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: Pages(encrypt="secret").text(50, 100, SHOWN).pdf(), "password"),
        (lambda: Pages().text(50, 100, SHOWN).pdf()[:400], "damaged"),
        (lambda: Pages().turn().pdf(), "no-text"),
        (many_pages, "too-many-pages"),
    ],
)
def test_an_unreadable_pdf_is_refused_with_its_cause(make, code):
    with pytest.raises(Refusal) as refusal:
        read_document(make())
    assert refusal.value.code == code
