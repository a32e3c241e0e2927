"""How often an apply link may be used.

Counting by email would tell a stranger who has applied. So a browser with the page's cookie has a count of
its own, and those without share one. Anyone can fetch new cookies, so a network has a limit too, which keeps
one sender from using up the link. A forwarded address can be forged, so the link's own limit is the last.
"""

import math
import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from ipaddress import IPv6Address, ip_address

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.crypto import salted_hmac

from recruiter.models import FormPost, Opening

PERIOD = timedelta(hours=1)
MOST_A_BROWSER = 10
MOST_WITHOUT_COOKIES = 30
MOST_A_NETWORK = 60
MOST_A_LINK = 300

COOKIE = "apply_browser"


class TooMany(Exception):
    """Its message is for the applicant."""

    def __init__(self, cause: str, wait: timedelta) -> None:
        self.seconds = math.ceil(wait.total_seconds())
        minutes = math.ceil(self.seconds / 60)
        super().__init__(f"{cause} Try again in {minutes} minute{pluralize(minutes)}.")


@dataclass(frozen=True, slots=True)
class Client:
    """Each part is empty where it is not known."""

    browser: str = ""
    network: str = ""


def client_of(request: HttpRequest) -> Client:
    return Client(_browser_of(request), _network_of(request))


def remember_browser(request: HttpRequest, response: HttpResponse) -> None:
    """Until the browser is closed, and for this link alone."""
    if not _browser_of(request):
        response.set_signed_cookie(
            COOKIE,
            secrets.token_hex(8),
            path=request.path,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )


def count(opening: Opening, client: Client) -> None:
    """Counts one use, or raises `TooMany`. The caller has locked the opening."""
    posts = opening.form_posts.all()
    nearby = posts.filter(network=client.network)
    if client.browser and (wait := _wait(posts.filter(browser=client.browser), MOST_A_BROWSER)):
        raise TooMany(f"This browser has sent the form {MOST_A_BROWSER} times in an hour.", wait)
    if client.network and (wait := _wait(nearby, MOST_A_NETWORK)):
        raise TooMany(f"The form was sent {MOST_A_NETWORK} times in an hour from your network.", wait)
    if wait := _wait(posts, MOST_A_LINK):
        raise TooMany("This page is too busy to take your application just now.", wait)
    if not client.browser and (wait := _wait(nearby.filter(browser=""), MOST_WITHOUT_COOKIES)):
        raise TooMany("This page is too busy for browsers that block cookies. Allow them, or wait.", wait)
    opening.form_posts.create(browser=client.browser, network=client.network)


def is_used_up(opening: Opening) -> bool:
    return _wait(opening.form_posts.all(), MOST_A_LINK) is not None


def delete_old() -> None:
    FormPost.objects.filter(at__lte=timezone.now() - PERIOD).delete()


def _browser_of(request: HttpRequest) -> str:
    return request.get_signed_cookie(COOKIE, "") or ""


def _network_of(request: HttpRequest) -> str:
    """A digest of the nearest public address. A private one is a proxy's, which all applicants share."""
    hops = [*request.headers.get("X-Forwarded-For", "").split(","), request.META.get("REMOTE_ADDR", "")]
    for hop in reversed(hops):
        with suppress(ValueError):
            address = ip_address(hop.strip())
            if isinstance(address, IPv6Address):
                address = address.ipv4_mapped or address
            if address.is_global:
                # One IPv6 subscriber has all the addresses that begin with the same 8 bytes.
                return salted_hmac(__name__, address.packed[:8], algorithm="sha256").hexdigest()[:16]
    return ""


def _wait(posts: QuerySet[FormPost], most: int) -> timedelta | None:
    """How long it is until fewer than `most` of them count."""
    start = timezone.now() - PERIOD
    last_allowed = posts.filter(at__gt=start).order_by("-at")[most - 1 : most]
    return next((each.at - start for each in last_allowed), None)
