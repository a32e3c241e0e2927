"""OAuth access tokens for the mailbox. They expire within hours, so none is part of the settings."""

import re
import ssl
import time
from pathlib import Path

import httpx2

from recruiter.config.mailbox import Mailbox

TIMEOUT = 30  # seconds
RENEW_EARLY = 120  # seconds before a token expires

_TOKEN = re.compile(r"[!-~]+")
_ERROR_CODE = re.compile(r"[a-z_]{1,40}")
# The token from the provider, and when to renew it on the monotonic clock.
_issued: dict[Mailbox, tuple[str, float]] = {}


class NoToken(Exception):
    """The message is for an admin, and holds no secret."""


def current(mailbox: Mailbox, tls: ssl.SSLContext) -> str:
    if mailbox.token_file:
        return _from_file(mailbox.token_file)
    if mailbox not in _issued or _issued[mailbox][1] <= time.monotonic():
        _issued[mailbox] = _from_provider(mailbox, tls)
    return _issued[mailbox][0]


def forget() -> None:
    """After a refused login, since a token can be revoked before it expires."""
    _issued.clear()


def _from_file(path: Path) -> str:
    try:
        token = path.read_text(errors="replace").strip()
    except OSError as error:
        raise NoToken(f"The token file cannot be read: {error.strerror}.") from None
    if not _TOKEN.fullmatch(token):
        raise NoToken("The token file must hold the access token, and nothing else.")
    return token


def _from_provider(mailbox: Mailbox, tls: ssl.SSLContext) -> tuple[str, float]:
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    try:
        response = httpx2.post(
            mailbox.token_url,
            content=mailbox.token_form,
            headers=headers,
            verify=tls,
            timeout=TIMEOUT,
            trust_env=False,
        )
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise NoToken(f"The token server cannot be reached ({type(error).__name__}).") from None
    code = f"status {response.status_code}"
    try:
        answer = response.json()
        # Only the standard code is shown, since a description may repeat what was sent.
        code = answer["error"] if _ERROR_CODE.fullmatch(answer.get("error", "")) else code
        token, lifetime = answer["access_token"], float(answer.get("expires_in", 0))
    except (ValueError, KeyError, TypeError, AttributeError):
        raise NoToken(
            f"The token server gave no token ({code}). Check VERBATIM_MAILBOX_TOKEN_FORM."
        ) from None
    return str(token), time.monotonic() + lifetime - RENEW_EARLY
