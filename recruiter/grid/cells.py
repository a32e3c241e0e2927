"""Stored cells as pages and exports show them, with people's answers laid over them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.utils.dateformat import format as date_format
from django.utils.timezone import localtime

from extraction.claims import Kind
from extraction.questions.passages import flowed
from extraction.serialise import from_json
from recruiter.accounts.names import name_of
from recruiter.answering import findings
from recruiter.answering.cells import NOT_ANSWERED, CellQuote, Content, unread_remark
from recruiter.display.kinds import family
from recruiter.indexing.fields import FIELD_OF
from recruiter.models import Cell, Column, Extraction, Finding, Override
from recruiter.processing.anchors import Anchor
from recruiter.search.files import File
from recruiter.search.quotes import Quote

_FAMILIES = {FIELD_OF[kind].value: family(Kind(kind)) for kind in FIELD_OF} | {
    Column.Kind.TIME: family(Kind.JOB_TITLE),
    Column.Kind.CREDENTIAL: family(Kind.EDUCATION_DEGREE),
}
_FINDINGS = {each.value: each for each in Finding}


@dataclass(frozen=True, slots=True)
class ShownCell:
    column: Column
    finding: Finding
    quotes: Sequence[CellQuote]
    remark: str
    override: Override | None = None

    @property
    def family(self) -> str:
        """The colour that this kind of fact has on the resume page."""
        return _FAMILIES.get(self.column.kind, "skill")

    @property
    def decided(self) -> str:
        """Such as "Stated, says Rosa Lind, 3 May". Empty where the finding is the machine's."""
        if self.override is None:
            return ""
        said, day = "Stated" if self.override.stated else "Not stated", localtime(self.override.decided_at)
        return f"{said}, says {name_of(self.override.decided_by)}, {date_format(day, 'j M Y')}"


def cells_of(files: Mapping[int, Sequence[File]], columns: Sequence[Column]) -> dict[int, list[ShownCell]]:
    """For each application that `files` has, a cell for each column. Two queries."""
    asked = {"application__in": list(files), "column__in": columns}
    rows = Cell.objects.filter(**asked).values_list(
        "application", "column", "finding", "quote_records", "remark"
    )
    stored = {
        (application, column): Content(_FINDINGS[finding], list(map(CellQuote._make, quotes)), remark)
        for application, column, finding, quotes, remark in rows
    }
    overrides = {
        (each.application_id, each.column_id): each
        for each in findings.standing_overrides().filter(**asked).select_related("decided_by")
    }
    return {
        pk: [
            _shown(column, own, stored.get((pk, column.pk)), overrides.get((pk, column.pk)))
            for column in columns
        ]
        for pk, own in files.items()
    }


def _shown(
    column: Column, files: Sequence[File], content: Content | None, override: Override | None
) -> ShownCell:
    if content is None:
        is_read = any(file.words for file in files)
        content = Content(Finding.UNREAD, remark=NOT_ANSWERED if is_read else unread_remark(files))
    if override is None:
        return ShownCell(column, *content)
    quotes = _pointed_at(override, files) or [
        each._replace(doubt="") for each in content.quotes if override.stated
    ]
    return ShownCell(column, findings.finding_of(override.stated), quotes, "", override)


def anchor_text(file: File) -> str:
    """Anchors hold the words as they are, so that they outlast a mask. This text is not for showing."""
    if not file.masked or file.extraction_id is None:
        return file.text
    return Extraction.objects.filter(pk=file.extraction_id).values_list("text", flat=True).first() or ""


def _pointed_at(override: Override, files: Sequence[File]) -> list[CellQuote]:
    """The person's passage, wherever the latest extraction has it."""
    file = next((each for each in files if each.resume_id == override.resume_id), None)
    span = from_json(Anchor, override.anchor).find(anchor_text(file)) if file else None
    if not (file and span):
        return []
    place = Quote(file, span, entry=file.entry_at(span)).passage_place
    return [CellQuote(file.resume_id, *span, "", flowed(file.text[span.start : span.end]), "", place)]
