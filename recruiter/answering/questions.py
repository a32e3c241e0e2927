"""The cell of a column in plain words: a question, a length of time or a credential."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property, lru_cache

from django.utils.timezone import localdate

from extraction.claims import EntryType
from extraction.masking.text import is_mostly_covered
from extraction.questions import answers
from extraction.questions.answers import Answer
from extraction.questions.asking import Question, answer, read_question
from extraction.questions.credentials import Credentials
from extraction.questions.encoder import Encoder
from extraction.questions.passages import flowed
from extraction.questions.resume import DatedEntry
from extraction.questions.resume import Resume as Answerable
from extraction.skills import Skills
from recruiter.answering import credentials, passages
from recruiter.answering.cells import NOT_ANSWERED, NOT_FOUND, CellQuote, Content, unread_remark
from recruiter.answering.model_answers import Votes
from recruiter.indexing.store import order_indexing
from recruiter.models import Column, Finding, Passages, Resume
from recruiter.search.files import File, IndexedEntry
from recruiter.search.quotes import Quote

MOST_QUOTES = 12  # a time column quotes every job that it counted

_FINDINGS = {
    answers.Finding.FOUND: Finding.FOUND,
    answers.Finding.NEEDS_A_LOOK: Finding.LOOK,
    answers.Finding.NOT_FOUND: Finding.ABSENT,
}


class Answerer:
    """Answers for some files. It loads nothing until it is asked, and then all of them in a few queries."""

    def __init__(self, files: Sequence[File], skills: Skills) -> None:
        self._ids, self._skills = [file.resume_id for file in files], skills
        self._last: dict[int, Answerable] = {}  # by upload, since a resume may be masked in one opening only
        self._without_vectors: set[int] = set()
        self._votes = Votes(self._ids)

    def content(self, column: Column, application_id: int, files: Sequence[File]) -> Content:
        read = [file for file in files if file.words and self._passages(file)]
        if not read:
            return Content(Finding.UNREAD, remark=unread_remark(files))
        if column.kind == Column.Kind.TIME:
            # That a covering letter has no dated jobs is no cause for a look.
            read = [file for file in read if file.entries] or read
        # An applicant's cells come one after another, and unpacked vectors are too large to keep for all.
        self._last = {file.upload_id: self._last.get(file.upload_id) or self._resume(file) for file in read}
        question = _question(column.text, self._encoder, self._credentials, self._skills)
        given = []
        for file in read:
            resume = self._last[file.upload_id]
            asked = passages.listed(self._stored[file.resume_id]) if file.masked else resume.passages
            votes, planned = self._votes.on(column, application_id, file.resume_id, asked)
            said = answer(question, resume, votes, planned)
            given.append((file, _readable(said) if file.masked else said))
        content = _best(given)
        if content.finding is not Finding.ABSENT:
            return content
        if not all(file.words for file in files):
            return Content(Finding.UNREAD, remark=unread_remark(files))
        if column.kind == Column.Kind.QUESTION and self._without_vectors & {file.resume_id for file in read}:
            # The words alone miss too much to say "not found" while the vectors are on their way.
            return Content(Finding.UNREAD, remark=NOT_ANSWERED)
        return content

    def order_what_was_missing(self) -> None:
        """Vectors and model runs. When they arrive, the cells are made again."""
        order_indexing(sorted(self._without_vectors), wanted=True)
        self._votes.order_missing()

    def _passages(self, file: File) -> Passages | None:
        if file.resume_id not in self._stored and (cut := passages.of(file.resume_id)):
            self._stored[file.resume_id] = cut
        return self._stored.get(file.resume_id)

    def _resume(self, file: File) -> Answerable:
        stored = self._stored[file.resume_id]
        if stored.vectors is None and self._encoder:
            self._without_vectors.add(file.resume_id)
        # From the reviewed facts, so that a corrected date counts.
        entries = (_dated(file, key, entry) for key, entry in file.entries.items())
        vectors = bytes(stored.vectors) if stored.vectors and self._encoder else None
        received = localdate(self._received[file.resume_id])
        listed = passages.listed(stored)
        if file.masked:
            listed = tuple(replace(each, quote=file.text[slice(*each.span)]) for each in listed)
        return Answerable(listed, tuple(filter(None, entries)), received, vectors)

    @cached_property
    def _stored(self) -> dict[int, Passages]:
        return passages.current(self._ids)

    @cached_property
    def _received(self) -> dict[int, datetime]:
        return dict(Resume.objects.filter(pk__in=self._ids).values_list("pk", "received_at"))

    @cached_property
    def _encoder(self) -> Encoder | None:
        return passages.encoder()

    @cached_property
    def _credentials(self) -> Credentials:
        return credentials.current()


@lru_cache(maxsize=200)
def _question(text: str, encoder: Encoder | None, known: Credentials, skills: Skills) -> Question:
    return read_question(text, encoder=encoder, credentials=known, skills=skills)


def _dated(file: File, key: str, entry: IndexedEntry) -> DatedEntry | None:
    shown = entry.what or entry.where or entry.start or entry.end
    if shown is None:
        return None
    return DatedEntry(
        key,
        EntryType(key.partition("-")[0]),
        shown.span,
        file.text[shown.start : shown.end],
        title=entry.what.value if entry.what else "",
        employer=entry.where.value if entry.where else "",
        start=entry.start.value if entry.start else None,
        end=entry.end.value if entry.end else None,
        unstable=any(each.doubt for each in (entry.start, entry.end) if each),
    )


def _readable(given: Answer) -> Answer:
    """A covered passage keeps its vector, by which it could still answer "Is married"."""
    quotes = tuple(each for each in given.quotes if not is_mostly_covered(each.quote))
    if given.quotes and not quotes:
        return Answer(answers.Finding.NOT_FOUND)
    return replace(given, quotes=quotes)


def _best(given: Sequence[tuple[File, Answer]]) -> Content:
    """The strongest answer of any file, and of equals the latest file's."""
    file, best = min(given, key=lambda each: list(_FINDINGS).index(each[1].finding))
    agreement = f"{best.agree} of {best.runs} model runs pointed at it." if best.agree else ""
    remark = " ".join(filter(None, [best.note, agreement]))
    if best.finding is answers.Finding.NOT_FOUND:
        remark = f"{NOT_FOUND}. {remark}" if remark else NOT_FOUND
    return Content(
        _FINDINGS[best.finding], [_quote(file, each) for each in best.quotes[:MOST_QUOTES]], remark
    )


def _quote(file: File, quote: answers.Quote) -> CellQuote:
    place = Quote(file, quote.span, entry=quote.entry or "").passage_place
    place = f"{place} · {quote.note}" if quote.note else place
    return CellQuote(file.resume_id, *quote.span, "", flowed(quote.quote), "", place)
