from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions
from recruiter.display.sheet import Shown
from recruiter.indexing.masks import covered_facts
from recruiter.models import Fact
from recruiter.review import decisions
from recruiter.review.forms import ReportForm
from recruiter.views.access import resume_or_404


class _Visible(NamedTuple):
    stored: Fact
    shown: Fact
    masked: bool


def fact(request: HttpRequest, fact_id: int) -> HttpResponse:
    return _details(request, fact_id)


@require_POST
def report(request: HttpRequest, fact_id: int) -> HttpResponse:
    fact, form, error = _visible(request, fact_id).stored, ReportForm(request.POST), ""
    if form.is_valid():
        try:
            decisions.report(permissions.user_of(request), fact, **form.cleaned_data)
        except decisions.ReviewError as refused:
            error = str(refused)
    else:
        error = str(next(iter(form.errors.values()))[0])
    response = _details(request, fact_id, error)
    response["HX-Trigger"] = "facts-changed"
    return response


def _visible(request: HttpRequest, fact_id: int) -> _Visible:
    stored = get_object_or_404(Fact, pk=fact_id)
    resume = resume_or_404(request, stored.resume_id, masked="masked" in request.GET)
    shown = next(covered_facts([stored], resume.text), None) if resume.masked else stored
    if shown is None:
        raise Http404
    return _Visible(stored, shown, resume.masked)


def _details(request: HttpRequest, fact_id: int, error: str = "") -> HttpResponse:
    stored, fact, masked = _visible(request, fact_id)
    context = {
        "fact": fact,
        "shown": Shown(fact),
        "version": stored.version,
        "masked": masked,
        "error": error,
    }
    return render(request, "resumes/_details.html", context)
