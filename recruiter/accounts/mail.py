"""Plain-text emails to the people who use Verbatim."""

import smtplib
import ssl
from collections.abc import Mapping
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string

# The narrowest first. A server's own words can hold an address, so they are never passed on.
_CAUSES: list[tuple[type[Exception], str]] = [
    (ssl.SSLCertVerificationError, "The mail server's certificate is not trusted."),
    (ssl.SSLError, "The mail server did not answer in TLS. Its port may need smtp:// and not smtps://."),
    (smtplib.SMTPAuthenticationError, "The mail server refused the login."),
    (smtplib.SMTPNotSupportedError, "The mail server does not offer TLS or a login."),
    (smtplib.SMTPRecipientsRefused, "The mail server refused the address."),
    (smtplib.SMTPResponseException, "The mail server refused the email."),
    (OSError, "The mail server cannot be reached."),
    (ValueError, "The address or the mail server's login has a character that cannot be sent."),
]


class NotSent(Exception):
    """Its message names the cause, and no address."""


class AddressRefused(NotSent):
    """The server works, so trying again soon is of no use."""


def send(address: str, subject: str, template: str, context: Mapping[str, object], *, key: str = "") -> None:
    """Templates begin each link with `site`. A request's Host header is its sender's choice.

    Emails with the same `key` have the same Message-ID, by which mailboxes know a second copy.
    """
    text = render_to_string(template, {"site": settings.PUBLIC_URL, **context})
    headers = {"Auto-Submitted": "auto-generated"}  # so that no out-of-office reply comes back
    if key:
        headers["Message-ID"] = f"<{key}@{urlsplit(settings.PUBLIC_URL).hostname}>"
    try:
        EmailMessage(" ".join(subject.split()), text, to=[address], headers=headers).send()
    except (OSError, ValueError) as error:
        failure = AddressRefused if isinstance(error, smtplib.SMTPRecipientsRefused) else NotSent
        raise failure(next(cause for kind, cause in _CAUSES if isinstance(error, kind))) from error
