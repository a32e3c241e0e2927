"""Plain-text emails to the people who use Verbatim."""

import smtplib
import ssl
from collections.abc import Mapping

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string

# The narrowest first. A server's own words can hold an address, so they are never passed on.
_CAUSES: list[tuple[type[Exception], str]] = [
    (ssl.SSLCertVerificationError, "The mail server's certificate is not trusted."),
    (smtplib.SMTPAuthenticationError, "The mail server refused the login."),
    (smtplib.SMTPNotSupportedError, "The mail server does not offer TLS or a login."),
    (smtplib.SMTPRecipientsRefused, "The mail server refused the address."),
    (smtplib.SMTPResponseException, "The mail server refused the email."),
    (OSError, "The mail server cannot be reached."),
    (ValueError, "The address cannot be written in an email."),
]


class NotSent(Exception):
    """Its message names the cause, and no address."""


def send(address: str, subject: str, template: str, context: Mapping[str, object]) -> None:
    """Templates begin each link with `site`. A request's Host header is its sender's choice."""
    text = render_to_string(template, {"site": settings.PUBLIC_URL, **context})
    headers = {"Auto-Submitted": "auto-generated"}  # so that no out-of-office reply comes back
    try:
        EmailMessage(" ".join(subject.split()), text, to=[address], headers=headers).send()
    except (OSError, ValueError) as error:
        raise NotSent(next(cause for kind, cause in _CAUSES if isinstance(error, kind))) from error
