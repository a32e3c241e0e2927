"""What a cell holds. It is all that the grid and the exports show of it, so they open no resume."""

from collections.abc import Sequence
from typing import NamedTuple

from extraction.document import Span
from recruiter.models import Finding, Resume
from recruiter.search.files import File
from recruiter.search.quotes import Excerpt, Quote, excerpt

NOT_FOUND = "Not found in the resume"
NOT_ANSWERED = "Not answered yet"


class CellQuote(NamedTuple):
    resume: int
    start: int
    end: int
    before: str
    words: str
    after: str
    place: str
    doubt: str = ""

    @classmethod
    def of(cls, quote: Quote) -> "CellQuote":
        return cls(quote.file.resume_id, *quote.span, *quote.excerpt(120, 160), quote.place, quote.doubt)

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def text(self) -> str:
        return self.before + self.words + self.after

    def excerpt(self, before: int, after: int) -> Excerpt:
        if len(self.before) <= before and len(self.after) <= after:
            return Excerpt(self.before, self.words, self.after)
        return excerpt(self.text, Span(len(self.before), len(self.before) + len(self.words)), before, after)


class Content(NamedTuple):
    finding: Finding
    quotes: Sequence[CellQuote] = ()
    remark: str = ""


def unread_remark(files: Sequence[File]) -> str:
    refused = any(file.status == Resume.Status.REFUSED for file in files)
    if any(file.words for file in files):
        return "One file is unreadable" if refused else "One file is not read yet"
    return "Unreadable" if refused else "Not read yet"
