import io
import subprocess
import sys
import zipfile
from random import Random

import pytest
from PIL import Image

from extraction.reading.formats import read_document
from extraction.reading.office import libreoffice, package
from extraction.reading.sniff import sniff
from extraction.refusal import Refusal
from extraction.samples.generate import generate
from tests.support.compound_files import compound_file

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)


def zipped(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return output.getvalue()


def picture(format):
    output = io.BytesIO()
    Image.new("RGB", (8, 8)).save(output, format)
    return output.getvalue()


def refusal_of(data):
    with pytest.raises(Refusal) as caught:
        read_document(data)
    return caught.value


@pytest.mark.parametrize(
    ("producer", "format"),
    [("reportlab", "pdf"), ("docx", "docx"), ("html", "html"), ("txt", "txt"), ("markdown", "markdown")],
)
def test_content_alone_decides_the_format(producer, format):
    assert read_document(generate(1, layout="classic", producer=producer).data).format == format


@pytest.mark.parametrize(
    ("data", "format"),
    [
        (picture("PNG"), "png"),
        (picture("JPEG"), "jpeg"),
        (picture("WEBP"), "webp"),
        (b"X-Gateway: mail\r\n\r\n%PDF-1.7\n", "pdf"),
        (b"I wrote a parser for %PDF-1.7 files in two weeks and it worked.", "txt"),
        (zipped({"cv.pdf": b"%PDF-1.7", "word/notes.txt": b""}), "zip"),
        ("<html><body>Ольга</body></html>".encode("utf-16"), "html"),
        (b"Ana Silva <ana@example.org>\nC# and F#\n### SKILLS ###", "txt"),
        (compound_file({"WordDocument": b"1", "ObjectPool": {"EncryptedPackage": b"2"}}), "doc"),
        (b"BMW Group, MZ Motorrad\nID3 engineer", "txt"),
        (b"\xef\xbb\xbf{\\rtf1 Ana}", "rtf"),
    ],
    ids=lambda value: "data" if isinstance(value, bytes) else value,
)
def test_sniffing_is_not_misled_by_lookalikes(data, format):
    assert sniff(data) == format


def test_sniffing_loads_no_reader():
    heavy = "{'lxml', 'PIL', 'pdfplumber', 'pypdfium2', 'numpy'}"
    code = f"import sys, extraction.reading.formats; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("data", "code", "cause"),
    [
        (b"", "empty", "empty"),
        (b" \r\n\t\r\n", "no-text", "No text"),
        (b"<html><p hidden>Python</p></html>", "no-text", "hidden"),
        (compound_file({"EncryptedPackage": b"1"}), "password", "password"),
        (compound_file({"Workbook": b"1"}), "unsupported", "spreadsheet"),
        (zipped({"xl/workbook.xml": ""}), "unsupported", "spreadsheet"),
        (zipped({"Index/Document.iwa": ""}), "unsupported", "Pages"),
        (zipped({"cv.txt": "Ana"}), "unsupported", "ZIP"),
        (b"From: a@example.org\nMIME-Version: 1.0\nContent-Type: text/plain\n\nHi", "unsupported", "email"),
        (picture("GIF"), "unsupported", "GIF"),
        (Random(0).randbytes(4000), "unsupported", "not a kind of file"),
        (bytes(4000), "unsupported", "not a kind of file"),
        (b"{\\rtf1\\ansi Ana Silva\\par {\\b Nur", "damaged", "incomplete"),
        (b"word " * 70_000, "too-long", "300,000"),
        (b"\n" * 70_000 + b"Ana", "too-long", "lines"),
        (b"<html>" + b"<b></b>" * 300_000, "too-large", "2,000,000"),
        (b"<html>" + b"<p>" * 60_000, "too-large", "tags"),
        (b"<html>" + b"<div>" * 20_000, "too-large", "nested"),
        (b"{\\rtf1" + b"{" * 20_000, "too-large", "nested"),
        (b"word " * 2**21, "too-large", "5 MB"),
        (zipped({"word/document.xml": b"<d>" + b"<p/>" * 600_000 + b"</d>"}), "too-large", "XML tags"),
    ],
    ids=lambda value: "data" if isinstance(value, bytes) else value,
)
def test_a_refusal_names_the_cause(data, code, cause):
    refusal = refusal_of(data)
    assert refusal.code == code
    assert cause in refusal.reason


@pytest.mark.parametrize("producer", ["docx", "png"])
def test_a_file_that_was_cut_off_is_called_incomplete(producer):
    data = generate(2, producer=producer).data
    assert "incomplete" in refusal_of(data[: len(data) // 2]).reason


def test_an_odt_with_a_password_says_so():
    manifest = "<manifest><file-entry><encryption-data/></file-entry></manifest>"
    data = zipped({"mimetype": "application/vnd.oasis.opendocument.text", "META-INF/manifest.xml": manifest})
    assert refusal_of(data).code == "password"


def test_a_docx_that_expands_past_the_limit_is_refused():
    data = zipped({"word/document.xml": b"<document>" + b" " * package.MAX_EXPANDED + b"</document>"})
    assert len(data) < 50_000
    assert refusal_of(data).code == "too-large"


def test_xml_entities_are_never_expanded(tmp_path):
    (tmp_path / "secret").write_text("secret")
    entity = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    data = zipped({"word/document.xml": f"{entity}<document><p><r><t>Ana &e;</t></r></p></document>"})
    assert "entities" in refusal_of(data).reason


def test_an_old_word_file_names_the_missing_converter(monkeypatch):
    monkeypatch.setattr(libreoffice, "find_libreoffice", lambda: None)
    refusal = refusal_of(compound_file({"WordDocument": b"1"}))
    assert refusal.code == "no-converter"
    assert "LibreOffice" in refusal.reason


def test_a_converter_that_hangs_is_stopped(monkeypatch, tmp_path):
    program = tmp_path / "soffice"
    program.write_text("#!/bin/sh\nsleep 600\n")
    program.chmod(0o700)
    monkeypatch.setattr(libreoffice, "find_libreoffice", lambda: str(program))
    monkeypatch.setattr(libreoffice, "_SECONDS", 0.1)
    assert refusal_of(OLE).code == "too-slow"


@pytest.mark.parametrize("producer", ["html", "txt", "markdown"])
def test_damage_to_a_text_format_loses_only_what_it_touches(producer):
    sample, random = generate(3, language="fr", layout="classic", producer=producer), Random(producer)
    start = sample.data.rindex(sample.labels["emails"][0].encode()) + 100
    for _ in range(25):
        data = bytearray(sample.data)
        for _ in range(8):
            data[random.randrange(start, len(data))] = random.choice(b"<>&*|\t\n\r-=#\xe9\x00\"'")
        document = read_document(bytes(data))
        assert sample.labels["emails"][0] in document.text
        assert "\0" not in document.text
