"""The side panel: quotes, highlighted on the resume that they come from."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from extraction.claims import Kind
from extraction.document import Document, Span
from extraction.masking.text import is_mostly_covered
from extraction.questions.passages import flowed
from recruiter.accounts import permissions
from recruiter.answering import passages
from recruiter.answering.cells import CellQuote
from recruiter.answering.columns import query_of
from recruiter.applicants import triage
from recruiter.display import highlights, kinds
from recruiter.display.masks import covered_document
from recruiter.display.pictures import laid_out
from recruiter.grid import columns
from recruiter.grid.cells import ShownCell, anchor_text
from recruiter.grid.rows import Row, rows
from recruiter.models import Application, Column, Parse, log
from recruiter.processing import vocabulary
from recruiter.search.files import File
from recruiter.search.query import Query
from recruiter.search.quotes import Excerpt, Quote, all_quotes
from recruiter.search.syntax import QueryError, parse


class Listed(NamedTuple):
    quote: CellQuote
    family: str
    place: str  # how a recruiter's answer names it

    @property
    def excerpt(self) -> Excerpt:
        return self.quote.excerpt(60, 90)


def evidence(request: HttpRequest, application_id: int) -> HttpResponse:
    """The side panel for a `column`, a search `q`, the fact `at` "upload-start-end", or the whole resume."""
    user = permissions.user_of(request)
    application = get_object_or_404(permissions.applications(user), pk=application_id)
    column = _column(request, application)
    (row,) = rows([application.pk], [column] if column else [])
    cell = row.cells[0] if column else None
    heading, quotes = (str(cell.column), _of_cell(cell, row)) if cell else _asked(request, row)
    can_decide = cell is not None and permissions.can_recruit(user, application.opening)
    read = [file for file in row.files if file.words]
    quoted = [file for file in read if any(each.quote.resume == file.resume_id for each in quotes)]
    if read:
        triage.mark_seen(user, application)
    log.record(
        log.Action.VIEWED_EVIDENCE, user, opening=application.opening_id, applications=[application.pk]
    )
    context = {
        "row": row,
        "heading": heading,
        "cell": cell,
        "can_decide": can_decide,
        "quotes": quotes,
        "sources": [
            _source(file, quotes, can_decide)
            for file in (quoted + [each for each in read if can_decide and each not in quoted] or read)
        ],
        "unread": [file for file in row.files if not file.words],
    }
    return render(request, "grid/_evidence.html", context)


def _column(request: HttpRequest, application: Application) -> Column | None:
    if "column" not in request.GET:
        return None
    for column in columns.visible(permissions.user_of(request), application.opening):
        if str(column.pk) == request.GET["column"]:
            return column
    raise Http404


def _of_cell(cell: ShownCell, row: Row) -> list[Listed]:
    extractions = {file.resume_id: file.extraction_id for file in row.files}
    stored = [
        Listed(each, cell.family, _place(extractions[each.resume], each.span))
        for each in cell.quotes
        if each.resume in extractions
    ]
    if cell.column.in_plain_words:
        return stored
    # The cell has each term's best place, and here there is room for all.
    found = _listed(all_quotes(query_of(cell.column, vocabulary.current()), row.files))
    return list({each.place: each for each in [*(stored if cell.override else ()), *found]}.values())


def _asked(request: HttpRequest, row: Row) -> tuple[str, list[Listed]]:
    if "q" not in request.GET:
        return "", _listed(_facts_at(request.GET.get("at", ""), row.files))
    try:
        query = Query(parse(request.GET["q"]), vocabulary.current())
    except QueryError:
        raise BadRequest from None
    return f"Search: {query.expression}", _listed(all_quotes(query, row.files))


def _listed(quotes: Sequence[Quote]) -> list[Listed]:
    return [
        Listed(
            CellQuote.of(each),
            kinds.family(Kind(each.kind or Kind.SKILL)),
            _place(each.file.extraction_id, each.span),
        )
        for each in quotes
    ]


def _place(extraction_id: int | None, span: Span) -> str:
    return f"{extraction_id}-{span.start}-{span.end}"


def _facts_at(place: str, files: Sequence[File]) -> list[Quote]:
    return [
        Quote(file, fact.span, fact.kind, fact.entry, fact.doubt)
        for file in files
        for fact in file.digest.facts
        if place == f"{file.upload_id}-{fact.start}-{fact.end}"
    ][:1]


def _source(file: File, quotes: Sequence[Listed], can_decide: bool) -> dict[str, Any]:
    document = Parse.objects.only("document_record").get(pk=file.extraction_id).document
    document = laid_out(file.stored, anchor_text(file)) or document
    if file.masked:
        document = covered_document(document, file.text)
    marks = [
        highlights.Mark(
            f"quote-{number}",
            f"{family} {'unstable' if quote.doubt else 'verified'}",
            quote.place,
            quote.span,
            document.boxes(quote.span),
        )
        for number, (quote, family, _) in enumerate(quotes, start=1)
        if quote.resume == file.resume_id
    ]
    others = _other_passages(file, document, {each.place for each in quotes}) if can_decide else []
    return {
        "file": file,
        "passages": [
            (mark.target, mark.target.removeprefix("at-"), flowed(document.quote(mark.span)))
            for mark in others
        ],
        "views": highlights.page_views(document.pages, marks + others),
        "rows": [] if document.pages else highlights.text_rows(document, marks + others),
    }


def _other_passages(file: File, document: Document, quoted: set[str]) -> list[highlights.Mark]:
    """Unseen until pointed at, so that an answer can rest on what the machine did not quote."""
    stored = passages.current([file.resume_id]).get(file.resume_id)
    spans = (
        [each.span for each in passages.listed(stored)] if stored else [line.span for line in document.lines]
    )
    return [
        highlights.Mark(f"at-{place}", "skill unquoted", "Pick this passage", span, document.boxes(span))
        for span in spans
        if (place := _place(file.extraction_id, span)) not in quoted
        and not is_mostly_covered(document.quote(span))
    ]
