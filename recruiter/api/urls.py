from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.urls import URLPattern, re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError

from recruiter.api import errors
from recruiter.api.authentication import Bearer
from recruiter.api.routes import applications, erasure, notes, openings, search, uploads

DESCRIPTION = """
Facts that are checked against the resume, each with its quote. Nothing is scored or ranked.

A token acts as its user, and sees what that user sees on the pages. To try a route here, make a token and
give it under Authorize.
"""


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Any) -> str:
        return str(operation.view_func.__name__)


def _checking_any_token(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The schema holds no data and needs no token. Whoever sends a wrong one still learns that it is."""

    def respond(request: HttpRequest) -> HttpResponse:
        try:
            Bearer()(request)
        except errors.ApiError as error:
            return error.response()
        return view(request)

    return respond


api = Api(
    title="Verbatim",
    version="1",
    description=DESCRIPTION,
    auth=Bearer(),
    docs_url=None,  # `views.tokens.docs` has a page that the content security policy allows
    docs_decorator=_checking_any_token,
    urls_namespace="api",
)
for kind in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(kind, errors.respond)
for module in (openings, uploads, applications, search, notes, erasure):
    api.add_router("", module.router)


def _without_login(view: Callable[..., Any]) -> Callable[..., Any]:
    """Ninja checks the token, but answers a wrong method in plain text."""

    @csrf_exempt
    @login_not_required
    def respond(request: HttpRequest, **parameters: Any) -> Any:
        response = view(request, **parameters)
        if not isinstance(response, HttpResponseNotAllowed):
            return response
        refusal = errors.ApiError(405, "wrong-method", f"This route takes {response['Allow']}.").response()
        refusal["Allow"] = response["Allow"]
        return refusal

    return respond


def _no_route(request: HttpRequest) -> HttpResponse:
    message = "There is no such route. /api/v1/openapi.json lists them, and none ends in a slash."
    return errors.ApiError(404, "no-route", message).response()


app_name = "api"
# The first catches the bare prefix, for which ninja has an HTML page.
urlpatterns: list[Any] = [re_path("^$", _no_route, name="no-route"), *api.urls[0]]
urlpatterns.append(re_path("", _no_route, name="no-route"))
for pattern in urlpatterns:
    assert isinstance(pattern, URLPattern)
    pattern.callback = _without_login(pattern.callback)
