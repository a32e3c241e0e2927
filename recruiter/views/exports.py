import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header

from recruiter.accounts import permissions
from recruiter.export import archives, greenhouse, spreadsheets
from recruiter.export.extras import Extra
from recruiter.export.table import safe_name
from recruiter.grid.filters import Filter
from recruiter.models import log
from recruiter.views.errors import storage_failed


class Format(NamedTuple):
    chunks: Callable[[Filter, Sequence[Extra]], Iterator[bytes]]
    ending: str
    content_type: str


FORMATS = {
    "csv": Format(spreadsheets.csv_file, ".csv", "text/csv; charset=utf-8"),
    "xlsx": Format(
        spreadsheets.xlsx_file, ".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    ),
    "json": Format(archives.json_resumes, " JSON Resume.zip", "application/zip"),
    "zip": Format(archives.originals, " originals.zip", "application/zip"),
    "greenhouse": Format(greenhouse.bulk_import, " for Greenhouse.zip", "application/zip"),
}


def export(request: HttpRequest, opening_id: int, format: str) -> HttpResponseBase:
    """The rows of the filter in the query string, from every page of the grid."""
    user = permissions.user_of(request)
    opening = get_object_or_404(permissions.openings(user), pk=opening_id)
    if format not in FORMATS:
        raise Http404
    chosen = Filter(user, opening, request.GET, patience=math.inf)
    if chosen.problem:
        context = {"title": "The search could not be read", "message": chosen.problem}
        return render(request, "error.html", context, status=400)
    asked = request.GET.getlist("include")
    if not set(asked) <= set(Extra.values):
        context = {
            "title": "Nothing was exported",
            "message": f"“include” is one of {', '.join(Extra.values)}.",
        }
        return render(request, "error.html", context, status=400)
    extras = [each for each in Extra if each in asked]
    make, ending, content_type = FORMATS[format]
    chunks = make(chosen, extras)
    try:
        # A storage that is down shows here. A later failure breaks the connection, and the download fails.
        first = next(chunks)
    except OSError as error:
        return storage_failed(error)
    details: dict[str, Any] = {"include": [each.value for each in extras]} if extras else {}
    log.record(
        log.Action.EXPORTED, user, opening=opening.pk, applications=chosen.ids(), format=format, **details
    )
    name = (safe_name(opening.name) or "Applicants") + ending
    headers = {"Content-Disposition": content_disposition_header(True, name), "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(chain([first], chunks), content_type=content_type, headers=headers)
