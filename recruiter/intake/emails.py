"""A saved email (.eml or .msg), taken apart into what it says and what is attached."""

import mimetypes
import re
from collections.abc import Iterator
from dataclasses import dataclass
from email import message_from_bytes
from email.message import EmailMessage, MIMEPart
from email.parser import BytesHeaderParser
from email.policy import EmailPolicy
from typing import Any

import webencodings

from extraction.reading.encoding import decode
from recruiter.intake import outlook

LONGEST_TEXT = 20_000
LARGEST_LOGO = 100_000  # bytes; a larger picture in the body may be a photo of a resume

_LONGEST_HTML = 2_000_000  # characters
_HEADERS = 200_000  # bytes; signatures and routing can fill tens of kilobytes before the first useful one
# Mail programs add these by themselves.
_NOT_SENT_AS_FILES = re.compile(
    r"application/(x-)?(pkcs7|pgp)-signature|application/pgp-keys|text/(calendar|(x-)?vcard)"
)

_HEADER_CHARSET = re.compile(r"(?<==\?)[\w-]+(?=\?[bBqQ]\?)|(?<=\*=)[\w-]+(?=')")


class _Policy(EmailPolicy):
    """Mail programs label a character set as browsers do: "gb2312" for GBK, "iso-8859-1" for Windows-1252."""

    def header_fetch_parse(self, name: str, value: str) -> Any:
        if not hasattr(value, "name"):  # not parsed yet
            value = _HEADER_CHARSET.sub(lambda label: _codec(label[0]) or label[0], value)
        return super().header_fetch_parse(name, value)


class DamagedEmail(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Email:
    heading: str  # sender, date and subject
    text: str
    attachments: list[tuple[str, bytes]]
    body: bytes  # as a file, for a resume that was pasted in; empty where the email says nothing
    body_name: str
    subject: str

    @property
    def transcript(self) -> str:
        whole = f"{self.heading}\n\n{self.text}".strip()[:LONGEST_TEXT]
        return re.sub("[\0\ud800-\udfff]", "\ufffd", whole)  # Postgres stores neither


def is_email(name: str, data: bytes) -> bool:
    if outlook.is_message(data):
        return True
    if not re.match(rb"(\xef\xbb\xbf)?(From |[\w-]+:)", data):
        return False
    headers = BytesHeaderParser().parsebytes(_without_bom(data[:_HEADERS]))
    # A resume in plain text may well begin with "From:", but has nothing that a mail server adds.
    sent = any(header in headers for header in ("Message-ID", "Received", "MIME-Version"))
    return "From" in headers and (sent or name.lower().endswith(".eml"))


def read_email(data: bytes) -> Email:
    try:
        source_bytes = outlook.as_eml(data) if outlook.is_message(data) else _without_bom(data)
        message = message_from_bytes(source_bytes, EmailMessage, policy=_Policy())
        assert isinstance(message, EmailMessage)
        heading = "\n".join(f"{key}: {message[key]}" for key in ("From", "Date", "Subject") if key in message)
        source, is_html = _body(message, "html", "plain")
        shown, shown_is_html = _body(message, "plain", "html")
        text = re.sub(r"\n\s*\n", "\n\n", _text_of(shown) if shown_is_html else shown).strip()
        # The byte-order mark outranks whatever character set the markup still declares.
        body = source.encode("utf-8-sig", "replace") if text else b""
        body_name, subject = "text.html" if is_html else "text.txt", str(message.get("Subject", ""))
        return Email(heading, text, list(_attachments(message)), body, body_name, subject)
    except Exception as error:  # the header parser raises anything at all on malformed input
        raise DamagedEmail from error


def _without_bom(data: bytes) -> bytes:
    return data.removeprefix(b"\xef\xbb\xbf")


def _body(message: EmailMessage, *preferred: str) -> tuple[str, bool]:
    """The body's source, and whether it is HTML."""
    body = message.get_body(preferred)
    if body is None:
        return "", False
    codec = _codec(body.get_content_charset(""))
    source = _content(body).decode(codec, "replace") if codec else decode(_content(body)).text
    return source.replace("\r", ""), body.get_content_subtype() == "html"


def _codec(label: str) -> str | None:
    encoding = webencodings.lookup(label)
    return encoding.codec_info.name if encoding else None


def _text_of(html: str) -> str:
    import html_text  # loads lxml, which the web process needs for nothing else

    return str(html_text.extract_text(html[:_LONGEST_HTML]))


def _attachments(message: EmailMessage) -> Iterator[tuple[str, bytes]]:
    parts = [part for part in _leaves(message) if _is_attached(part)]
    documents = [part for part in parts if not _is_embedded_picture(part)]
    for part in documents or [part for part in parts if len(_content(part)) > LARGEST_LOGO]:
        extension = mimetypes.guess_extension(part.get_content_type()) or ""
        yield part.get_filename() or f"attachment{extension}", _content(part)


def _leaves(part: EmailMessage) -> Iterator[EmailMessage]:
    """Unlike `walk`, this leaves a forwarded email whole."""
    if part.get_content_maintype() != "multipart":
        yield part
    elif part.is_multipart():
        for inner in part.iter_parts():
            assert isinstance(inner, EmailMessage)
            yield from _leaves(inner)


def _is_attached(part: EmailMessage) -> bool:
    kind = part.get_content_type()
    is_body = kind in ("text/plain", "text/html") and not (part.is_attachment() or part.get_filename())
    return not (is_body or _NOT_SENT_AS_FILES.fullmatch(kind))


def _is_embedded_picture(part: EmailMessage) -> bool:
    return part.get_content_maintype() == "image" and "Content-ID" in part and not part.is_attachment()


def _content(part: MIMEPart) -> bytes:
    if part.get_content_maintype() == "message":
        forwarded = part.get_payload(0)
        assert isinstance(forwarded, EmailMessage)
        return forwarded.as_bytes(policy=EmailPolicy(refold_source="none"))
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""
