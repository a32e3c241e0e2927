from collections.abc import Callable, Iterator
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.contrib import messages
from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.auth.middleware import AuthenticationMiddleware, LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponseBase
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from recruiter.accounts import ended_logins, permissions
from recruiter.processing import pauses, upgrades
from recruiter.stability import model_checks

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_EARLIER_BACKEND = "recruiter.throttling.Backend"

Handler = Callable[[HttpRequest], HttpResponseBase]


def protect_response(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # Pages show applicants' data, which must not outlast a log-out in a cache.
        response.setdefault("Cache-Control", "private, no-store")
        return response

    return respond


_zones = cache(available_timezones)


def in_viewers_zone(get_response: Handler) -> Handler:
    """static/js/zone.js sets the cookie."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        zone = request.COOKIES.get("zone")
        with timezone.override(zone if zone and zone in _zones() else None):
            return get_response(request)

    return respond


class LoginRequired(LoginRequiredMiddleware):
    """Every view needs a login unless it is marked `login_not_required`."""

    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        if "HX-Request" in request.headers or request.method == "POST":
            return ended_logins.to_login(request)
        return super().handle_no_permission(request, view_func)


class Authentication(AuthenticationMiddleware):
    """A session names the backend that logged it in, and Django logs out one whose backend has moved."""

    def process_request(self, request: HttpRequest) -> None:
        if request.session.get(BACKEND_SESSION_KEY) == _EARLIER_BACKEND:
            request.session[BACKEND_SESSION_KEY] = "recruiter.accounts.throttling.Backend"
        super().process_request(request)


def warn_of_model_trouble(get_response: Handler) -> Handler:
    """Warns admins on their two start pages, for as long as runs are paused or a check has failed."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        starts = request.method == "GET" and request.path in (reverse("home"), reverse("admin:index"))
        if starts and permissions.is_admin(request.user):
            for warning in _warnings():
                messages.warning(request, warning)
            if request.path == reverse("home") and (notice := _upgrade_notice()):
                messages.info(request, notice)
        return get_response(request)

    return respond


def _upgrade_notice() -> str:
    count = upgrades.outdated().filter(~upgrades.queued()).count()
    text = 'An older reader read {} resume{}. <a href="{}">Have them read again.</a>'
    return format_html(text, f"{count:,}", pluralize(count), reverse("admin:index")) if count else ""


def _warnings() -> Iterator[str]:
    if pause := pauses.current():
        text = 'Model runs are paused. {} <a href="{}">See the status.</a>'
        yield format_html(text, pause, reverse("admin:recruiter_heartbeat_changelist"))
    if check := model_checks.alarm():
        text = 'The model needs a look. {} <a href="{}">See the check.</a>'
        yield format_html(text, check.problems[0].message, reverse("admin:stability_modelcheck_changelist"))
