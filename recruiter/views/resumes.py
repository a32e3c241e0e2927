"""The resume page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from recruiter import ledger, permissions
from recruiter.display import highlights
from recruiter.display.sheet import sheet, standing
from recruiter.models import Extraction, Resume


def resume(request: HttpRequest, opening_id: int, resume_id: int) -> HttpResponse:
    opening = get_object_or_404(permissions.openings(permissions.user_of(request)), pk=opening_id)
    uploads = ledger.resumes_of(opening).select_related("batch")
    upload = get_object_or_404(uploads.select_related("resume__person"), resume=resume_id)
    resume = upload.resume
    assert resume
    context = {
        "opening": opening,
        "upload": upload,
        "resume": resume,
        "previous": uploads.filter(pk__lt=upload.pk).last(),
        "next": uploads.filter(pk__gt=upload.pk).first(),
        "place": uploads.filter(pk__lte=upload.pk).count(),
        "total": uploads.count(),
    }
    return render(request, "resumes/resume.html", context | _facts_context(resume))


def changes(request: HttpRequest, resume_id: int) -> HttpResponse:
    """New facts for a page that is open, without moving what the recruiter is looking at."""
    resume = get_object_or_404(permissions.resumes(permissions.user_of(request)), pk=resume_id)
    if request.GET.get("revision") == str(resume.revision):
        return render(request, "resumes/_readers.html", _readers_context(resume))
    if resume.extraction_id is None or request.GET.get("extraction") != str(resume.extraction_id):
        return HttpResponse(status=204, headers={"HX-Refresh": "true"})
    return render(request, "resumes/_changes.html", _facts_context(resume))


def _readers_context(resume: Resume) -> dict[str, Any]:
    runs = list(resume.extraction.runs.defer("record")) if resume.extraction else []
    return {
        "resume": resume,
        "pending": list(resume.jobs.order_by("-problem")),
        "runs_done": sum(not run.failure for run in runs),
        "runs_failed": [run for run in runs if run.failure],
    }


def _facts_context(resume: Resume) -> dict[str, Any]:
    context = _readers_context(resume)
    return context | _extraction_context(resume, resume.extraction) if resume.extraction else context


def _extraction_context(resume: Resume, extraction: Extraction) -> dict[str, Any]:
    shown, notices, pages = standing(resume.facts.all()), resume.notices, extraction.pages
    marks = [mark for each in shown for mark in highlights.fact_marks(each)]
    rows = []
    # The whole document is large, and most resumes with pages are shown without it.
    if not pages or any(notice.span for notice in notices):
        document = extraction.parse.document
        marks += highlights.notice_marks(notices, document)
        rows = [] if pages else highlights.text_rows(document, marks)
    return {
        "sheet": sheet(shown, resume.entries),
        "notices": notices,
        "views": highlights.page_views(pages, marks),
        "rows": rows,
    }
