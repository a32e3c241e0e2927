"""The variables that name an OpenID Connect provider."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from recruiter.config.environment import items, text, web_address

_NEEDED = ("VERBATIM_OIDC_ISSUER", "VERBATIM_OIDC_CLIENT_ID", "VERBATIM_OIDC_CLIENT_SECRET")


@dataclass(frozen=True)
class Provider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    name: str = "single sign-on"  # after "Log in with"
    domains: tuple[str, ...] = ()  # of the emails that get a new account; none means all


def provider() -> Provider | None:
    missing = [name for name in _NEEDED if not text(name)]
    if len(missing) == len(_NEEDED):
        return None
    if missing:
        raise ImproperlyConfigured(f"Single sign-on also needs {' and '.join(missing)}.")
    issuer = web_address("VERBATIM_OIDC_ISSUER", example="https://login.example.com")
    parts = urlsplit(issuer)
    if parts.scheme != "https" and parts.hostname not in ("localhost", "127.0.0.1", "::1"):
        raise ImproperlyConfigured("VERBATIM_OIDC_ISSUER must be an https address.")
    return Provider(
        issuer=issuer.removesuffix("/.well-known/openid-configuration"),
        client_id=text("VERBATIM_OIDC_CLIENT_ID"),
        client_secret=text("VERBATIM_OIDC_CLIENT_SECRET"),
        name=text("VERBATIM_OIDC_NAME") or Provider.name,
        domains=tuple(each.lower().removeprefix("@") for each in items("VERBATIM_OIDC_DOMAINS")),
    )
