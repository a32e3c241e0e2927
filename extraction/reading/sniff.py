"""Tell a file's format from its content. Standard library only: the web process imports this."""

import codecs
import io
import re
import zipfile
import zlib
from typing import IO

MAX_FILE_SIZE = 50 * 2**20
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_LONGEST_DIRECTORY = 10 * 2**20  # of a ZIP: a kilobyte for each of 10,000 files
_SIGNATURES = {
    b"\x89PNG\r\n\x1a\n": "png",
    b"\xff\xd8\xff": "jpeg",
    b"GIF87a": "gif",
    b"GIF89a": "gif",
    b"II*\x00": "tiff",
    b"MM\x00*": "tiff",
    b"Rar!\x1a\x07": "rar",
    b"7z\xbc\xaf\x27\x1c": "7z",
    b"\x1f\x8b\x08": "gzip",
}
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
# Stream names in the directory of an OLE file. Office wraps a password-protected DOCX in one.
_OLE_STREAMS = {
    "EncryptedPackage": "encrypted",
    "__substg1.0_": "email",
    "WordDocument": "doc",
    "Workbook": "spreadsheet",
    "PowerPoint Document": "presentation",
}
_ZIP_MEMBERS = {
    re.compile(r"word/document\d*\.xml"): "docx",
    re.compile(r"xl/workbook\.(xml|bin)"): "spreadsheet",
    re.compile(r"ppt/presentation\.xml"): "presentation",
    re.compile(r"Index/Document\.iwa"): "pages",
}
_MEDIA_TYPES = {
    b"application/vnd.oasis.opendocument.text": "odt",
    b"application/vnd.oasis.opendocument.spreadsheet": "spreadsheet",
    b"application/vnd.oasis.opendocument.presentation": "presentation",
}
_HEAD = 16_384
_PDF = re.compile(rb"%PDF-\d\.\d[^\r\n]{0,16}[\r\n]")
_HTML = re.compile(r"<!doctype\s+html|<(?:html|head|body)[\s>]", re.IGNORECASE)
_HTML_TAG = re.compile(r"</(?:p|div|h[1-6]|li|td|span|section)>|<br\s*/?>", re.IGNORECASE)
_MAIL = re.compile(r"(?=.*^MIME-Version:)(?=.*^Content-Type:)[\w-]+: ", re.I | re.M | re.S)
_MARKDOWN = re.compile(
    r"^#{1,6} +[^\s#](?:[^\n]*[^\s#])?[ \t\r]*$"
    r"|(?<![*\w])\*\*[^\s*][^*\n]{0,200}\*\*(?!\*)"
    r"|\[[^\]\n]{1,200}\]\((?:https?|mailto|tel):",
    re.MULTILINE,
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def sniff(data: bytes) -> str:
    """Name the format.

    Readable: pdf, docx, odt, doc, rtf, html, markdown, txt, png, jpeg, webp. An archive of files: zip.
    Anything else gets a name that `formats.read_document` explains, down to "empty" and "unknown".
    """
    if not data:
        return "empty"
    for signature, name in _SIGNATURES.items():
        if data.startswith(signature):
            return name
    if data.startswith(ZIP_SIGNATURES):
        return sniff_zip(io.BytesIO(data))
    if data.startswith(_OLE):
        found = (name for stream, name in _OLE_STREAMS.items() if stream.encode("utf-16-le") in data)
        return next(found, "doc")
    # Mail gateways and download scripts put bytes before the header, and viewers accept that.
    if data.startswith(b"%PDF-") or _PDF.search(data[:1100]):
        return "pdf"
    if data[:4] == b"RIFF" and data[8:12] == b"WEBP":
        return "webp"
    if data[4:8] == b"ftyp":
        return "heic" if data[8:12] in (b"heic", b"heix", b"mif1", b"avif") else "unknown"
    return _sniff_text(data[:_HEAD])


def wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, by the byte-order mark or else by where the zero bytes fall."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    head = data[:_HEAD].rstrip(b"\0")
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 40 and min(even, odd) <= max(even, odd) / 8:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def has_huge_directory(archive: IO[bytes]) -> bool:
    """`zipfile` loads the whole list of a ZIP's members on opening it, at ten times the list's size."""
    archive.seek(max(archive.seek(0, io.SEEK_END) - 2**16 - 200, 0))
    tail = archive.read()
    end = tail.rfind(b"PK\x05\x06")
    if end >= 76 and tail.startswith(b"PK\x06\x06", end - 76):  # ZIP64
        size = tail[end - 36 : end - 28]
    else:
        size = tail[end + 12 : end + 16] if end >= 0 else b""
    return int.from_bytes(size, "little") > _LONGEST_DIRECTORY


def sniff_zip(file: IO[bytes]) -> str:
    """Takes the whole file: the start of a ZIP of uncompressed documents reads as one of them."""
    if has_huge_directory(file):
        return "zip"
    try:
        with zipfile.ZipFile(file) as archive:
            names = archive.namelist()
            # Python expands bzip2 and LZMA without a bound, however little is asked for.
            if "mimetype" in names and archive.getinfo("mimetype").compress_type <= zipfile.ZIP_DEFLATED:
                with archive.open("mimetype") as member:
                    return _by_media_type(member.read(100)) or "zip"
    except (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError, OSError):
        # A cut-off archive has lost its directory, but its first member still says what it was.
        file.seek(0)
        head = file.read(200)
        return "docx" if b"[Content_Types].xml" in head[:100] else _by_media_type(head) or "zip"
    found = (name for pattern, name in _ZIP_MEMBERS.items() if any(map(pattern.fullmatch, names)))
    return next(found, "zip")


def _by_media_type(data: bytes) -> str | None:
    return next((name for media_type, name in _MEDIA_TYPES.items() if media_type in data), None)


def _sniff_text(head: bytes) -> str:
    # The marks of each format are ASCII, so the exact encoding doesn't matter yet.
    text = head.decode(wide_encoding(head) or "utf-8-sig", errors="replace").rstrip("\0").lstrip()
    if text.startswith("{\\rtf"):
        return "rtf"
    if not text or len(_CONTROL.findall(text)) > len(text) / 50:
        return "txt" if not text and head.strip(b"\0") else "unknown"
    if _MAIL.match(text[:4000]):
        return "email"
    if _HTML.search(text[:1500]):
        return "html"
    if text.startswith("<?xml"):
        return "xml"
    if _MARKDOWN.search(text):
        return "markdown"
    return "html" if len(_HTML_TAG.findall(text)) > (0 if text.startswith("<") else 3) else "txt"
