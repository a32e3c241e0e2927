"""What was sent, as single files: ZIPs and emails are opened, and what cannot be taken out gets a reason."""

import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import IO

from extraction.reading.sniff import MAX_FILE_SIZE, ZIP_SIGNATURES, has_huge_directory, sniff_zip
from recruiter.intake.emails import DamagedEmail, is_email, read_email
from recruiter.intake.zip_names import member_names

MB = 1024 * 1024
MAX_ZIP_ENTRIES = 10_000
MAX_EXPANDED_SIZE = 4096 * MB
MAX_DEPTH = 3  # of ZIPs and emails inside each other
LONGEST_NAME = 500

_SYSTEM_FILE = re.compile(r"(^|/)(__MACOSX/|\._[^/]*$|(\.DS_Store|Thumbs\.db|desktop\.ini)$)", re.IGNORECASE)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
_ENCRYPTED = 0x1
_LARGEST_LOCK_FILE = 1000  # bytes


@dataclass(frozen=True, slots=True)
class Incoming:
    """A file's content, or the reason why there is none."""

    name: str
    data: bytes = b""
    reason: str = ""
    email: str = ""  # the text of the email that it was attached to


@dataclass
class _Allowance:
    """Shared by a ZIP and the ZIPs inside it. Sizes are counted as read, since headers can lie."""

    entries: int
    size: int


def unpack(name: str, file: IO[bytes]) -> Iterator[Incoming]:
    return _unpack(label(name), file, _Allowance(MAX_ZIP_ENTRIES, MAX_EXPANDED_SIZE), depth=0)


def unpack_email(name: str, data: bytes) -> Iterator[Incoming]:
    """For what is known to be an email, however few headers it has."""
    return _detach(label(name), data, _Allowance(MAX_ZIP_ENTRIES, MAX_EXPANDED_SIZE), depth=1)


def is_system_file(name: str) -> bool:
    """What macOS and Windows leave in folders. Nobody meant to send it."""
    return bool(_SYSTEM_FILE.search(name))


def label(name: str) -> str:
    # Control characters, undecodable bytes, and the direction overrides that can disguise an extension.
    name = re.sub("[\0-\x1f\x7f\ud800-\udfff\u202a-\u202e\u2066-\u2069]", "\ufffd", name)
    return unicodedata.normalize("NFC", name)[-LONGEST_NAME:] or "unnamed"


def _unpack(name: str, file: IO[bytes], allowance: _Allowance, depth: int) -> Iterator[Incoming]:
    data = file.read(MAX_FILE_SIZE + 1)
    too_large = len(data) > MAX_FILE_SIZE
    whole = file if too_large else io.BytesIO(data)
    if data.startswith(ZIP_SIGNATURES) and not (too_large and depth) and sniff_zip(whole) == "zip":
        yield from _unzip(name, whole, allowance, depth + 1)
    elif too_large:
        yield Incoming(name, reason=f"The file is larger than {MAX_FILE_SIZE // MB} MB. Send a smaller copy.")
    elif not data:
        # Files are known by their content, so as a resume all empty ones would be one applicant.
        yield Incoming(name, reason="The file is empty. Ask for it to be sent again.")
    elif name.rpartition("/")[2].startswith("~$") and len(data) < _LARGEST_LOCK_FILE:
        yield Incoming(name, reason="Word keeps this file while a document is open. It is not the document.")
    elif is_email(name, data):
        yield from _detach(name, data, allowance, depth + 1)
    else:
        yield Incoming(name, data)


def _detach(name: str, data: bytes, allowance: _Allowance, depth: int) -> Iterator[Incoming]:
    if depth > MAX_DEPTH:
        yield Incoming(name, reason=f"Emails are opened {MAX_DEPTH} levels deep. Send this one's files.")
        return
    try:
        email = read_email(data)
    except DamagedEmail:
        yield Incoming(name, reason="The email is damaged. Open it, save the resume in it, and send that.")
        return
    if len(email.attachments) > allowance.entries:
        yield Incoming(name, reason=f"The email has more than {MAX_ZIP_ENTRIES:,} files. Send them in parts.")
    elif email.attachments:
        allowance.entries -= len(email.attachments)
        for file_name, content in email.attachments:
            path = label(f"{name}/{file_name}")
            for each in _unpack(path, io.BytesIO(content), allowance, depth):
                yield replace(each, email=each.email or email.transcript)
    elif email.body:
        yield Incoming(label(f"{name}/{email.body_name}"), email.body, email=email.transcript)
    else:
        yield Incoming(name, reason="The email has no attachment and no text.")


def _unzip(name: str, file: IO[bytes], allowance: _Allowance, depth: int) -> Iterator[Incoming]:
    if depth > MAX_DEPTH:
        yield Incoming(name, reason=f"ZIPs are opened {MAX_DEPTH} levels deep. Unpack this one first.")
        return
    too_many = Incoming(name, reason=f"The ZIP has more than {MAX_ZIP_ENTRIES:,} files. Send it in parts.")
    if has_huge_directory(file):
        yield too_many
        return
    try:
        archive = zipfile.ZipFile(file)
    except _ZIP_ERRORS:
        yield Incoming(name, reason="The ZIP is damaged or cut off. Make it again and send the new one.")
        return
    with archive:
        named = zip(member_names(archive.infolist()), archive.infolist(), strict=True)
        members = [(path, each) for path, each in named if not (path.endswith("/") or is_system_file(path))]
        if not members:
            yield Incoming(name, reason="The ZIP has no files in it.")
        elif len(members) > allowance.entries:
            yield too_many
        elif sum(min(member.file_size, MAX_FILE_SIZE) for _, member in members) > MAX_EXPANDED_SIZE:
            size = f"The ZIP holds more than {MAX_EXPANDED_SIZE // MB:,} MB"
            yield Incoming(name, reason=f"{size}, so none of it was taken. Send it in parts.")
        else:
            allowance.entries -= len(members)
            for path, member in members:
                yield from _take_out(label(f"{name}/{path}"), archive, member, allowance, depth)


def _take_out(
    name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo, allowance: _Allowance, depth: int
) -> Iterator[Incoming]:
    if member.flag_bits & _ENCRYPTED:
        yield Incoming(name, reason="The ZIP is password-protected. Unpack it and send the files.")
    elif allowance.size <= 0:
        reason = f"The ZIP holds more than {MAX_EXPANDED_SIZE // MB:,} MB. Send the rest separately."
        yield Incoming(name, reason=reason)
    # Python expands bzip2 and LZMA without a bound, however little is asked for.
    elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        yield Incoming(name, reason="The ZIP uses an unusual compression. Unpack it and send the files.")
    else:
        try:
            with archive.open(member) as file:
                data = file.read(MAX_FILE_SIZE + 1)
        except _ZIP_ERRORS:
            yield Incoming(name, reason="This file is damaged inside the ZIP. Send it again.")
        else:
            allowance.size -= len(data)
            yield from _unpack(name, io.BytesIO(data), allowance, depth)
