import pytest

from extraction.reading.formats import read_document


def page(body, css=""):
    return read_document(f"<!DOCTYPE html><title>Tab</title><style>{css}</style>{body}".encode())


def flagged(document, cue):
    return [document.quote(line.span) for line in document.lines if getattr(line, cue)]


@pytest.mark.parametrize(
    "rule",
    [
        "display: none",
        "visibility: hidden",
        "opacity: 0",
        "color: #fff",
        "color: transparent",
        "color: rgba(0, 0, 0, 0.02)",
        "color: var(--paper)",
        "color: navy; background: navy",
        "font-size: 0",
        "font: 1px Arial",
        "position: absolute; left: -9999px",
        "text-indent: -100em",
        "height: 0; overflow: hidden",
        "position: absolute; clip: rect(0, 0, 0, 0)",
        "transform: scale(0)",
    ],
)
def test_text_hidden_by_css_goes_to_a_notice(rule):
    css = f":root {{ --paper: white }} main > .x {{ {rule} }}"
    document = page("<main><p>Nurse</p><div class=x><b>Rust</b> expert</div></main>", css)
    assert document.text == "Nurse"
    assert [(notice.code, notice.detail) for notice in document.notices] == [("hidden-text", "Rust expert")]


@pytest.mark.parametrize(
    "css",
    [
        "header { background: #123 } h1 { color: white }",
        "header { background: linear-gradient(red, blue) } h1 { color: white }",
        "@media print { h1 { display: none } }",
        "@media (max-width: 600px) { h1 { display: none } }",
        "h1 { display: none } header h1 { display: block }",
        "h1 { display: block !important } header h1 { display: none }",
        "header { font-size: 0 } h1 { font-size: 2rem }",
        "header { visibility: hidden } h1 { visibility: visible }",
        "h1::after { display: none } h1:hover { opacity: 0 }",
    ],
)
def test_text_that_a_browser_shows_is_kept(css):
    document = page("<header><h1>Ana Silva</h1></header>", css)
    assert (document.text, document.notices) == ("Ana Silva", ())


def test_scripts_and_comments_are_not_text():
    document = page("<p>A<!-- no -->na <script>no()</script>Sil<b>va</b>&nbsp;&amp; co</html><p>Late")
    assert document.text == "Ana Silva & co\nLate"


def test_flex_rows_floats_and_chips_stand_beside_each_other():
    document = page(
        "<div class=row><h3>Chef</h3><span>2020</span></div><p>Cook<span class=right>2018</span></p>"
        "<p><span class=chip>Food costing</span><span class=chip>Pastry</span></p>",
        ".row { display: flex } .right { float: right } .chip { padding: 2px 8px }",
    )
    assert document.text == "Chef\t2020\nCook\t2018\nFood costing\tPastry"


def test_a_page_gives_its_headings_bullets_sizes_and_links():
    document = page(
        "<h2>Skills</h2><ul><li><p>Pastry</p><li>Bread</ul><div class=h>Links</div>"
        "<p><a href='https://example.org/a'>Portfolio</a> <a href='#top'>Top</a>",
        ".h { border-bottom: 1px solid }",
    )
    assert flagged(document, "ruled") == ["Skills", "Links"]
    assert flagged(document, "bullet") == ["Pastry", "Bread"]
    assert document.lines[0].words[0].style[:2] == (18, True)
    assert [document.quote(link.span) for link in document.links] == ["Portfolio"]


def test_a_page_is_decoded_as_it_declares():
    document = read_document('<html><meta charset="koi8-r"><p>Ким'.encode("koi8_r"))
    assert document.text == "Ким"


def test_markdown_loses_its_marks_and_keeps_their_meaning():
    source = (
        "---\nname: Ana Silva\n---\n## Jobs\n**Chef**     2020\nCalder [Hotel](https://example.org)\n\n"
        "* Baked\n\n| Year | Degree |\n| - | - |\n| 2015 | Diploma |\n\n<!-- draft -->\n2012. First job\n"
    )
    document = read_document(source.encode())
    assert document.text == (
        "name: Ana Silva\nJobs\nChef\t2020\nCalder Hotel\nBaked\nYear\tDegree\n2015\tDiploma\n2012. First job"
    )
    assert (flagged(document, "ruled"), flagged(document, "bullet")) == (["Jobs"], ["Baked"])
    assert document.lines[2].words[0].style.bold


TEXT = """\
Ana Silva
ana@example.org
==========
E D U C A T I O N
==========
September 2011 -     Diploma in Cookery
June 2013            Calder College

Experience
----------
Head Chef ................................................ 2019 - 2024
  * Ran a brigade of twelve, serving two hundred covers a night at the
    Marlowe Hotel
  * Wrote four seasonal menus a year around what local growers offered
-5% waste

*** SKILLS ***
Menu development, Food costing, Butchery, Pastry, Stock control, Allergen
Management
"""


def test_plain_text_gives_up_its_layout():
    document = read_document(TEXT.encode())
    assert flagged(document, "ruled") == ["EDUCATION", "Experience", "SKILLS"]
    assert flagged(document, "beside") == ["Diploma in Cookery", "2019 - 2024"]
    assert flagged(document, "wrapped") == ["Marlowe Hotel", "Management"]
    assert [text.split()[0] for text in flagged(document, "bullet")] == ["Ran", "Wrote"]
    assert "September 2011 - June 2013\tDiploma in Cookery\nCalder College\n" in document.text


@pytest.mark.parametrize(
    ("rail", "first_line"),
    [
        (["March", "2016–January", "2020"], "March 2016–January 2020"),
        (["03/2019 –", "Present", ""], "03/2019 – Present"),
        (["2019", "2017 - 2018", ""], "2019"),
        (["2019 - Present", "June 2018", ""], "2019 - Present"),
    ],
)
def test_only_one_wrapped_date_range_is_joined_in_a_rail(rail, first_line):
    rows = (f"{left:20}{right}" for left, right in zip(rail, ["Chef", "Cook", "Porter"], strict=True))
    assert read_document("\n".join(rows).encode()).text.startswith(f"{first_line}\tChef\n")


@pytest.mark.parametrize("ending", ["\r\n", "\r", "\r\r\n", "  \n"])
def test_line_ends_change_nothing(ending):
    assert read_document(TEXT.replace("\n", ending).encode()) == read_document(TEXT.encode())


@pytest.mark.parametrize("start", [b"", b"# CV\n# "], ids=["text", "markdown"])
def test_terminal_colours_are_dropped(start):
    assert (
        read_document(start + b"\x1b[1;32mAna\x1b[0m Silva" + b"." * 99)
        .text.rstrip(".")
        .endswith("Ana Silva")
    )


RUSSIAN = "Ольга Лебедева\nГлавный бухгалтер\nОпыт работы: ведение учёта и сдача налоговой отчётности"
JAPANESE = "佐々木 美咲\n職務経歴書\n株式会社青葉にて、経理の業務を担当しました。"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((RUSSIAN, name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        *((RUSSIAN, name) for name in ("cp1251", "koi8_r", "cp866")),
        *((JAPANESE, name) for name in ("cp932", "euc_jp", "iso2022_jp")),
        ("陈雨桐\n工作经历\n在云帆科技有限公司负责财务报表的编制和纳税申报工作", "gb18030"),
        ("José Muñoz – Jefe de cocina en Logroño, 2019–2024", "cp1252"),
        ("Élodie Lefèvre, infirmière à Besançon", "cp1252"),
        ("Élodie Lefèvre, infirmière à Besançon", "mac_roman"),
        ("Jürgen Weißmann, Köln", "cp850"),
        ("Łukasz Wiśniewski, księgowy, Łódź", "cp1250"),
        ("Ayşe Yılmaz, öğretmen", "cp1254"),
    ],
)
def test_common_encodings_are_recognised(text, encoding):
    document = read_document(text.encode(encoding))
    assert document.text == text
    assert bool(document.notices) == (not encoding.startswith(("utf", "iso2022")))


def test_a_file_in_two_encodings_is_read_with_a_notice():
    document = read_document("Zoë Müller, Köln ".encode() + b"\x96 Nurse")
    assert [notice.code for notice in document.notices] == ["encoding"]


@pytest.mark.parametrize("space", ["\xa0", "\u202f"])
def test_a_fixed_space_after_a_markdown_mark_counts_as_a_space(space):
    source = "# Ana Silva\n\n### Head Chef\n\n- Baked bread\n\n1. Pastry\n\n> **Calder Hotel** York\n"
    assert read_document(source.replace(" ", space).encode()) == read_document(source.encode())
