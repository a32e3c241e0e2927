"""Actions on the applications that a form names, and the short message that answers them."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from recruiter.accounts import permissions
from recruiter.applicants.names import display_name
from recruiter.models import Application
from recruiter.views.access import application_or_404

Arguments = ParamSpec("Arguments")


class Refused(Exception):
    """The action was not done, for a reason that the person can put right."""


def saying_why_not(
    view: Callable[Concatenate[HttpRequest, Arguments], HttpResponse],
) -> Callable[Concatenate[HttpRequest, Arguments], HttpResponse]:
    @wraps(view)
    def respond(request: HttpRequest, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> HttpResponse:
        try:
            return view(request, *args, **kwargs)
        except Refused as refused:
            return answer(request, str(refused), refused=True)

    return respond


def posted_ids(request: HttpRequest, name: str) -> set[int]:
    values = (request.POST if request.method == "POST" else request.GET).getlist(name)
    if not all(value.isdecimal() and len(value) < 19 for value in values):
        raise Http404
    return set(map(int, values))


def selected(request: HttpRequest) -> QuerySet[Application]:
    """The applications that the request names. Refused unless the user recruits for every one.

    They are locked until the caller's transaction ends, so that no merge takes one away meanwhile.
    """
    user, ids = permissions.user_of(request), posted_ids(request, "application")
    if not ids:
        raise Refused("Select at least one applicant first.")
    applications = permissions.applications(user).filter(pk__in=ids)
    locked = applications.select_for_update(of=["self"], no_key=True).order_by("pk")
    if gone := ids.difference(locked.values_list("pk", flat=True)):
        successor = display_name(application_or_404(request, min(gone)))
        raise Refused(f"Nothing was changed: an applicant was merged into {successor}. Reload the page.")
    if applications.exclude(opening__in=permissions.recruiting(user)).exists():
        raise PermissionDenied
    return applications


def named(applications: Sequence[Application]) -> str:
    if len(applications) == 1:
        return display_name(applications[0])
    return f"{len(applications)} applicants"


def answer(
    request: HttpRequest, message: str, *, refused: bool = False, then: str = "", **context: Any
) -> HttpResponse:
    """A toast for htmx. A plain form leads to `then`, or back to its page, which shows the message."""
    if "HX-Request" in request.headers:
        response = render(request, "triage/_toast.html", {"message": message, "refused": refused, **context})
        response["HX-Reswap"] = "none"
        response["HX-Trigger"] = "action-refused" if refused else "applications-changed"
        return response
    messages.add_message(request, messages.ERROR if refused else messages.SUCCESS, message)
    page = then or request.headers.get("Referer", "")
    return redirect(page if url_has_allowed_host_and_scheme(page, {request.get_host()}) else "home")
