from collections.abc import Iterator

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.html import format_html

from recruiter import permissions
from recruiter.middleware import Handler
from recruiter.processing import pauses
from recruiter.stability import model_checks


def warn_of_model_trouble(get_response: Handler) -> Handler:
    """On the two pages where an admin starts, for as long as the trouble lasts."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        starts = request.method == "GET" and request.path in (reverse("home"), reverse("admin:index"))
        if starts and permissions.is_admin(request.user):
            for warning in _warnings():
                messages.warning(request, warning)
        return get_response(request)

    return respond


def _warnings() -> Iterator[str]:
    if pause := pauses.current():
        text = 'Model runs are paused. {} <a href="{}">See the status.</a>'
        yield format_html(text, pause, reverse("admin:recruiter_heartbeat_changelist"))
    if check := model_checks.alarm():
        text = 'The model needs a look. {} <a href="{}">See the check.</a>'
        yield format_html(text, check.problems[0].message, reverse("admin:stability_modelcheck_changelist"))
