"""How often an apply link may be used.

Behind a proxy all clients have one address, and a forwarded one can be forged. Counting by email would tell
a stranger who has applied. So, as with logins, a browser that has the page's cookie has a count of its own,
and those without share one. Anyone can fetch new cookies, so the link has a limit too.
"""

import math
import secrets
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.utils import timezone

from recruiter.models import FormPost, Opening

PERIOD = timedelta(hours=1)
MOST_A_BROWSER = 10
MOST_WITHOUT_COOKIES = 30
MOST_A_LINK = 300

COOKIE = "apply_browser"


class TooMany(Exception):
    """Its message is for the applicant."""

    def __init__(self, cause: str, wait: timedelta) -> None:
        self.seconds = math.ceil(wait.total_seconds())
        minutes = math.ceil(self.seconds / 60)
        super().__init__(f"{cause} Try again in {minutes} minute{pluralize(minutes)}.")


def browser_of(request: HttpRequest) -> str:
    return request.get_signed_cookie(COOKIE, "") or ""


def remember_browser(request: HttpRequest, response: HttpResponse) -> None:
    """Until the browser is closed, and for this link alone."""
    if not browser_of(request):
        response.set_signed_cookie(
            COOKIE,
            secrets.token_hex(8),
            path=request.path,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )


def count(opening: Opening, browser: str) -> None:
    """Counts one use, or raises `TooMany`. The caller has locked the opening."""
    posts = opening.form_posts.all()
    posts.filter(at__lte=timezone.now() - PERIOD).delete()
    own = posts.filter(browser=browser)
    if browser and (wait := _wait(own, MOST_A_BROWSER)):
        raise TooMany(f"This browser has sent the form {MOST_A_BROWSER} times in an hour.", wait)
    if wait := _wait(posts, MOST_A_LINK):
        raise TooMany("This page is too busy to take your application just now.", wait)
    if not browser and (wait := _wait(own, MOST_WITHOUT_COOKIES)):
        raise TooMany("This page is too busy for browsers that block cookies. Allow them, or wait.", wait)
    opening.form_posts.create(browser=browser)


def is_used_up(opening: Opening) -> bool:
    return _wait(opening.form_posts.all(), MOST_A_LINK) is not None


def _wait(posts: QuerySet[FormPost], most: int) -> timedelta | None:
    """How long it is until fewer than `most` of them count."""
    start = timezone.now() - PERIOD
    last_allowed = posts.filter(at__gt=start).order_by("-at")[most - 1 : most]
    return next((each.at - start for each in last_allowed), None)
