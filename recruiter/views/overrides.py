"""A recruiter says that a resume states what a column asks, or that it does not."""

import re

from django.core.exceptions import BadRequest, PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from extraction.document import Span
from recruiter.accounts import permissions
from recruiter.applicants.names import display_name
from recruiter.grid import overrides
from recruiter.models import Application, Override
from recruiter.search.files import File, files_of
from recruiter.views.selection import Refused, saying_why_not

_PASSAGE = re.compile(r"(\d{1,18})-(\d{1,9})-(\d{1,9})")  # the extraction, and the span in its text


@require_POST
@saying_why_not
def decide(request: HttpRequest, application_id: int, column_id: int) -> HttpResponse:
    application = _application(request, application_id)
    column = get_object_or_404(application.opening.columns, pk=column_id)
    stated = {"yes": True, "no": False}.get(request.POST.get("stated", ""))
    if stated is None:
        raise BadRequest
    passage = _passage(application, request.POST.get("passage", ""))
    try:
        override = overrides.decide(
            permissions.user_of(request), application, column, stated=stated, passage=passage
        )
    except overrides.Gone:
        raise Http404 from None
    return _toast(request, override, "stated" if stated else "not stated", undoable=True)


@require_POST
@saying_why_not
def undo(request: HttpRequest, application_id: int, column_id: int) -> HttpResponse:
    """The form names the `answer`, so that a colleague's later one is never undone in its place."""
    application = _application(request, application_id)
    own = application.overrides.filter(column=column_id).select_related("column")
    override = next((each for each in own if str(each.pk) == request.POST.get("answer")), None)
    if override is None:
        raise Http404
    try:
        if not overrides.undo(permissions.user_of(request), override):
            raise Refused("This answer was undone or replaced already.")
    except overrides.Gone:
        raise Http404 from None
    return _toast(request, override, "the answer is undone")


def _application(request: HttpRequest, application_id: int) -> Application:
    user = permissions.user_of(request)
    application = get_object_or_404(
        permissions.applications(user).select_related("opening"), pk=application_id
    )
    if not permissions.can_recruit(user, application.opening):
        raise PermissionDenied
    return application


def _passage(application: Application, place: str) -> tuple[File, Span] | None:
    if not place:
        return None
    if not (match := _PASSAGE.fullmatch(place)):
        raise BadRequest
    extraction, start, end = map(int, match.groups())
    file = next(
        (each for each in files_of([application.pk])[application.pk] if each.extraction_id == extraction),
        None,
    )
    if file is None:
        raise Refused("The resume has been read again since. Open the cell again, and pick the passage.")
    if end > len(file.text) or not file.text[start:end].strip():
        raise BadRequest
    return file, Span(start, end)


def _toast(request: HttpRequest, override: Override, said: str, *, undoable: bool = False) -> HttpResponse:
    message = f"{display_name(override.application)}, {override.column.heading}: {said}."
    response = render(request, "grid/_answered.html", {"message": message, "override": undoable and override})
    response["HX-Reswap"], response["HX-Trigger"] = "none", "cells-changed"
    return response
