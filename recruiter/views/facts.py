from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions
from recruiter.display.sheet import Shown
from recruiter.models import Fact
from recruiter.review import decisions
from recruiter.review.forms import ReportForm


def fact(request: HttpRequest, fact_id: int) -> HttpResponse:
    return _details(request, _visible_fact(request, fact_id))


@require_POST
def report(request: HttpRequest, fact_id: int) -> HttpResponse:
    fact, form, error = _visible_fact(request, fact_id), ReportForm(request.POST), ""
    if form.is_valid():
        try:
            decisions.report(permissions.user_of(request), fact, **form.cleaned_data)
        except decisions.ReviewError as refused:
            error = str(refused)
    else:
        error = str(next(iter(form.errors.values()))[0])
    response = _details(request, _visible_fact(request, fact_id), error)
    response["HX-Trigger"] = "facts-changed"
    return response


def _visible_fact(request: HttpRequest, fact_id: int) -> Fact:
    return get_object_or_404(permissions.facts(permissions.user_of(request)), pk=fact_id)


def _details(request: HttpRequest, fact: Fact, error: str = "") -> HttpResponse:
    return render(request, "resumes/_details.html", {"fact": fact, "shown": Shown(fact), "error": error})
