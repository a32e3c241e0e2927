"""The side panel: quotes, highlighted on the resume that they come from."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from extraction.claims import Kind
from recruiter.accounts import permissions
from recruiter.applicants import triage
from recruiter.display import highlights, kinds
from recruiter.display.pictures import laid_out
from recruiter.grid.columns import questions
from recruiter.grid.rows import Row, rows
from recruiter.models import Application, Parse, Resume, log
from recruiter.processing import vocabulary
from recruiter.search.files import File
from recruiter.search.query import Query
from recruiter.search.quotes import Quote, all_quotes
from recruiter.search.syntax import QueryError, parse


def evidence(request: HttpRequest, application_id: int) -> HttpResponse:
    """The side panel for a `column`, a search `q`, the fact `at` "upload-start-end", or the whole resume."""
    user = permissions.user_of(request)
    application = get_object_or_404(permissions.applications(user), pk=application_id)
    row, heading, quotes = _asked(request, application)
    read = [file for file in row.files if file.words]
    quoted = [file for file in read if any(quote.file is file for quote in quotes)]
    if read:
        triage.mark_seen(user, application)
    log.record(
        log.Action.VIEWED_EVIDENCE, user, opening=application.opening_id, applications=[application.pk]
    )
    context = {
        "row": row,
        "heading": heading,
        "quotes": [(quote.excerpt(60, 90), quote) for quote in quotes],
        "sources": [_source(file, quotes) for file in quoted or read],
        "unread": [file for file in row.files if not file.words],
    }
    return render(request, "grid/_evidence.html", context)


def _asked(request: HttpRequest, application: Application) -> tuple[Row, str, list[Quote]]:
    if "column" in request.GET:
        columns = [
            each for each in application.opening.columns.all() if str(each.pk) == request.GET["column"]
        ]
        if not columns:
            raise Http404
        (question,) = questions(columns, vocabulary.current())
        (row,) = rows([application.pk], [question])
        return row, str(question.column), all_quotes(question.query, row.files)
    (row,) = rows([application.pk], [])
    if "q" in request.GET:
        try:
            query = Query(parse(request.GET["q"]), vocabulary.current())
        except QueryError:
            raise BadRequest from None
        return row, f"Search: {query.expression}", all_quotes(query, row.files)
    return row, "", _facts_at(request.GET.get("at", ""), row.files)


def _facts_at(place: str, files: Sequence[File]) -> list[Quote]:
    return [
        Quote(file, fact.span, fact.kind, fact.entry, fact.doubt)
        for file in files
        for fact in file.digest.facts
        if place == f"{file.upload_id}-{fact.start}-{fact.end}"
    ][:1]


def _source(file: File, quotes: Sequence[Quote]) -> dict[str, Any]:
    document = Parse.objects.only("document_record").get(pk=file.extraction_id).document
    document = (
        laid_out(Resume(pk=file.resume_id, sha256=file.sha256, format=file.format), file.text) or document
    )
    marks = [
        highlights.Mark(
            f"quote-{number}", _classes(quote), quote.place, quote.span, document.boxes(quote.span)
        )
        for number, quote in enumerate(quotes, start=1)
        if quote.file is file
    ]
    return {
        "file": file,
        "views": highlights.page_views(document.pages, marks),
        "rows": [] if document.pages else highlights.text_rows(document, marks),
    }


def _classes(quote: Quote) -> str:
    family = kinds.family(Kind(quote.kind or Kind.SKILL))
    return f"{family} {'unstable' if quote.doubt else 'verified'}"
