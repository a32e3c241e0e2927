"""Tell a file's format from its content. The web process imports this, so it loads no reader."""

import io
import re
import zipfile
import zlib
from typing import IO

import chardet
import olefile

MAX_FILE_SIZE = 50 * 2**20
PICTURES = ("png", "jpeg", "webp", "heic", "avif", "tiff")
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_LONGEST_DIRECTORY = 10 * 2**20  # of a ZIP: a kilobyte for each of 10,000 files
_BY_SIGNATURE = {
    "image/png": "png",
    "image/jpeg": "jpeg",
    "image/webp": "webp",
    "image/gif": "gif",
    "image/tiff": "tiff",
    "image/heic": "heic",
    "image/heif": "heic",
    "image/avif": "avif",
    "application/vnd.rar": "rar",
    "application/x-7z-compressed": "7z",
    "application/gzip": "gzip",
}
# Streams at the root of an OLE file. Office wraps a password-protected DOCX in one.
_OLE_STREAMS = {
    "EncryptedPackage": "encrypted",
    "__properties_version1.0": "email",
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
    r"^#{1,6}[ \xa0]+[^\s#](?:[^\n]*[^\s#])?[ \t\r]*$"
    r"|(?<![*\w])\*\*[^\s*][^*\n]{0,200}\*\*(?!\*)"
    r"|\[[^\]\n]{1,200}\]\((?:https?|mailto|tel):",
    re.MULTILINE,
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def sniff(data: bytes) -> str:
    """Name the format.

    Readable: pdf, docx, odt, doc, rtf, html, markdown, txt and the `PICTURES`. An archive of files: zip.
    Anything else gets a name that `formats.read_document` explains, down to "empty" and "unknown".
    """
    if not data:
        return "empty"
    if data.startswith(ZIP_SIGNATURES):
        return sniff_zip(io.BytesIO(data))
    if data.startswith(olefile.MAGIC):
        return _sniff_ole(data)
    head = data[:_HEAD]
    detected = chardet.detect(head)
    if name := _BY_SIGNATURE.get(detected["mime_type"] or ""):
        return name
    # Mail gateways and download scripts put bytes before the header, and viewers accept that.
    if data.startswith(b"%PDF-") or _PDF.search(data[:1100]):
        return "pdf"
    return _sniff_text(head.decode(detected["encoding"] or "utf-8", "replace"))


def open_ole(data: bytes) -> olefile.OleFileIO:
    """olefile believes the sizes that the header gives its tables, and follows a loop for that long."""
    sectors = (int.from_bytes(data[start : start + 4], "little") for start in (44, 64, 72))
    if max(sectors) > 109 + len(data) // 8192:
        raise ValueError("The tables are larger than the file needs.")
    return olefile.OleFileIO(io.BytesIO(data))


def _sniff_ole(data: bytes) -> str:
    try:
        with open_ole(data) as file:
            return next((name for stream, name in _OLE_STREAMS.items() if file.exists(stream)), "unknown")
    except Exception:  # noqa: BLE001 (olefile raises anything at all on a damaged file)
        return "doc"  # the likeliest, and LibreOffice can recover some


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


def _sniff_text(head: str) -> str:
    text = head.rstrip("\0").lstrip("\ufeff").lstrip()
    if text.startswith("{\\rtf"):
        return "rtf"
    if not head.strip("\0") or len(_CONTROL.findall(text)) > len(text) / 50:
        return "unknown"
    if _MAIL.match(text[:4000]):
        return "email"
    if _HTML.search(text[:1500]):
        return "html"
    if text.startswith("<?xml"):
        return "xml"
    if _MARKDOWN.search(text):
        return "markdown"
    return "html" if len(_HTML_TAG.findall(text)) > (0 if text.startswith("<") else 3) else "txt"
