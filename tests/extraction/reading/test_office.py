"""One document made with python-docx, read as it is and as LibreOffice saves it in the other formats."""

import io
import subprocess

import docx
import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt, RGBColor

from extraction.reading.formats import read_document
from extraction.reading.office.libreoffice import find_libreoffice
from extraction.refusal import Refusal

W = nsdecls("w", "r", "wp", "a")
WHITE = RGBColor(255, 255, 255)
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def xml(tag, inner="", attributes=""):
    return parse_xml(f"<w:{tag} {W} {attributes}>{inner}</w:{tag}>")


def shape(*lines, fill="<a:noFill/>", colour="000000"):
    """A floating shape as Word writes it: once for itself, and once more for its old versions."""
    style = f'<w:rPr><w:color w:val="{colour}"/></w:rPr>'
    content = "".join(f"<w:p><w:r>{style}<w:t>{line}</w:t></w:r></w:p>" for line in lines)
    content = f"<w:txbxContent>{content or '<w:p/>'}</w:txbxContent>"
    shapes = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape"
    return xml(
        "r",
        f"""<mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"
          xmlns:wps="{shapes}" xmlns:v="urn:schemas-microsoft-com:vml"><mc:Choice Requires="wps"><w:drawing>
        <wp:anchor behindDoc="0" simplePos="0" relativeHeight="1"
          locked="0" layoutInCell="1" allowOverlap="1">
        <wp:simplePos x="0" y="0"/>
        <wp:positionH relativeFrom="page"><wp:posOffset>5000000</wp:posOffset></wp:positionH>
        <wp:positionV relativeFrom="page"><wp:posOffset>900000</wp:posOffset></wp:positionV>
        <wp:extent cx="1800000" cy="3000000"/><wp:wrapNone/><wp:docPr id="1" name="Box"/>
        <a:graphic><a:graphicData uri="{shapes}"><wps:wsp><wps:cNvSpPr txBox="1"/>
        <wps:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="1800000" cy="3000000"/></a:xfrm>
        <a:prstGeom prst="rect"/>{fill}</wps:spPr><wps:txbx>{content}</wps:txbx><wps:bodyPr/></wps:wsp>
        </a:graphicData></a:graphic></wp:anchor></w:drawing></mc:Choice>
        <mc:Fallback><w:pict><v:rect><v:textbox>{content}</v:textbox></v:rect></w:pict></mc:Fallback>
        </mc:AlternateContent>""",
    )


def saved(document):
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def resume():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Zoë Okafor-Müller"
    footer = document.sections[0].footer.paragraphs[0]
    footer.text = "Page "
    footer._p.append(xml("fldSimple", "<w:r><w:t>1</w:t></w:r>", 'w:instr="PAGE"'))

    target = document.part.relate_to(
        "https://example.org/zoe", f"{RELATIONSHIPS}/hyperlink", is_external=True
    )
    document.add_paragraph("See ")._p.append(
        xml("hyperlink", "<w:r><w:t>my work</w:t></w:r>", f'r:id="{target}"')
    )
    document.add_heading("Experience", 1)

    base, child = (document.styles.add_style(name, 1) for name in ("Entry", "Job"))
    base.font.bold, base.font.size = True, Pt(13)
    child.base_style, child.font.italic, child.paragraph_format.space_before = base, True, Pt(20)
    job = document.add_paragraph("Charge Nurse\t", child)
    job.add_run("2019 – 2023").bold = False
    document.add_paragraph("Led the night shift", "List Bullet")
    document.add_paragraph("– Trained new staff")
    document.add_paragraph("Ольга and 佐々木")

    tricks = document.add_paragraph("Wound care")
    tricks.add_run(" vanished").font.hidden = True
    tricks.add_run(" whitened").font.color.rgb = WHITE
    tricks.add_run(" shrunken").font.size = Pt(2)

    rail, band = document.add_table(2, 2).rows
    rail.cells[0].text, rail.cells[1].text = "2015 – 2019", "Staff Nurse"
    rail.cells[1].add_paragraph("Halden Hospital")
    band.cells[0]._tc.get_or_add_tcPr().append(xml("shd", attributes='w:val="clear" w:fill="1F3A5F"'))
    band.cells[0].paragraphs[0].add_run("White on navy").font.color.rgb = WHITE
    document.add_paragraph("The end")._p.append(shape("Languages", "Welsh"))
    return saved(document)


@pytest.fixture(scope="module", params=["docx", "odt", "rtf", "doc"])
def document(request, tmp_path_factory):
    folder, format = tmp_path_factory.getbasetemp(), request.param
    (folder / "cv.docx").write_bytes(resume())
    if format != "docx":
        if not find_libreoffice():
            pytest.skip("needs LibreOffice")
        profile = f"-env:UserInstallation={(folder / 'libreoffice').as_uri()}"
        command = [find_libreoffice(), profile, "--headless", "--convert-to", format, "cv.docx"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    document = read_document((folder / f"cv.{format}").read_bytes())
    assert document.format == format
    return document


def line(document, text):
    (found,) = (line for line in document.lines if document.quote(line.span) == text)
    return found


def test_the_page_header_comes_first_and_page_numbers_are_furniture(document):
    assert document.text.startswith("Zoë Okafor-Müller\n")
    assert [document.quote(line.span)[:4] for line in document.lines if line.furniture] == ["Page"]


def test_styles_are_inherited_and_a_run_can_override_them(document):
    assert line(document, "Charge Nurse").words[0].style[:3] == (13, True, True)
    assert line(document, "2019 – 2023").words[0].style[:3] == (13, False, True)
    assert line(document, "Charge Nurse").gap >= 20


def test_a_heading_style_marks_its_line(document):
    assert line(document, "Experience").ruled
    assert not line(document, "Charge Nurse").ruled


def test_tabs_and_the_cells_of_a_rail_stand_beside_each_other(document):
    assert "Charge Nurse\t2019 – 2023\n" in document.text
    assert "2015 – 2019\tStaff Nurse\nHalden Hospital\n" in document.text


def test_list_items_and_typed_markers_are_both_bullets(document):
    bullets = [document.quote(line.span) for line in document.lines if line.bullet]
    assert bullets == ["Led the night shift", "Trained new staff"]


def test_other_scripts_survive(document):
    assert "Ольга and 佐々木" in document.text


def test_a_link_is_anchored_on_its_visible_text(document):
    links = [(document.quote(link.span), link.target) for link in document.links]
    assert links == [("my work", "https://example.org/zoe")]


def test_hidden_white_and_tiny_text_goes_to_a_notice(document):
    assert "\nWound care\n" in document.text
    assert [(n.code, n.detail) for n in document.notices] == [("hidden-text", "vanished whitened shrunken")]


def test_white_text_on_a_dark_cell_is_visible(document):
    assert "White on navy" in document.text


def test_a_text_box_is_read_once_as_its_own_column(document):
    assert line(document, "Languages").column == line(document, "Welsh").column
    assert line(document, "Welsh").column != line(document, "The end").column


def test_a_sidebar_box_does_not_interrupt_the_job_it_is_anchored_in():
    source = docx.Document()
    source.add_paragraph("Head Chef")
    source.add_paragraph("Calder Hotel")._p.append(shape("Skills", *["Pastry"] * 5))
    document = read_document(saved(source))
    assert document.text.startswith("Head Chef\nCalder Hotel\nSkills\n")
    assert line(document, "Skills").order < line(document, "Calder Hotel").order


def test_white_text_in_a_dark_box_is_visible():
    source = docx.Document()
    navy = '<a:solidFill><a:schemeClr val="tx2"/></a:solidFill>'
    source.add_paragraph()._p.append(shape("Ana Silva", fill=navy, colour="FFFFFF"))
    document = read_document(saved(source))
    assert (document.text, document.notices) == ("Ana Silva", ())


def test_white_text_that_may_lie_on_a_floating_band_is_kept_and_pointed_out():
    source = docx.Document()
    paragraph = source.add_paragraph()
    paragraph._p.append(shape(fill='<a:solidFill><a:srgbClr val="222222"/></a:solidFill>'))
    paragraph.add_run("Ana Silva").font.color.rgb = WHITE
    document = read_document(saved(source))
    assert document.text == "Ana Silva"
    assert [(notice.code, notice.detail) for notice in document.notices] == [("pale-text", "Ana Silva")]


def test_revisions_are_read_as_accepted_and_content_controls_as_text():
    source = docx.Document()
    source.add_paragraph("Head ")._p.extend(
        [
            xml("del", "<w:r><w:delText>Cook</w:delText></w:r>"),
            xml("moveFrom", "<w:r><w:t>Porter</w:t></w:r>"),
            xml("ins", "<w:r><w:t>Ch</w:t></w:r>"),
            xml("sdt", "<w:sdtContent><w:r><w:t>ef</w:t></w:r></w:sdtContent>"),
        ]
    )
    document = read_document(saved(source))
    assert (document.text, len(document.lines[0].words)) == ("Head Chef", 2)


def test_a_table_that_lays_out_the_page_is_read_column_by_column():
    source = docx.Document()
    rows = source.add_table(4, 2).rows
    for index, names in enumerate([("Contact", "Experience"), ("Skills", "Education")]):
        for heading, body, name in zip(rows[2 * index].cells, rows[2 * index + 1].cells, names, strict=True):
            heading.add_paragraph(name, "Heading 1")
            for number in range(4):
                body.add_paragraph(f"{name} line {number}")
    document = read_document(saved(source))
    headings = [(document.quote(line.span), line.column) for line in document.lines if line.ruled]
    assert headings == [("Contact", 1), ("Skills", 1), ("Experience", 2), ("Education", 2)]


def test_dates_in_a_right_hand_cell_stand_beside_the_top_of_their_entry():
    source = docx.Document()
    left, right = source.add_table(1, 2).rows[0].cells
    left.text, right.text = "Driver", "2020 – 2024"
    left.add_paragraph("Kestrel Freight")
    right.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT
    assert read_document(saved(source)).text == "Driver\t2020 – 2024\nKestrel Freight"


def test_a_docx_that_only_wraps_a_web_page_is_read():
    source = docx.Document()
    page = Part(PackURI("/word/page.html"), "text/html", b"<h1>Ana Silva</h1><p>Nurse", source.part.package)
    target = source.part.relate_to(page, f"{RELATIONSHIPS}/aFChunk")
    source.element.body.insert(0, xml("altChunk", attributes=f'r:id="{target}"'))
    assert read_document(saved(source)).text == "Ana Silva\nNurse"


def test_rtf_code_pages_escapes_and_fallbacks_are_decoded():
    fonts = rb"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 Arial;}{\f2\fcharset128 MS Gothic;}}"
    body = rb"Ren\'e9e \{x\} {\f1 \'ce\'eb\'ff} {\f2 \'93\'8c\'8b\'9e} \u321?ukasz \u-10174?\u-8265?"
    document = read_document(rb"{\rtf1\ansi\ansicpg1252" + fonts + rb"{\*\generator X;}" + body + b"}")
    assert document.text == "Renée {x} Оля 東京 Łukasz 𠮷"


def with_inserted(data, content_type):
    document = docx.Document()
    document.add_paragraph("Before")
    part = Part(PackURI("/word/inserted.dat"), content_type, data, document.part.package)
    target = document.part.relate_to(part, f"{RELATIONSHIPS}/aFChunk")
    document.element.body.insert(1, xml("altChunk", attributes=f'r:id="{target}"'))
    document.add_paragraph("After")
    return saved(document)


def one_paragraph(text):
    document = docx.Document()
    document.add_paragraph(text)
    return saved(document)


@pytest.mark.parametrize(
    ("content_type", "data"),
    [
        ("application/vnd.openxmlformats-officedocument.wordprocessingml.document", one_paragraph("Zoë")),
        ("application/rtf", rb"{\rtf1\ansi Zo\'eb\par}"),
        ("application/xhtml+xml", '<?xml version="1.0"?><html><body><p>Zoë</p></body></html>'.encode()),
        ("text/html", b"Zo&euml;"),
        ("text/plain", "Zoë".encode("utf-16")),
        ("message/rfc822", b"Content-Type: text/html\n\n<p>Zo&euml;</p>"),
    ],
    ids=lambda value: value[-12:] if isinstance(value, str) else "",
)
def test_a_file_inserted_in_a_docx_is_read_in_its_place(content_type, data):
    assert read_document(with_inserted(data, content_type)).text == "Before\nZoë\nAfter"


def test_an_inserted_file_that_cannot_be_read_does_not_vanish():
    with pytest.raises(Refusal, match="Open it in Word"):
        read_document(with_inserted(b'<?xml version="1.0"?><package/>', "application/xml"))


def test_each_font_of_an_rtf_file_has_its_own_code_page():
    fonts = rb"{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset204 B;}{\f2\cpg1250 C;}}"
    data = (
        rb"{\rtf1\ansi\ansicpg1251\deff1" + fonts + rb"\'ca\'e8\'ec {\f0 Nestl\'e9} {\f2 \'a3\'f3d\'9f}\par}"
    )
    assert read_document(data).text == "Ким Nestlé Łódź"
