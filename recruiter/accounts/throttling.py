"""What django-axes counts failed logins by.

Behind a proxy all clients have one address, and a forwarded one can be forged. Counting by account alone
would let anyone lock out the only admin. So a browser in which the account has logged in before has a count
of its own, and all other browsers share one: OWASP calls these device cookies.
"""

import secrets
from datetime import timedelta
from typing import Any

from axes.backends import AxesStandaloneBackend
from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

COOKIE = "known_browser"
KNOWN_FOR = timedelta(days=365)
_SALT = "recruiter.throttling"  # stored counts and browsers' cookies depend on it


class Backend(AxesStandaloneBackend, ModelBackend):
    """Two backends in one, so that `login` needs none named, and a shell can check a password."""

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **more: Any,
    ) -> User | None:
        if request is not None:
            AxesStandaloneBackend.authenticate(self, request, username, password)  # raises when locked out
        return ModelBackend.authenticate(self, request, username, password, **more)


def counted_as(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    account = _account((credentials or request.POST).get("username") or "")
    browser = request.get_signed_cookie(COOKIE, "", salt=account, max_age=KNOWN_FOR)
    return f"{account}:{browser}"


def remember_browser(response: HttpResponse, user: User) -> None:
    response.set_signed_cookie(
        COOKIE,
        secrets.token_hex(8),
        salt=_account(user.username),
        max_age=KNOWN_FOR,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def unlock(user: User) -> None:
    AccessAttempt.objects.filter(username__startswith=f"{_account(user.username)}:").delete()


def _account(username: str) -> str:
    # A digest, because people type their password into the wrong field.
    return salted_hmac(_SALT, username, algorithm="sha256").hexdigest()[:32]
