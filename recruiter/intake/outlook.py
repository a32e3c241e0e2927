"""An email that was dragged out of Outlook (.msg), rewritten in the standard format."""

import mimetypes
from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage
from typing import Any

import olefile
from oxmsg import Message
from oxmsg.attachment import Attachment
from oxmsg.storage import Storage

from extraction.reading.sniff import open_ole, sniff

_CONTENT_ID, _HIDDEN, _DISPLAY_NAME = 0x3712, 0x7FFE, 0x3001  # properties, from [MS-OXPROPS]
_FORWARDED = "__substg1.0_3701000D"
_PROPERTIES = "__properties_version1.0"


def is_message(data: bytes) -> bool:
    return data.startswith(olefile.MAGIC) and sniff(data) == "email"


def as_eml(data: bytes) -> bytes:
    """Raises anything at all on a damaged file."""
    with open_ole(data) as file:
        # All the streams are loaded, and a file can list the same bytes as many streams.
        if sum(entry.size for entry in file.direntries if entry) > 2 * len(
            data
        ):  # the root holds the small ones
            raise ValueError("The streams are larger than the file.")
        return _email(Storage.from_ole(file)).as_bytes()


def _email(storage: Storage) -> EmailMessage:
    message, email = Message(storage), EmailMessage()
    email["From"] = _one_line(message.sender or "") or "unknown"
    email["Subject"] = _one_line(message.subject)
    if message.sent_date:
        email["Date"] = message.sent_date
    email.set_content(message.body or message.html_body or "", "plain" if message.body else "html")
    if message.body and message.html_body:
        email.add_alternative(message.html_body, "html")
    for attached in storage.iter_attachment_storages():
        for content, options in _attachment(attached):
            email.add_attachment(content, **options)
    return email


def _attachment(storage: Storage) -> Iterator[tuple[EmailMessage | bytes, dict[str, Any]]]:
    attachment = Attachment(storage)
    properties = attachment.properties
    name = _one_line(attachment.file_name or properties.str_prop_value(_DISPLAY_NAME) or "")
    inner = next((each for each in storage.storages if each.name == _FORWARDED), None)
    if inner and any(stream.name == _PROPERTIES for stream in inner.streams):
        yield _email(_as_top_level(inner)), {"filename": f"{name or 'attachment'}.eml"}
        return
    maintype, _, subtype = (mimetypes.guess_type(name)[0] or "application/octet-stream").partition("/")
    if maintype == "message":  # a saved email, which is opened later like any other file
        maintype, subtype = "application", "octet-stream"
    # Outlook gives many attachments an id, and hides those that the body shows.
    shown = properties.str_prop_value(_CONTENT_ID) and properties.int_prop_value(_HIDDEN)
    place = {"disposition": "inline", "cid": "<shown>"} if shown else {}
    # One that only links to a file has no bytes, and gets its line in the ledger as an empty file.
    yield attachment.file_bytes or b"", {"maintype": maintype, "subtype": subtype, "filename": name, **place}


def _as_top_level(forwarded: Storage) -> Storage:
    """The properties of a forwarded email have a header that is 8 bytes shorter than the library expects."""
    padded = (
        replace(each, bytes_=each.bytes_[:24] + bytes(8) + each.bytes_[24:])
        if each.name == _PROPERTIES
        else each
        for each in forwarded.streams
    )
    return replace(forwarded, streams=tuple(padded))


def _one_line(text: str) -> str:
    return " ".join(text.replace("\0", "").split())
