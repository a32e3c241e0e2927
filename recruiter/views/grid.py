"""An opening's main page, and some of its applicants side by side."""

from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render

from recruiter.accounts import permissions
from recruiter.grid import comparison, progress
from recruiter.grid.columns import KINDS
from recruiter.grid.controls import Controls
from recruiter.grid.filters import Filter
from recruiter.grid.rows import rows
from recruiter.intake import ledger
from recruiter.models import Opening, log


def grid(request: HttpRequest, opening_id: int) -> HttpResponse:
    user = permissions.user_of(request)
    opening = get_object_or_404(permissions.openings(user), pk=opening_id)
    part, recruits = request.headers.get("HX-Target"), permissions.can_recruit(user, opening)
    if part == "merges" and recruits:
        return render(request, "grid/_merges.html", {"opening": opening})
    chosen = Filter(user, opening, request.GET)
    controls = Controls(chosen, request.GET)
    context = {"opening": opening, "filter": chosen, "controls": controls}
    if part == "stages":
        return render(request, "grid/_stages.html", context)

    window = controls.window()
    shown = ".".join(map(str, window.ids)) if chosen.narrows else []
    context |= {
        "recruits": recruits,
        "window": window,
        "answering": progress.of(chosen),
        "rows": rows(window.ids, chosen.columns, chosen.query),
        "exported": f"?{urlencode({**dict(request.GET.lists()), 'shown': shown}, doseq=True)}",
        "unseen": chosen.unseen(window.ids),
        "parameters": f"?{request.GET.urlencode()}" if request.GET else "",
    }
    if recruits:
        context |= _intake_context(opening)
    if part == "progress":
        return render(request, "grid/_progress.html", context)
    log.record(log.Action.VIEWED_GRID, user, opening=opening.pk, applications=window.ids)
    return render(request, "grid/grid.html", context)


def compare(request: HttpRequest, opening_id: int) -> HttpResponse:
    user = permissions.user_of(request)
    opening = get_object_or_404(permissions.openings(user), pk=opening_id)
    whole, asked = Filter(user, opening, QueryDict()), set(request.GET.getlist("application"))
    ids = [pk for pk in whole.ids() if str(pk) in asked]
    context: dict[str, Any] = {"opening": opening, "recruits": permissions.can_recruit(user, opening)}
    if len(ids) < len(asked):
        context["problem"] = (
            "One of these applicants is not in this opening, or your account may not see them."
        )
        return render(request, "grid/compare.html", context, status=404)
    if not comparison.FEWEST <= len(ids) <= comparison.MOST:
        context["problem"] = f"Select {comparison.FEWEST} to {comparison.MOST} applicants, not {len(ids)}."
        return render(request, "grid/compare.html", context, status=400)
    log.record(log.Action.COMPARED, user, opening=opening.pk, applications=ids)
    compared = rows(ids, whole.columns)
    context |= {
        "rows": compared,
        "asked": [
            (column, [(row, [row.cells[at]]) for row in compared]) for at, column in enumerate(whole.columns)
        ],
        "sections": comparison.sections(compared),
    }
    return render(request, "grid/compare.html", context)


def _intake_context(opening: Opening) -> dict[str, Any]:
    return {
        "tally": ledger.tally(ledger.uploads_to(opening)),
        "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
        "kinds": KINDS,
    }
