"""What one column finds in one applicant's files."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import TextChoices

from extraction.claims import Kind
from recruiter.display.kinds import family
from recruiter.grid.columns import Question
from recruiter.indexing.fields import FIELD_OF
from recruiter.models import Resume
from recruiter.search.files import File
from recruiter.search.query import Answer, Query, Words
from recruiter.search.quotes import Excerpt, Quote, leading_quotes
from recruiter.search.syntax import terms

_FAMILIES = {FIELD_OF[kind].value: family(Kind(kind)) for kind in FIELD_OF}


class Finding(TextChoices):
    FOUND = "found", "found"
    LOOK = "look", "needs a look"
    ABSENT = "absent", "not found in the resume"
    UNREAD = "unread", "not read yet or unreadable"


def finding(query: Query, words: Words) -> Finding:
    if not words.text:
        return Finding.UNREAD
    answer = query.answer(words)
    if answer is Answer.NO:
        # It may stand in the file that is not read.
        return Finding.ABSENT if words.complete else Finding.UNREAD
    return Finding.FOUND if answer is Answer.YES else Finding.LOOK


@dataclass(frozen=True, slots=True)
class Cell:
    question: Question
    finding: Finding
    quotes: list[Quote]
    remark: str  # said where there is no quote

    @property
    def family(self) -> str:
        """The colour that this kind of fact has on the resume page."""
        return _FAMILIES.get(self.question.column.kind, "skill")

    @property
    def excerpts(self) -> list[tuple[Excerpt, Quote]]:
        """The cell's quotes, shortened to fit the grid."""
        return [(quote.excerpt(22, 24), quote) for quote in self.quotes[:2]]


def cell(question: Question, files: Sequence[File], words: Words) -> Cell:
    query = question.query
    found = finding(query, words)
    if found is Finding.UNREAD:
        return Cell(question, found, [], unread_remark(files))
    if found is Finding.ABSENT:
        # A search with NOT can fail for what the resume does say, and "not found" alone would hide that.
        ruled_out_by = [each for each in leading_quotes(query, files, negated=True) if not each.doubt]
        remark = f"Ruled out by “{ruled_out_by[0].excerpt(0, 0).quote}”" if ruled_out_by else ""
        return Cell(question, found, [], remark or "Not found in the resume")
    quotes = leading_quotes(query, files)
    if found is Finding.FOUND:
        quotes = [each for each in quotes if not each.doubt]
    else:
        quotes = sorted(quotes + leading_quotes(query, files, negated=True), key=lambda each: not each.doubt)
    unwanted = ", ".join(f"“{term.text}”" for term, negated in terms(query.expression) if negated)
    return Cell(question, found, quotes, "" if quotes else f"No mention of {unwanted}")


def unread_remark(files: Sequence[File]) -> str:
    refused = any(file.status == Resume.Status.REFUSED for file in files)
    if any(file.words for file in files):
        return "One file is unreadable" if refused else "One file is not read yet"
    return "Unreadable" if refused else "Not read yet"
