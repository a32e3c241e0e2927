"""The resume page."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.timezone import localdate

from extraction.document import Span
from recruiter.accounts import permissions
from recruiter.answering import filling
from recruiter.applicants import people, triage
from recruiter.display import highlights
from recruiter.display.activity import activity_context
from recruiter.display.masks import ShownResume
from recruiter.display.pictures import laid_out
from recruiter.display.sheet import sheet, standing
from recruiter.display.timeline import timeline
from recruiter.grid import columns
from recruiter.grid.cells import ShownCell, cells_of
from recruiter.grid.filters import PATIENCE
from recruiter.intake import set_aside
from recruiter.models import Application, Extraction, Fact, Resume, Upload, log
from recruiter.search.files import files_of
from recruiter.views.access import application_or_404, resume_or_404
from recruiter.views.stepping import steps


def application(request: HttpRequest, application_id: int) -> HttpResponse:
    application = application_or_404(request, application_id)
    if application.pk != application_id:
        return redirect(f"{application.get_absolute_url()}?{request.GET.urlencode()}".rstrip("?"))
    files = _files(application)
    if not files:
        raise Http404
    return _page(request, application, files, max(files, key=_most_like_a_resume))


def resume(request: HttpRequest, opening_id: int, resume_id: int) -> HttpResponse:
    application = get_object_or_404(
        _applications(request), opening=opening_id, uploads__resume=resume_id, uploads__duplicate_of=None
    )
    files = _files(application)
    return _page(request, application, files, next(each for each in files if each.resume_id == resume_id))


def changes(request: HttpRequest, resume_id: int) -> HttpResponse:
    """New facts for a page that is open, without moving what the recruiter is looking at."""
    shown = resume_or_404(request, resume_id, masked="masked" in request.GET)
    resume = shown.resume
    if request.GET.get("revision") == str(resume.revision):
        return render(request, "resumes/_readers.html", _readers_context(shown))
    if resume.extraction_id is None or request.GET.get("extraction") != str(resume.extraction_id):
        return HttpResponse(status=204, headers={"HX-Refresh": "true"})
    own = _applications(request).filter(uploads__resume=resume)
    application = next((each for each in own if str(each.pk) == request.GET.get("application")), None)
    if application and application.masked != shown.masked:  # since the page was loaded
        return HttpResponse(status=204, headers={"HX-Refresh": "true"})
    asked = _asked(request, application) if application else []
    return render(
        request, "resumes/_changes.html", _facts_context(shown, paged="paged" in request.GET, asked=asked)
    )


def _applications(request: HttpRequest) -> QuerySet[Application]:
    return permissions.applications(permissions.user_of(request)).select_related("opening", "person")


def _asked(request: HttpRequest, application: Application) -> list[ShownCell]:
    """The applicant's cells in the opening's grid."""
    asked = columns.visible(permissions.user_of(request), application.opening)
    if not asked:
        return []
    filling.catch_up(application.opening, asked, PATIENCE)
    return cells_of({application.pk: files_of([application.pk])[application.pk]}, asked)[application.pk]


def _files(application: Application) -> list[Upload]:
    files = application.uploads.filter(duplicate_of=None).annotate(set_aside=set_aside.reason())
    return list(files.select_related("batch", "resume"))


def _most_like_a_resume(upload: Upload) -> tuple[bool, bool, int]:
    """The newest file with jobs or degrees in it, so that a covering letter is not what opens first."""
    assert upload.resume
    return bool(upload.resume.entry_records), upload.resume.status == Resume.Status.READ, upload.pk


def _page(
    request: HttpRequest, application: Application, files: list[Upload], upload: Upload
) -> HttpResponse:
    user, resume = permissions.user_of(request), upload.resume
    assert resume
    can_recruit = permissions.can_recruit(user, application.opening)
    others = _applications(request).filter(person=application.person).exclude(pk=application.pk)
    # A link between a number and a name would lift the mask.
    elsewhere = [each for each in others if each.masked == application.masked]
    alone = Application.objects.filter(pk=application.pk)
    context = {
        "opening": application.opening,
        "upload": upload,
        "files": files,
        "elsewhere": elsewhere,
        "steps": steps(request, application),
        "suggestions": can_recruit and people.suggestions(user, alone),
        "can_separate": can_recruit
        and permissions.uploads(user)
        .filter(resume__person=application.person)
        .exclude(resume=resume)
        .exists(),
        **activity_context(user, application, can_recruit=can_recruit),
        **_facts_context(ShownResume(resume, application.masked), asked=_asked(request, application)),
    }
    if resume.status != Resume.Status.WAITING:
        triage.mark_seen(user, application)
    log.record(
        log.Action.VIEWED_RESUME,
        user,
        opening=application.opening_id,
        applications=[application.pk],
        resume=resume.pk,
    )
    return render(request, "resumes/resume.html", context)


def _readers_context(shown: ShownResume) -> dict[str, Any]:
    resume = shown.resume
    runs = list(resume.extraction.runs.defer("record")) if resume.extraction else []
    return {
        "resume": resume,
        "masked": shown.masked,
        "pending": list(resume.jobs.order_by("-problem")),
        "runs_done": sum(not run.failure for run in runs),
        "runs_failed": [run for run in runs if run.failure],
    }


def _facts_context(
    shown: ShownResume, *, paged: bool = True, asked: Sequence[ShownCell] = ()
) -> dict[str, Any]:
    """`paged` is off for a page that shows a Word file's text, so that it stays as it is."""
    context, extraction = _readers_context(shown), shown.resume.extraction
    return context | _extraction_context(shown, extraction, paged, asked) if extraction else context


def _extraction_context(
    source: ShownResume, extraction: Extraction, paged: bool, asked: Sequence[ShownCell]
) -> dict[str, Any]:
    resume = source.resume
    shown, notices, pages = standing(source.facts), source.notices, extraction.pages
    marks = [mark for each in shown for mark in highlights.fact_marks(each)]
    passages, rows = _passages(resume, asked), []
    if paged and (placed := laid_out(resume, extraction.text)):
        marks = [replace(mark, boxes=placed.boxes(mark.span)) for mark in marks]
        marks += highlights.notice_marks(notices, placed)
        marks += highlights.passage_marks(passages, placed)
        pages = list(placed.pages)
    # The whole document is large, and most resumes with pages are shown without it.
    elif not pages or passages or any(notice.span for notice in notices):
        document = source.document(extraction.parse.document)
        marks += highlights.notice_marks(notices, document)
        marks += highlights.passage_marks(passages, document)
        rows = [] if pages else highlights.text_rows(document, marks)
    facts = sheet(shown, resume.entries)
    return {
        "sheet": facts,
        "asked": asked,
        "timeline": timeline(facts, localdate(resume.received_at)),
        "caveats": [each for each in shown if each.fact.state == Fact.State.UNSTABLE],
        "notices": notices,
        "views": highlights.page_views(pages, marks),
        "rows": rows,
    }


def _passages(resume: Resume, asked: Sequence[ShownCell]) -> list[tuple[str, str, Span]]:
    """Each quote in this file, with the id of its button and its column's heading."""
    return [
        (f"passage-{cell.column.pk}-{number}", cell.column.heading, quote.span)
        for cell in asked
        for number, quote in enumerate(cell.quotes, start=1)
        if quote.resume == resume.pk
    ]
