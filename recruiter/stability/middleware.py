from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.html import format_html

from recruiter import permissions
from recruiter.middleware import Handler
from recruiter.stability import model_checks


def warn_of_drift(get_response: Handler) -> Handler:
    """On the two pages where an admin starts, until the model is steady again or someone accepts it."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        starts = request.method == "GET" and request.path in (reverse("home"), reverse("admin:index"))
        if starts and permissions.is_admin(request.user) and (check := model_checks.alarm()):
            text = 'The model needs a look. {} <a href="{}">See the check.</a>'
            address = reverse("admin:stability_modelcheck_changelist")
            messages.warning(request, format_html(text, check.problems[0].message, address))
        return get_response(request)

    return respond
