"""Files past each limit, read by a process that the system stops if it takes much memory or time."""

import io
import json
import os
import struct
import subprocess
import sys
import zipfile
import zlib
from base64 import a85encode
from pathlib import Path

import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption

from recruiter.intake import unpacking
from tests.support.compound_files import compound_file
from tests.support.pages import Pages

MB = 2**20
# Each file is read in a child of its own, so that the caps are for one file and a failure names it.
PROGRAM = """
import json, os, resource, sys
from pathlib import Path
import psutil
from extraction import batch
from extraction.reading import txt
from extraction.reading.ocr import image
from extraction.reading.office import docx, odt, rtf
from extraction.reading.pdf import reader
from extraction.reading.web import html, markdown
from extraction.reading.formats import read_document
from extraction.refusal import Refusal
from recruiter.intake import unpacking
from recruiter.search import syntax

def outcome(path):
    try:
        if path.suffix == ".query":
            return repr(syntax.parse(path.read_text()))
        if path.suffix == ".upload":
            with path.open("rb") as file:
                return " ".join({each.reason or "Stored" for each in unpacking.unpack("sent", file)})
        return "Read: " + read_document(batch._contents(path)).text[:100]
    except (Refusal, syntax.QueryError) as error:
        return str(error)

for path in map(Path, sys.argv[1:]):
    if os.fork() == 0:
        memory = psutil.Process().memory_info().vms + 256 * 2**20
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        print(json.dumps({path.name: outcome(path)}), flush=True)
        os._exit(0)
    os.wait()
"""
HELLO = b"BT /F 12 Tf 50 700 Td (Maren Okafor) Tj ET "
FORM = b"/Subtype/Form/BBox[0 0 595 842]"


def deflated_zeros(megabytes):
    """One megabyte's blocks, repeated: compressing them all would take longer than the test."""
    deflater = zlib.compressobj()
    first, block = (deflater.compress(bytes(MB)) + deflater.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + block * (megabytes - 1)


def stream(data, entries=b"", filter=None):
    filter, data = (filter, data) if filter else (b"/FlateDecode", zlib.compress(data, 1))
    return b"<<%b/Filter%b/Length %d>>\nstream\n%b\nendstream" % (entries, filter, len(data), data)


def pdf(content, *objects, pages=1, box=b"0 0 595 842"):
    """The further objects are the XObjects /X0, /X1 and so on."""
    named = b"".join(b"/X%d %d 0 R" % (index, index + 4) for index in range(len(objects)))
    resources = b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/XObject<<%b>>>>" % named
    kids = b" ".join(b"%d 0 R" % (4 + len(objects) + index) for index in range(pages))
    bodies = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%b]>>" % (pages, kids),
        content if content.startswith(b"<<") else stream(content),
        *objects,
        *[b"<</Type/Page/Parent 2 0 R/MediaBox[%b]/Contents 3 0 R/Resources%b>>" % (box, resources)] * pages,
    ]
    file, table = b"%PDF-1.7\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(bodies) + 1)
    for number, body in enumerate(bodies, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    trailer = b"trailer\n<</Root 1 0 R/Size %d>>\nstartxref\n%d\n%%%%EOF" % (len(bodies) + 1, len(file))
    return file + table + trailer


def with_picture(side, megabytes, copies=1):
    entries = b"/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceRGB/BitsPerComponent 8" % (side, side)
    picture = stream(deflated_zeros(megabytes), entries, b"/FlateDecode")
    return pdf(HELLO + b"99 0 0 99 0 0 cm /X0 Do", *[picture] * copies)


def with_forms(depth, calls):
    return pdf(
        HELLO + b"/X0 Do", *(stream(b"/X%d Do " % (level + 1) * calls, FORM) for level in range(depth))
    )


def encrypted_bomb():
    pages = Pages(encrypt=StandardEncryption("", "owner"), pageCompression=1).text(50, 50, "Maren Okafor")
    pages.canvas.addLiteral(" " * 101 * MB)
    return pages.pdf()


def full_pages(count):
    line = b"(%b) '" % (b"Planned menus and trained cooks " * 6)
    return pdf(b"BT /F 6 Tf 7 TL 20 830 Td " + line * 110 + b" ET", pages=count)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(output := io.BytesIO(), "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return output.getvalue()


def zip_bomb(name, megabytes, copies=1, **others):
    """Written as stored and then marked as deflated, since `zipfile` takes no ready-made blocks."""
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        for other, data in others.items():
            archive.writestr(other, data)
        checksum = 0
        for _ in range(megabytes):
            checksum = zlib.crc32(bytes(MB), checksum)
        blocks = deflated_zeros(megabytes)[2:] + b"\x03\x00"  # with no zlib header, and an end
        for copy in range(copies):
            archive.writestr(name.format(copy), blocks)
            member = archive.filelist[-1]
            member.compress_type, member.file_size, member.CRC = (
                zipfile.ZIP_DEFLATED,
                megabytes * MB,
                checksum,
            )
    return output.getvalue()


def long_directory(count):
    archive = zipped({"a": b""})
    start, end = archive.index(b"PK\x01\x02"), archive.index(b"PK\x05\x06")
    directory = archive[start:end] * count
    size = len(directory).to_bytes(4, "little")
    return archive[:start] + directory + archive[end : end + 12] + size + archive[end + 16 :]


def nested_zip(depth):
    return zipped({"inner": nested_zip(depth - 1)}) if depth else b"Maren Okafor"


def png(width, height):
    Image.new("1", (width, height)).save(output := io.BytesIO(), "PNG")
    return output.getvalue()


def tiff(*sides):
    first, *rest = (Image.new("1", (side, side)) for side in sides)
    first.save(output := io.BytesIO(), "TIFF", save_all=True, append_images=rest, compression="group4")
    return output.getvalue()


def heic(side):
    """A real one that claims this size."""
    data = (Path(__file__).parent / "ocr/sideways.heic").read_bytes()
    start = data.index(b"ispe") + 8
    return data[:start] + side.to_bytes(4) * 2 + data[start + 8 :]


def looping_msg():
    """Its header claims millions of table sectors, and the list of them leads back to itself."""
    data, sectors = bytearray(compound_file({"__properties_version1.0": bytes(32)})), 4_000_000
    struct.pack_into("<I", data, 44, 109 + 1023 * sectors)
    struct.pack_into("<II", data, 68, len(data) // 4096 - 1, sectors)
    return bytes(data) + struct.pack("<1024I", *[0] * 1023, len(data) // 4096 - 1)


def referring(tag, targets):
    """The parts of a DOCX whose body refers to each of the targets."""
    references = "".join(f'<{tag} id="{number}"/>' for number in range(len(targets)))
    relationships = "".join(f'<r Id="{number}" Target="{name}"/>' for number, name in enumerate(targets))
    return {
        "word/document.xml": f"<document><body>{references}</body></document>",
        "word/_rels/document.xml.rels": f"<rs>{relationships}</rs>",
    }


def inserted_docx(depth):
    inner = inserted_docx(depth - 1) if depth else b"Maren Okafor"
    return zipped({**referring("altChunk", ["inner"] * 10), "word/inner": inner})


def docx(body):
    return zipped({"word/document.xml": b"<document><body>%b</body></document>" % body})


ODT = "application/vnd.oasis.opendocument.text"
CASES = {
    "size.pdf": (lambda: pdf(HELLO) + bytes(50 * MB), "over 50 MB"),
    "pages.pdf": (lambda: pdf(HELLO, pages=2000), "2000 pages, and the limit is 60"),
    "page-of-characters.pdf": (lambda: pdf(b"BT /F 9 Tf (%b) Tj" % (b"a" * 9 * MB)), "40,000 characters"),
    "characters.pdf": (lambda: full_pages(60), "300,000 characters"),
    "bomb.pdf": (lambda: pdf(stream(deflated_zeros(900), filter=b"/FlateDecode")), "100 MB"),
    "double-bomb.pdf": (
        lambda: pdf(stream(zlib.compress(deflated_zeros(9000)), filter=b"[/Fl/Fl]")),
        "100 MB",
    ),
    "ascii-bomb.pdf": (
        lambda: pdf(stream(a85encode(deflated_zeros(600)) + b"~>", filter=b"[/ASCII85Decode/FlateDecode]")),
        "100 MB",
    ),
    "encrypted-bomb.pdf": (encrypted_bomb, "100 MB"),
    "pixels.pdf": (lambda: with_picture(60_000, 1), "160 megapixels"),
    "picture-bomb.pdf": (lambda: with_picture(100, 900), "pictures in the PDF need too much memory"),
    "pictures.pdf": (lambda: with_picture(100, 300, copies=50), "pictures in the PDF need too much memory"),
    "huge-page.pdf": (
        lambda: pdf(b"2000 0 0 2000 0 0 cm " + HELLO, box=b"0 0 1190000 1684000"),
        "Read: Maren Okafor",
    ),
    "instructions.pdf": (lambda: pdf(HELLO + b"0 0 m " * 2 * MB), "too intricate"),
    "shapes.pdf": (lambda: pdf(HELLO + b"0 0 1 1 re f " * 700_000), "too intricate"),
    "one-path.pdf": (lambda: pdf(HELLO + b"0 0 1 1 re " * 900_000 + b"f"), "too intricate"),
    "saved-states.pdf": (lambda: pdf(HELLO + b"q " * 4 * MB), "too intricate"),
    "deep-forms.pdf": (lambda: with_forms(depth=500, calls=1), "too intricate"),
    "multiplying-forms.pdf": (lambda: with_forms(depth=12, calls=10), "too intricate"),
    "form-in-itself.pdf": (lambda: pdf(HELLO + b"/X0 Do", stream(b"/X0 Do", FORM)), "Read: Maren Okafor"),
    "pixels.png": (lambda: png(12_000, 12_000), "80 megapixels"),
    "pixels.tiff": (lambda: tiff(100, 10_000), "80 megapixels"),
    "pages.tiff": (lambda: tiff(*[100] * 500), "more than 60 pages"),
    "pixels.heic": (lambda: heic(10_000), "80 megapixels"),
    "picture-bomb.docx": (lambda: zip_bomb("word/a", 600, **referring("blip", ["a"])), "100 MB"),
    "multiplying-inserts.docx": (lambda: inserted_docx(8), "2,000 parts"),
    "bomb.docx": (lambda: zip_bomb("word/document.xml", 600), "20 MB"),
    "bomb.odt": (lambda: zip_bomb("content.xml", 600, mimetype=ODT), "20 MB"),
    "tags.docx": (lambda: docx(b"<p/>" * 4_000_000), "500,000 XML tags"),
    "nesting.docx": (lambda: docx(b"<tbl><tr><tc>" * 9000 + b"</tc></tr></tbl>" * 9000), "nested too deeply"),
    "characters.docx": (lambda: docx(b"<p><r><t>%b</t></r></p>" % (b"a " * 4 * MB)), "300,000 characters"),
    "tokens.rtf": (lambda: b"{\\rtf1" + b"\\b" * 5 * MB, "too complex"),
    "nesting.rtf": (lambda: b"{\\rtf1" + b"{" * 5 * MB, "nested too deeply"),
    "characters.rtf": (lambda: b"{\\rtf1 " + b"a " * 10 * MB + b"}", "300,000 characters"),
    "size.html": (lambda: b"<html>" + b"a " * 10 * MB, "2,000,000 characters"),
    "tags.html": (lambda: b"<html>" + b"<p>" * 600_000, "30,000 tags"),
    "nesting.html": (lambda: b"<html>" + b"<div>" * 29_000, "nested too deeply"),
    "size.txt": (lambda: b"a " * 10 * MB, "5 MB"),
    "lines.txt": (lambda: b"a\n" * 2 * MB, "20,000 lines"),
    "characters.txt": (lambda: b"a " * 2 * MB, "300,000 characters"),
    "characters.md": (lambda: b"# Maren\n" + b"*a* " * 450_000, "300,000 characters"),
    "size.upload": (lambda: zip_bomb("cv.pdf", 600), "larger than 50 MB"),
    "entries.upload": (lambda: zipped(dict.fromkeys(map(str, range(10_001)), b""), 0), "10,000 files"),
    "directory.upload": (lambda: long_directory(1_100_000), "10,000 files"),
    "nesting.upload": (lambda: nested_zip(50), "3 levels deep"),
    "expanded.upload": (lambda: zip_bomb("{}.pdf", 49, copies=200), "4,096 MB"),
    "bzip2.upload": (lambda: zipped({"mimetype": bytes(200 * MB)}, zipfile.ZIP_BZIP2), "unusual compression"),
    "loop.upload": (looping_msg, "Stored"),
    "length.query": (lambda: b"(a OR " * MB, "the most is 1,000"),
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    for name, (build, _) in CASES.items():
        (folder / name).write_bytes(build())
    command = [sys.executable, "-c", PROGRAM, *(folder / name for name in CASES)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    printed = subprocess.check_output(command, cwd=Path(__file__).parents[3], env=environment, text=True)
    for name in CASES:
        (folder / name).unlink()
    return {name: said for line in printed.splitlines() for name, said in json.loads(line).items()}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems ignore the cap on memory")
@pytest.mark.parametrize("name", CASES)
def test_a_file_past_a_limit_gets_a_clear_answer_within_the_caps(outcomes, name):
    assert CASES[name][1] in outcomes.get(name, "The reader crashed, or was stopped at a cap.")


def test_zips_inside_a_zip_share_its_limit_on_expanded_size(monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_EXPANDED_SIZE", 9000)
    archive = zipped(dict.fromkeys("abc", zipped({"cv.txt": b"a" * 5000})))
    unpacked = unpacking.unpack("sent", io.BytesIO(archive))
    assert ["holds more than" in each.reason for each in unpacked] == [False, False, True]
