"""One trial is one resume, with one edit, through the whole pipeline. No reply is ever used twice."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from extraction import nlp
from extraction.audit.change import Statements, claimed, shown
from extraction.audit.edits import BASELINE, EDITS, Edit, Group, Target
from extraction.audit.subjects import Subject
from extraction.llm import failures, prompt
from extraction.llm.endpoint import Endpoint, ModelRun
from extraction.pipeline import extract_document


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

    @classmethod
    def of(cls, endpoint: Endpoint | None) -> "Setup":
        if endpoint is None:
            return cls("", (), 0, 0, 0, "", nlp.VERSION)
        numbers = endpoint.runs, endpoint.further_runs, endpoint.context
        return cls(endpoint.server, endpoint.models, *numbers, prompt.VERSION, nlp.VERSION)

    @property
    def edits(self) -> tuple[Edit, ...]:
        """In the order of their trials. With no model there is nothing to wrap."""
        return (BASELINE, *(edit for edit in EDITS if self.models or edit.group is not Group.WRAPPER))

    def calls(self, trials: int) -> int:
        """Fewer where an edit does not apply, and more where a resume is split or an entry disputed."""
        return trials * self.runs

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


class Interrupted(Exception):
    """The model could not be asked. That is no measurement, so the trial is to be made again."""


def run_trial(subject: Subject, edit: Edit, endpoint: Endpoint | None) -> Trial:
    edited = edit.apply(subject)
    if edited is None:
        return Trial(subject.number, edit.key, applied=False)
    extraction = extract_document(edited.document, endpoint and replace(endpoint, wrapper=edited.wrapper))
    require_answers(extraction.runs)
    planned = [run for run in extraction.runs if not run.scope]
    return Trial(
        subject.number,
        edit.key,
        target=edited.target,
        raw=tuple(claimed(run.reading) for run in planned),
        checked=shown(extraction.checked.facts),
        text_sent=planned[0].request if planned else "",
        calls=sum(run.calls for run in extraction.runs),
        failed_runs=sum(run.reading.failure is not None for run in extraction.runs),
        answered_by=distinct(run.answered_by for run in planned),
    )


def require_answers(runs: Iterable[ModelRun]) -> None:
    for run in runs:
        if run.reading.failure and run.reading.failure not in failures.OF_THE_MODEL:
            raise Interrupted(run.reading.failure.message)


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(names) - {""}))
