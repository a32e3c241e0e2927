from collections.abc import Callable
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple

from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from recruiter.accounts import permissions
from recruiter.export import archives, spreadsheets
from recruiter.export.table import safe_name
from recruiter.grid.filters import Filter
from recruiter.models import log
from recruiter.views.errors import storage_failed

MOST_IN_MEMORY = 16 * 1024 * 1024


class Format(NamedTuple):
    write: Callable[[Filter, IO[bytes]], None]
    ending: str
    content_type: str


FORMATS = {
    "csv": Format(spreadsheets.write_csv, ".csv", "text/csv; charset=utf-8"),
    "xlsx": Format(
        spreadsheets.write_xlsx, ".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    ),
    "json": Format(archives.write_json_resumes, " JSON Resume.zip", "application/zip"),
    "zip": Format(archives.write_originals, " originals.zip", "application/zip"),
}


def export(request: HttpRequest, opening_id: int, format: str) -> HttpResponseBase:
    """The rows of the filter in the query string, from every page of the grid."""
    user = permissions.user_of(request)
    opening = get_object_or_404(permissions.openings(user), pk=opening_id)
    if format not in FORMATS:
        raise Http404
    chosen = Filter(user, opening, request.GET)
    if chosen.problem:
        context = {"title": "The search could not be read", "message": chosen.problem}
        return render(request, "error.html", context, status=400)
    write, ending, content_type = FORMATS[format]
    # Written whole before it is sent, so that a failure is an error page and never half a file.
    output = SpooledTemporaryFile(MOST_IN_MEMORY)  # noqa: SIM115  the response closes it
    try:
        write(chosen, output)
    except OSError as error:
        output.close()
        return storage_failed(error)
    output.seek(0)
    exported = [each.id for each in chosen.applicants]
    log.record(log.Action.EXPORTED, user, opening=opening.pk, applications=exported, format=format)
    name = (safe_name(opening.name) or "Applicants") + ending
    return FileResponse(output, content_type=content_type, as_attachment=True, filename=name)
