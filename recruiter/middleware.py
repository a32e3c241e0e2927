from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

Handler = Callable[[HttpRequest], HttpResponseBase]


def protect_response(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # Pages show applicants' data, which must not outlast a log-out in a cache.
        response.setdefault("Cache-Control", "private, no-store")
        return response

    return respond


class LoginRequired(LoginRequiredMiddleware):
    """Every view needs a login unless it is marked `login_not_required`."""

    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        if "HX-Request" in request.headers:
            # htmx would follow a redirect and put the login page inside a fragment.
            return HttpResponse(status=401, headers={"HX-Redirect": reverse("login")})
        return super().handle_no_permission(request, view_func)
