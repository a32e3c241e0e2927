"""The variables that name an OpenID Connect provider."""

import re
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
    signup_domains: tuple[str, ...] = ()

    def signs_up(self, verified_email: str) -> bool:
        """Whether someone gets an account uninvited. Nobody does by default: a provider may be public."""
        return "*" in self.signup_domains or verified_email.rpartition("@")[2].lower() in self.signup_domains


def configured() -> Provider | None:
    missing = [name for name in _NEEDED if not text(name)]
    if len(missing) == len(_NEEDED):
        return None
    if missing:
        raise ImproperlyConfigured(f"Single sign-on also needs {' and '.join(missing)}.")
    issuer = web_address("VERBATIM_OIDC_ISSUER", example="https://login.example.com")
    parts = urlsplit(issuer)
    if parts.scheme != "https" and parts.hostname not in ("localhost", "127.0.0.1", "::1"):
        raise ImproperlyConfigured("VERBATIM_OIDC_ISSUER must be an https address.")
    domains = tuple(each.lower().removeprefix("@") for each in items("VERBATIM_OIDC_SIGNUP_DOMAINS"))
    if not all(re.fullmatch(r"\*|[a-z0-9.-]+", each) for each in domains):
        raise ImproperlyConfigured(
            "VERBATIM_OIDC_SIGNUP_DOMAINS must list domains, as in example.com,example.org, or be *."
        )
    return Provider(
        issuer=issuer.removesuffix("/.well-known/openid-configuration"),
        client_id=text("VERBATIM_OIDC_CLIENT_ID"),
        client_secret=text("VERBATIM_OIDC_CLIENT_SECRET"),
        name=text("VERBATIM_OIDC_NAME") or Provider.name,
        signup_domains=domains,
    )
