"""The one page that applicants see. It has no script, and shows nothing that another person has sent."""

import logging
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from recruiter.intake.apply_link import limits, links, submitting
from recruiter.intake.apply_link.forms import LARGEST_FILE, TOO_LARGE, ApplyForm
from recruiter.models import Opening

logger = logging.getLogger(__name__)

# Up to here a request is read, so that the answer about its file keeps the name and the email.
LARGEST_REQUEST = 5 * LARGEST_FILE


@login_not_required
@csrf_exempt  # no login stands behind it that another site could borrow, and it works with cookies blocked
@require_http_methods(["GET", "HEAD", "POST"])
def apply(request: HttpRequest, token: str) -> HttpResponse:
    opening = links.opening_at(token)
    if opening is None:
        return render(request, "apply/unknown.html", status=404)
    if not opening.takes_applications:
        return render(request, "apply/closed.html", {"opening": opening}, status=410)
    if request.method != "POST":
        return _form(request, opening, ApplyForm(opening))
    length = request.headers.get("Content-Length", "")
    if length.isdecimal() and int(length) > LARGEST_REQUEST:
        return _form(request, opening, ApplyForm(opening), status=413, problem=TOO_LARGE)
    form = ApplyForm(opening, request.POST, request.FILES)
    if not form.is_valid():
        return _form(request, opening, form, status=400)
    try:
        submitting.submit(opening, limits.client_of(request), **form.cleaned_data)
    except submitting.LinkEnded:
        return apply(request, token)
    except limits.TooMany as error:
        response = _form(request, opening, form, status=429, problem=str(error))
        response["Retry-After"] = error.seconds
        return response
    except OSError as error:
        logger.error("An application to opening %s could not be stored: %s", opening.pk, error.strerror)
        problem = "We could not store your file, through no fault of yours. Try again later."
        return _form(request, opening, form, status=503, problem=problem)
    # With no redirect, so that no address says "received" by itself. Reloading sends the same application.
    return render(request, "apply/received.html", {"opening": opening, "sent": form.cleaned_data})


def _form(
    request: HttpRequest, opening: Opening, form: ApplyForm, *, status: int = 200, problem: str = ""
) -> HttpResponse:
    context: dict[str, Any] = {"opening": opening, "form": form, "problem": problem}
    context["notice"] = opening.privacy_notices.first()
    response = render(request, "apply/form.html", context, status=status)
    limits.remember_browser(request, response)
    return response
