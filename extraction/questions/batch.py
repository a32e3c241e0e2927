"""Answers questions about many files on every core, with no database."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from extraction.batch import map_files
from extraction.claims import Failure
from extraction.document import Document
from extraction.llm.endpoint import Endpoint
from extraction.pipeline import cross_check, run_readers
from extraction.questions.answers import Answer
from extraction.questions.asking import Question, answer, resume_of
from extraction.questions.encoder import Encoder, load_encoder
from extraction.questions.requirement import Requirement
from extraction.questions.runs import QuestionRun, ask_model, masked_passages
from extraction.questions.tenure import YearsQuestion
from extraction.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Answers:
    answers: tuple[Answer, ...]  # in the order of the questions
    runs: tuple[QuestionRun, ...]

    @property
    def failures(self) -> list[Failure]:
        return [run.failure for run in self.runs if run.failure]


def ask_files(
    paths: Sequence[str], questions: Sequence[Question], endpoint: Endpoint | None, encoder: Path | None
) -> Iterator[Answers | Refusal]:
    """One outcome for each path, in the order given. `encoder` is its folder, or None to do without."""
    return map_files(partial(_ask_file, questions, endpoint, encoder), paths, endpoint)


def ask_document(
    document: Document, questions: Sequence[Question], endpoint: Endpoint | None, encoder: Encoder | None
) -> Answers:
    readings = run_readers(document)
    needed = any(isinstance(question, Requirement | YearsQuestion) for question in questions)
    checked = cross_check(document, readings)
    resume = resume_of(document, readings, checked, date.today(), encoder if needed else None)
    texts = [question.text for question in questions if isinstance(question, Requirement)]
    runs: list[QuestionRun] = []
    if endpoint and texts:
        attempt = partial(ask_model, masked_passages(document, readings, resume.passages), texts, endpoint)
        with ThreadPoolExecutor(endpoint.runs) as pool:
            runs = list(pool.map(partial(_with_retries, attempt), range(1, endpoint.runs + 1)))
    votes = {text: [run.votes[text] for run in runs] for text in texts}
    return Answers(
        tuple(answer(question, resume, votes.get(question.text, ()), len(runs)) for question in questions),
        tuple(runs),
    )


def _with_retries(attempt: Callable[[int], QuestionRun], run: int) -> QuestionRun:
    from extraction.llm.runs import retried

    return retried(partial(attempt, run), lambda result: result.failure)


def _ask_file(
    questions: Sequence[Question], endpoint: Endpoint | None, encoder: Path | None, data: bytes
) -> Answers:
    from extraction.reading.formats import read_document

    return ask_document(read_document(data), questions, endpoint, load_encoder(encoder) if encoder else None)
