"""A logged-in IMAP connection over verified TLS, whose faults are sentences for the status page.

The server's own words are never passed on, because they can repeat a password or a message.
"""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from imapclient import IMAPClient
from imapclient.exceptions import CapabilityError, IMAPClientAbortError, IMAPClientError, LoginError

from recruiter.config.mailbox import Mailbox
from recruiter.intake.mailbox import tokens

TIMEOUT = 60  # seconds of silence


class MailboxError(Exception):
    """The message is for an admin."""


class LoginFailed(MailboxError):
    pass


class Declined(MailboxError):
    """The server said no to one request, and the connection can still be used."""


class Connection:
    """Folders are opened read-only and messages are peeked at, so not even a flag changes on the server."""

    def __init__(self, client: IMAPClient, mailbox: Mailbox) -> None:
        self._client, self._since = client, mailbox.since

    def open(self, folder: str) -> int:
        """Returns the folder's UIDVALIDITY."""
        with _explained():
            return int(self._client.select_folder(folder, readonly=True)[b"UIDVALIDITY"])

    def uids_after(self, last: int) -> list[int]:
        criteria = ["UID", f"{last + 1}:*", *(["SINCE", self._since] if self._since else [])]
        with _explained():
            # A range that ends in * always includes the newest message.
            return sorted(uid for uid in self._client.search(criteria) if uid > last)

    def size(self, uid: int) -> int:
        return int(self._fetch(uid, "RFC822.SIZE").get(b"RFC822.SIZE", 0))

    def headers(self, uid: int) -> bytes:
        return self._fetch(uid, "BODY.PEEK[HEADER]").get(b"BODY[HEADER]") or b""

    def content(self, uid: int) -> bytes | None:
        """None if someone has moved or deleted the message meanwhile."""
        content: bytes | None = self._fetch(uid, "BODY.PEEK[]").get(b"BODY[]")
        if content is None and uid in self.uids_after(uid - 1):
            raise Declined("The mail server did not hand over a message.")
        return content

    def _fetch(self, uid: int, item: str) -> dict[bytes, Any]:
        with _explained():
            return dict(self._client.fetch([uid], [item]).get(uid, {}))


@contextmanager
def connect(mailbox: Mailbox) -> Iterator[Connection]:
    tls = _tls(mailbox)
    with _explained():
        client = IMAPClient(
            mailbox.host, mailbox.port, ssl=not mailbox.starttls, ssl_context=tls, timeout=TIMEOUT
        )
    with client:
        with _explained():
            if mailbox.starttls:
                client.starttls(tls)
            _log_in(client, mailbox, tls)
        yield Connection(client, mailbox)


def _tls(mailbox: Mailbox) -> ssl.SSLContext:
    tls = ssl.create_default_context()
    if mailbox.authority:
        try:
            tls.load_verify_locations(mailbox.authority)
        except OSError:
            raise MailboxError(f"No certificate can be read from {mailbox.authority}.") from None
    return tls


def _log_in(client: IMAPClient, mailbox: Mailbox, tls: ssl.SSLContext) -> None:
    try:
        if not mailbox.password:
            client.oauth2_login(mailbox.user, tokens.current(mailbox, tls))
        elif f"{mailbox.user}{mailbox.password}".isascii():
            client.login(mailbox.user, mailbox.password)
        else:
            client.plain_login(mailbox.user, mailbox.password)  # LOGIN takes ASCII only
    except tokens.NoToken as error:
        raise LoginFailed(f"The login failed. {error}") from None
    except LoginError:
        tokens.forget()
        secret = "password" if mailbox.password else "token, which may have expired"
        raise LoginFailed(
            f"The login failed. The mail server refused {mailbox.user} or the {secret}."
        ) from None


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except ssl.SSLCertVerificationError as error:
        cause = error.verify_message.rstrip(".")
        raise MailboxError(f"The mail server’s certificate is not trusted: {cause}.") from None
    except CapabilityError:
        raise MailboxError("The mail server does not offer STARTTLS. Use imaps://.") from None
    except ssl.SSLError as error:
        raise MailboxError(f"TLS with the mail server failed ({error.reason}). Check the port.") from None
    except TimeoutError:
        raise MailboxError(f"The mail server was silent for {TIMEOUT} seconds.") from None
    except OSError as error:
        raise MailboxError(f"The mail server cannot be reached: {error.strerror}.") from None
    except IMAPClientAbortError:
        raise MailboxError("The mail server broke off the connection.") from None
    except IMAPClientError:
        raise Declined("The mail server declined a request.") from None
