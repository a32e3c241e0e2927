"""Changing an opening's columns. The forms are in a dialog, so a problem comes back as a fragment for it."""

from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions
from recruiter.grid import advert, columns
from recruiter.grid.filters import parameter
from recruiter.models import Column, Fact, Opening, log
from recruiter.processing import vocabulary
from recruiter.search.syntax import QueryError, cleaned
from recruiter.search.traits import trait_warning
from recruiter.views.access import recruiting_for

_MOVES = {"left": -1, "right": 1}


@require_POST
def add(request: HttpRequest, opening_id: int) -> HttpResponse:
    """Takes one `kind` and `text`, or suggestions as `column` values of the form "kind:text"."""
    opening = recruiting_for(request, opening_id)
    asked = [each.partition(":")[::2] for each in request.POST.getlist("column")]
    if "kind" in request.POST:
        asked.append((request.POST["kind"], request.POST.get("text", "")))
    if any(kind not in Column.Kind.values for kind, _ in asked):
        raise BadRequest
    try:
        if not asked or not all(text.strip() for _, text in asked):
            raise QueryError("Say what the column should look for." if asked else "Tick at least one column.")
        wanted = [Column(kind=kind, text=cleaned(text)) for kind, text in asked]
        warnings = [each for column in wanted if (each := trait_warning(columns.expression_of(column)))]
        if warnings and "warned" not in request.POST:
            return render(request, "grid/_column_problem.html", {"warning": warnings[0]})
        columns.add(opening, wanted)
    except QueryError as error:
        return render(request, "grid/_column_problem.html", {"problem": str(error)})
    _log(request, opening, change="add", kinds=[column.kind for column in wanted])
    return HttpResponse(status=204, headers={"HX-Refresh": "true"})


@require_POST
def change(request: HttpRequest, opening_id: int, column_id: int) -> HttpResponse:
    """The query string is the grid's, which the user returns to."""
    opening = recruiting_for(request, opening_id)
    column = get_object_or_404(opening.columns, pk=column_id)
    action, kept = request.POST.get("action", ""), request.GET.copy()
    if action in _MOVES:
        columns.move(column, _MOVES[action])
    elif action == "remove":
        kept.pop(parameter(column), None)
        column.delete()
    else:
        raise BadRequest
    _log(request, opening, change=action, column=column_id)
    return redirect(f"{opening.get_absolute_url()}?{kept.urlencode()}")


@require_POST
def suggest(request: HttpRequest, opening_id: int) -> HttpResponse:
    opening = recruiting_for(request, opening_id)
    text = request.POST.get("advert", "").replace("\r\n", "\n").replace("\0", " ")
    if not text.strip():
        return render(request, "grid/_column_problem.html", {"problem": "Paste the advert's text first."})
    if len(text) > advert.LONGEST_ADVERT:
        problem = f"This has {len(text):,} characters, and the most is {advert.LONGEST_ADVERT:,}."
        return render(request, "grid/_column_problem.html", {"problem": problem})
    facts = Fact.objects.filter(resume__uploads__application__opening=opening)
    found = advert.suggestions(text, vocabulary.current(), facts, list(opening.columns.all()))
    return render(request, "grid/_suggestions.html", {"opening": opening, "suggestions": found})


def _log(request: HttpRequest, opening: Opening, **details: Any) -> None:
    log.record(log.Action.CHANGED_COLUMNS, permissions.user_of(request), opening=opening.pk, **details)
