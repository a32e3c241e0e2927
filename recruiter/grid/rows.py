"""Applicants with their quotes, for the grid, search results, the comparison and exports."""

from collections.abc import Sequence
from dataclasses import dataclass

from extraction.claims import Kind
from recruiter.answering.cells import unread_remark
from recruiter.applicants.names import display_name
from recruiter.grid.cells import ShownCell, cells_of
from recruiter.models import Application, Column
from recruiter.search.files import File, IndexedEntry, Typed, files_of, latest_job
from recruiter.search.query import Query, holds
from recruiter.search.quotes import Excerpt, Quote, leading_quotes
from recruiter.search.syntax import terms

MOST_SNIPPETS = 3


@dataclass(frozen=True, slots=True)
class Row:
    application: Application
    files: list[File]
    cells: list[ShownCell]
    found: list[Quote]  # by the search, if there is one
    found_as_typed: bool = False  # by the name or email address from the apply form

    @property
    def name(self) -> str:
        return display_name(self.application, self.files[0].name if self.files else "")

    @property
    def name_is_typed(self) -> bool:
        return self.application.person.name_is_typed and not self.application.masked

    @property
    def typed(self) -> list[Typed]:
        return [file.typed for file in self.files if file.typed]

    @property
    def name_doubt(self) -> str:
        if self.name_is_typed:
            return ""
        names = (each for file in self.files for each in file.digest.facts if each.kind == Kind.NAME)
        return next((each.doubt for each in names if each.value == self.name), "")

    @property
    def job(self) -> IndexedEntry | None:
        return latest_job(self.files)

    @property
    def unread(self) -> str:
        """Why none of this applicant's files is read. Empty if one is."""
        return "" if any(file.words for file in self.files) else unread_remark(self.files)

    @property
    def reason(self) -> str:
        return next((file.reason for file in self.files if file.reason and not file.words), "")

    @property
    def snippets(self) -> list[tuple[Excerpt, Quote]]:
        return [(quote.excerpt(60, 90), quote) for quote in self.found[:MOST_SNIPPETS]]


def rows(ids: Sequence[int], columns: Sequence[Column], search: Query | None = None) -> list[Row]:
    """The caller has checked that these applications may be seen. A few queries, however many rows."""
    applications = Application.objects.select_related("person", "opening").in_bulk(ids)
    files = files_of(ids)
    cells = cells_of({pk: files[pk] for pk in ids}, columns)
    return [
        Row(
            applications[pk],
            files[pk],
            cells[pk],
            _found(search, files[pk]) if search else [],
            _is_in_typed(search, files[pk]) if search else False,
        )
        for pk in ids
        if pk in applications  # unless erased a moment ago
    ]


def _found(search: Query, files: list[File]) -> list[Quote]:
    # Words in the text are no answer to a search in a field.
    return [quote for quote in leading_quotes(search, files) if quote.kind or not quote.doubt]


def _is_in_typed(search: Query, files: list[File]) -> bool:
    wanted = (search.needles[term] for term, negated in terms(search.expression) if not negated)
    return any(holds(file.typed.words, each.sure) for each in wanted for file in files if file.typed)
