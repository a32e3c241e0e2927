"""A saved email (.eml), taken apart into what it says and what is attached."""

import mimetypes
import re
from collections.abc import Iterator
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import EmailMessage, MIMEPart
from email.parser import BytesHeaderParser
from html.parser import HTMLParser

LONGEST_TEXT = 20_000
LARGEST_LOGO = 100_000  # bytes; a larger picture in the body may be a photo of a resume

_HEADERS = 200_000  # bytes; signatures and routing can fill tens of kilobytes before the first useful one
# Mail programs add these by themselves.
_NOT_SENT_AS_FILES = re.compile(
    r"application/(x-)?(pkcs7|pgp)-signature|application/pgp-keys|text/(calendar|(x-)?vcard)"
)


class DamagedEmail(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Email:
    heading: str  # sender, date and subject
    text: str
    attachments: list[tuple[str, bytes]]
    body: bytes  # as a file, for a resume that was pasted in; empty where the email says nothing
    body_name: str

    @property
    def transcript(self) -> str:
        whole = f"{self.heading}\n\n{self.text}".strip()[:LONGEST_TEXT]
        return re.sub("[\0\ud800-\udfff]", "\ufffd", whole)  # Postgres stores neither


def is_email(name: str, data: bytes) -> bool:
    if not re.match(rb"(\xef\xbb\xbf)?(From |[\w-]+:)", data):
        return False
    headers = BytesHeaderParser().parsebytes(_without_bom(data[:_HEADERS]))
    # A resume in plain text may well begin with "From:", but has nothing that a mail server adds.
    sent = any(header in headers for header in ("Message-ID", "Received", "MIME-Version"))
    return "From" in headers and (sent or name.lower().endswith(".eml"))


def read_email(data: bytes) -> Email:
    try:
        message = message_from_bytes(_without_bom(data), EmailMessage, policy=policy.default)
        heading = "\n".join(f"{key}: {message[key]}" for key in ("From", "Date", "Subject") if key in message)
        source, is_html = _body(message, "html", "plain")
        shown, shown_is_html = _body(message, "plain", "html")
        text = re.sub(r"\n\s*\n", "\n\n", _Words(shown).text if shown_is_html else shown).strip()
        # The byte-order mark outranks whatever character set the markup still declares.
        body = source.encode("utf-8-sig", "replace") if text else b""
        return Email(heading, text, list(_attachments(message)), body, "text.html" if is_html else "text.txt")
    except Exception as error:  # the header parser raises anything at all on malformed input
        raise DamagedEmail from error


def _without_bom(data: bytes) -> bytes:
    return data.removeprefix(b"\xef\xbb\xbf")


def _body(message: EmailMessage, *preferred: str) -> tuple[str, bool]:
    """The body's source, and whether it is HTML."""
    body = message.get_body(preferred)
    if body is None:
        return "", False
    try:
        source = _content(body).decode(body.get_content_charset("utf-8"), "replace")
    except LookupError:
        source = _content(body).decode(errors="replace")
    return source.replace("\r", ""), body.get_content_subtype() == "html"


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
        return forwarded.as_bytes(policy=policy.default.clone(refold_source="none"))
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


class _Words(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self._pieces: list[str] = []
        self._shown = True
        self.feed(html)
        self.close()
        self.text = "".join(self._pieces)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._shown = tag not in ("style", "script", "title")
        if tag in ("br", "p", "div", "li", "tr", "h1", "h2", "h3"):
            self._pieces.append("\n")

    def handle_endtag(self, tag: str) -> None:
        self._shown = True

    def handle_data(self, data: str) -> None:
        if self._shown:
            self._pieces.append(re.sub(r"\s+", " ", data))
