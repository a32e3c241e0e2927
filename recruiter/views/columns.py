"""Changing an opening's columns. The forms are in a dialog, so a problem comes back as a fragment for it."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from recruiter import tasks
from recruiter.accounts import permissions
from recruiter.answering import findings, stale
from recruiter.answering.columns import warning_of
from recruiter.grid import columns, suggestions
from recruiter.grid.filters import parameter
from recruiter.models import Column, Opening, log
from recruiter.queues import COLUMNS
from recruiter.search.syntax import QueryError
from recruiter.views.access import recruiting_for

_MOVES = {"left": -1, "right": 1}


@require_POST
def add(request: HttpRequest, opening_id: int) -> HttpResponse:
    opening = recruiting_for(request, opening_id)
    try:
        wanted = _posted(request.POST)
        if not wanted:
            raise QueryError("Tick at least one column.")
        if warning := _warning(request, wanted):
            return warning
        added = columns.add(opening, wanted)
    except QueryError as error:
        return _problem(request, str(error))
    _log(request, opening, change="add", kinds=[column.kind for column in wanted])
    return _filling(added)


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
        columns.remove(column)
    else:
        raise BadRequest
    _log(request, opening, change=action, column=column_id)
    return redirect(f"{opening.get_absolute_url()}?{kept.urlencode()}")


def edit(request: HttpRequest, opening_id: int, column_id: int) -> HttpResponse:
    opening = recruiting_for(request, opening_id)
    column = get_object_or_404(opening.columns, pk=column_id)
    if request.method != "POST":
        answered = (
            findings.standing_overrides().filter(column=column).order_by().values("application").distinct()
        )
        context = {"opening": opening, "column": column, "kinds": columns.KINDS, "answered": answered.count()}
        return render(request, "grid/_edit_column.html", context)
    try:
        edited = _typed(request.POST)
        edited.for_managers = "for_managers" in request.POST
        if edited.text != column.text and (warning := _warning(request, [edited])):
            return warning
        edited = columns.edit(column, edited, keep_answers="keep_answers" in request.POST)
    except QueryError as error:
        return _problem(request, str(error))
    _log(request, opening, change="edit", column=column_id, now=edited.pk)
    return _filling([edited])


@require_POST
def suggest(request: HttpRequest, opening_id: int) -> HttpResponse:
    """Keeps the advert with the opening, and offers its requirements."""
    opening = recruiting_for(request, opening_id)
    text = request.POST.get("advert", "").replace("\r\n", "\n").replace("\0", " ").strip()
    if not text:
        return _problem(request, "Paste the advert's text first.")
    if len(text) > suggestions.LONGEST_ADVERT:
        return _problem(
            request, f"This has {len(text):,} characters, and the most is {suggestions.LONGEST_ADVERT:,}."
        )
    opening.advert = text
    # While the apply link shows the advert, what is pasted here must not be published by the way.
    if Opening.objects.filter(pk=opening.pk, apply_token="").exclude(advert=text).update(advert=text):
        _log(request, opening, change="advert")
    found, unused = suggestions.from_advert(opening)
    return render(
        request, "grid/_suggestions.html", {"opening": opening, "suggestions": found, "unused": unused}
    )


@require_GET
def reuse(request: HttpRequest, opening_id: int) -> HttpResponse:
    """The openings whose columns can be copied, or with `from` the columns of one."""
    opening = recruiting_for(request, opening_id)
    others = permissions.recruiting(permissions.user_of(request)).exclude(pk=opening.pk).exclude(columns=None)
    if "from" not in request.GET:
        return render(request, "grid/_other_openings.html", {"opening": opening, "others": others})
    other = next((each for each in others if str(each.pk) == request.GET["from"]), None)
    if other is None:
        raise Http404
    context = {"opening": opening, "other": other, "suggestions": suggestions.from_opening(opening, other)}
    return render(request, "grid/_suggestions.html", context)


def _posted(form: QueryDict) -> list[Column]:
    """One `kind` and `text`; `column` values of the form "kind:text"; or the `ticked` rows of a list."""
    wanted = [_column(*each.partition(":")[::2]) for each in form.getlist("column")]
    for row in form.getlist("ticked"):
        try:
            wanted.append(_typed(form, f"-{row}"))
        except QueryError as error:
            raise QueryError(f"“{form.get(f'text-{row}', '')[:40]}”: {error}") from error
        wanted[-1].for_managers = f"hidden-{row}" not in form
    return [*wanted, _typed(form)] if "kind" in form else wanted


def _typed(form: QueryDict, suffix: str = "") -> Column:
    return _column(*(form.get(name + suffix, "") for name in ("kind", "text", "label")))


def _column(kind: str, text: str, label: str = "") -> Column:
    if kind not in Column.Kind.values:
        raise BadRequest
    return columns.typed(kind, text, label)


def _warning(request: HttpRequest, wanted: Sequence[Column]) -> HttpResponse | None:
    warned = next((each for each in wanted if warning_of(each)), None)
    if warned is None or "warned" in request.POST:
        return None
    named = f"“{warned.heading}”: " if len(wanted) > 1 else ""
    return render(request, "grid/_column_problem.html", {"warning": named + warning_of(warned)})


def _problem(request: HttpRequest, problem: str) -> HttpResponse:
    return render(request, "grid/_column_problem.html", {"problem": problem})


def _filling(changed: Sequence[Column]) -> HttpResponse:
    stale.check(changed)
    tasks.wake(COLUMNS)
    return HttpResponse(status=204, headers={"HX-Refresh": "true"})


def _log(request: HttpRequest, opening: Opening, **details: Any) -> None:
    log.record(log.Action.CHANGED_COLUMNS, permissions.user_of(request), opening=opening.pk, **details)
