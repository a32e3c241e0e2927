"""The exchange with an OpenID Connect provider. Authlib checks the state, the nonce and the ID token."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client.errors import (
    InvalidIDTokenError,
    InvalidUserInfoError,
    MismatchingIssuerError,
    MismatchingStateError,
)
from authlib.integrations.django_client import OAuth
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.http import HttpRequest, HttpResponseRedirect

from recruiter.accounts.identities import Profile, Refused
from recruiter.config.sign_on import Provider

logger = logging.getLogger(__name__)

TIMEOUT = 10  # seconds, for each call


def send_to(provider: Provider, request: HttpRequest, *, way_back: str) -> HttpResponseRedirect:
    with _explaining():
        response: HttpResponseRedirect = _client(provider).authorize_redirect(request, way_back)
    return response


def profile_from(provider: Provider, request: HttpRequest) -> Profile:
    """Whom the provider has sent back. Raises `Refused`."""
    with _explaining():
        client = _client(provider)
        token = client.authorize_access_token(request)
        if "id_token" not in token:
            raise Refused("The provider did not say who you are. Tell an admin that it sent no ID token.")
        signed = about = token["userinfo"]
        # Some providers keep the ID token small. An email and its mark must come from one answer.
        if "email_verified" not in signed and client.server_metadata.get("userinfo_endpoint"):
            fuller = client.userinfo(token=token)
            about = fuller if "email" in fuller or "email" not in signed else signed
    return Profile(
        issuer=signed["iss"],
        subject=str(signed["sub"]),
        email=_email(about),
        email_verified=about.get("email_verified") in (True, "true"),
        username=_text(about, "preferred_username"),
        first_name=_text(about, "given_name") or _text(about, "name"),
        last_name=_text(about, "family_name") if _text(about, "given_name") else "",
    )


def _client(provider: Provider) -> Any:
    """A new one for each request, so that an outage shows here, and changed keys need no restart."""
    return OAuth().register(
        "provider",
        client_id=provider.client_id,
        client_secret=provider.client_secret,
        server_metadata_url=f"{provider.issuer}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid email profile",
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT,
        },
    )


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except MismatchingStateError:
        raise Refused("This login is over, or began in another browser. Try again.") from None
    except MismatchingIssuerError:
        raise _fault("The provider has another name than VERBATIM_OIDC_ISSUER gives it.") from None
    except (InvalidIDTokenError, InvalidUserInfoError) as error:
        raise _fault(f"The provider's answer did not pass the checks ({_code(error.error)}).") from None
    except AuthlibBaseError as error:
        if error.error == "access_denied":
            raise Refused("The provider did not let you in, or you cancelled the login there.") from None
        if error.error == "invalid_client":
            raise _fault("The provider does not accept Verbatim's client id and secret.") from None
        raise _fault(f"The provider refused the login ({_code(error.error)}).") from None
    except requests.exceptions.SSLError:
        raise _fault("The provider's certificate is not trusted.") from None
    except (requests.ConnectionError, requests.Timeout):
        raise _fault("The provider cannot be reached.") from None
    except requests.HTTPError as error:
        status = getattr(error.response, "status_code", "")
        raise _fault(f"The provider answered with the error {status}.") from None
    except (requests.RequestException, KeyError, ValueError, RuntimeError):
        raise _fault("The provider's answer was not OpenID Connect.") from None


def _fault(cause: str) -> Refused:
    logger.warning("Single sign-on failed. %s", cause)
    return Refused(f"Single sign-on failed. {cause} Try again later, or tell an admin. Passwords still work.")


def _code(error: str | None) -> str:
    """Anyone can write an error into the address, so no sentence of theirs is shown."""
    return error if error and re.fullmatch(r"[a-z_]{1,40}", error) else "no reason given"


def _text(claims: Mapping[str, Any], name: str) -> str:
    value = claims.get(name)
    return "".join(filter(str.isprintable, value)).strip()[:150] if isinstance(value, str) else ""


def _email(claims: Mapping[str, Any]) -> str:
    email = str(claims.get("email"))
    try:
        validate_email(email)
    except ValidationError:
        return ""
    # Beyond ASCII, different letters can have the same capital, and so match another's address.
    return email if email.isascii() and len(email) <= 254 else ""
