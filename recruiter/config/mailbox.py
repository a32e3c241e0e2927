"""The mailbox's variables. Its secrets live only there, and so never reach the database or a backup."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

from recruiter.config import environment

_PORTS = {"imaps": 993, "imap": 143}


@dataclass(frozen=True, slots=True)
class Mailbox:
    host: str
    port: int
    starttls: bool  # otherwise TLS from the first byte
    user: str
    address: str  # to which applicants write
    since: date | None
    authority: Path | None  # a certificate to trust besides the system's
    # One of these three logs in.
    password: str = field(repr=False)
    token_file: Path | None
    token_url: str = field(repr=False)
    token_form: str = field(repr=False)

    def address_with(self, tag: str) -> str:
        local, _, domain = self.address.rpartition("@")
        return f"{local}+{tag}@{domain}"


def configured() -> Mailbox | None:
    url = environment.text("VERBATIM_MAILBOX_URL")
    if not url:
        return None
    malformed = ImproperlyConfigured(
        "VERBATIM_MAILBOX_URL must name an IMAP server and an account, as in "
        "imaps://user:password@mail.example.com?address=jobs@example.com&since=2026-01-31. "
        "In the user and the password, write / ? # and % as %2F %3F %23 and %25."
    )
    try:
        parts = urlsplit(url)
        options = dict(parse_qsl(parts.query.replace("+", "%2B")))
        user = unquote(parts.username or "")
        mailbox = Mailbox(
            host=parts.hostname or "",
            port=parts.port or _PORTS[parts.scheme],
            starttls=parts.scheme == "imap",
            user=user,
            address=options.pop("address", user).lower(),
            since=date.fromisoformat(options.pop("since")) if "since" in options else None,
            authority=Path(options.pop("ca")).expanduser().resolve() if "ca" in options else None,
            password=unquote(parts.password or ""),
            token_file=environment.folder("VERBATIM_MAILBOX_TOKEN_FILE"),
            token_url=environment.text("VERBATIM_MAILBOX_TOKEN_URL"),
            token_form=environment.text("VERBATIM_MAILBOX_TOKEN_FORM"),
        )
    except (ValueError, KeyError):
        raise malformed from None
    is_plain_address = "@" in mailbox.address and "+" not in mailbox.address
    # An unescaped character of a password moves its rest here, and its start into the host.
    left_over = options or parts.path.strip("/") or parts.fragment
    if parts.scheme not in _PORTS or left_over or not (mailbox.host and user and is_plain_address):
        raise malformed
    _check_login(mailbox)
    return mailbox


def _check_login(mailbox: Mailbox) -> None:
    if sum(map(bool, [mailbox.password, mailbox.token_file, mailbox.token_url])) != 1:
        raise ImproperlyConfigured(
            "The mailbox needs exactly one of a password in VERBATIM_MAILBOX_URL, "
            "VERBATIM_MAILBOX_TOKEN_FILE and VERBATIM_MAILBOX_TOKEN_URL."
        )
    if mailbox.token_url and not (mailbox.token_url.startswith("https://") and mailbox.token_form):
        raise ImproperlyConfigured(
            "VERBATIM_MAILBOX_TOKEN_URL must be an https address, and needs VERBATIM_MAILBOX_TOKEN_FORM, "
            "as in grant_type=refresh_token&client_id=ID&client_secret=SECRET&refresh_token=TOKEN."
        )
