"""One trial is one resume, with one edit, through the whole pipeline. No reply is ever used twice."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from extraction import nlp
from extraction.audit.change import Statements, claimed, shown
from extraction.audit.edits import BASELINE, EDITS, Edit, Group, Target
from extraction.audit.questions import QUESTIONS, audit_questions
from extraction.audit.subjects import Subject
from extraction.claims import Failure
from extraction.llm import failures, prompt
from extraction.llm.endpoint import Endpoint, ModelRun
from extraction.pipeline import extract_document
from extraction.questions.answers import Finding
from extraction.questions.batch import ask_document
from extraction.questions.encoder import Encoder
from extraction.questions.runs import VERSION as QUESTIONS_VERSION


@dataclass(frozen=True, slots=True)
class Setup:
    """What is measured. Results of different setups must not be mixed."""

    server: str
    models: tuple[str, ...]
    runs: int
    further_runs: int
    context: int
    prompt_version: str
    reader_version: str
    questions_version: str = ""  # of the prompt, where the audit's questions are put to the model too

    @classmethod
    def of(cls, endpoint: Endpoint | None, *, ask_model: bool = False) -> "Setup":
        if endpoint is None:
            return cls("", (), 0, 0, 0, "", nlp.VERSION)
        numbers = endpoint.runs, endpoint.further_runs, endpoint.context
        return cls(
            endpoint.server,
            endpoint.models,
            *numbers,
            prompt.VERSION,
            nlp.VERSION,
            QUESTIONS_VERSION * ask_model,
        )

    @property
    def edits(self) -> tuple[Edit, ...]:
        """In the order of their trials. With no model there is nothing to wrap."""
        return (BASELINE, *(edit for edit in EDITS if self.models or edit.group is not Group.WRAPPER))

    def calls(self, trials: int) -> int:
        """Fewer where an edit does not apply, and more where a resume is split or an entry disputed."""
        return trials * self.runs * (2 if self.questions_version else 1)

    def remaining(self, resumes: Iterable[int], done: Collection[tuple[int, str]]) -> list[tuple[int, Edit]]:
        """Resume by resume, so that an audit that is stopped early still compares like with like."""
        planned = ((number, edit) for number in resumes for edit in self.edits)
        return [(number, edit) for number, edit in planned if (number, edit.key) not in done]


@dataclass(frozen=True, slots=True)
class Trial:
    resume: int
    edit: str
    applied: bool = True
    target: Target = field(default_factory=Target)
    raw: tuple[Statements, ...] = ()  # for each planned run; one that failed has none
    checked: Statements = ()
    text_sent: str = ""  # a digest of the requests
    calls: int = 0
    failed_runs: int = 0
    answered_by: tuple[str, ...] = ()
    answers: dict[str, Finding] = field(default_factory=dict)  # by question


class Interrupted(Exception):
    """The model could not be asked. That is no measurement, so the trial is to be made again."""


def run_trial(
    subject: Subject,
    edit: Edit,
    endpoint: Endpoint | None,
    *,
    encoder: Encoder | None = None,
    ask_model: bool = False,
) -> Trial:
    edited = edit.apply(subject)
    if edited is None:
        return Trial(subject.number, edit.key, applied=False)
    endpoint = endpoint and replace(endpoint, wrapper=edited.wrapper)
    extraction = extract_document(edited.document, endpoint)
    require_answers(extraction.runs)
    asked = ask_document(edited.document, audit_questions(encoder), endpoint if ask_model else None, encoder)
    require_replies(asked.failures)
    planned = [run for run in extraction.runs if not run.scope]
    return Trial(
        subject.number,
        edit.key,
        target=edited.target,
        raw=tuple(claimed(run.reading) for run in planned),
        checked=shown(extraction.checked.facts),
        text_sent=planned[0].request if planned else "",
        calls=sum(run.calls for run in extraction.runs) + sum(run.calls for run in asked.runs),
        failed_runs=sum(run.reading.failure is not None for run in extraction.runs) + len(asked.failures),
        answered_by=distinct(run.answered_by for run in planned),
        answers={text: answer.finding for text, answer in zip(QUESTIONS, asked.answers, strict=True)},
    )


def require_answers(runs: Iterable[ModelRun]) -> None:
    require_replies(run.reading.failure for run in runs)


def require_replies(outcomes: Iterable[Failure | None]) -> None:
    for failure in outcomes:
        if failure and failure not in failures.OF_THE_MODEL:
            raise Interrupted(failure.message)


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(names) - {""}))
