"""What is still to come in a grid's cells. While anything is, the page asks again."""

from dataclasses import dataclass

from recruiter.answering import switch
from recruiter.grid.filters import Filter
from recruiter.models import Column, IndexJob, Pause, QuestionJob
from recruiter.processing import pauses


@dataclass(frozen=True, slots=True)
class Progress:
    cells: int
    resumes: int = 0  # whose vectors a column waits for
    model_runs: int = 0
    pause: Pause | None = None
    can_ask_model: bool = False

    @property
    def busy(self) -> bool:
        return bool(self.cells or self.resumes or self.model_runs)


def of(chosen: Filter) -> Progress:
    if not any(column.in_plain_words for column in chosen.columns):
        return Progress(chosen.cells_to_come)
    wanted = IndexJob.objects.filter(wanted=True, resume__uploads__application__opening=chosen.opening)
    model_runs = QuestionJob.objects.filter(opening=chosen.opening).count()
    return Progress(
        chosen.cells_to_come,
        wanted.distinct().count(),
        model_runs,
        pauses.current() if model_runs else None,
        any(column.kind == Column.Kind.QUESTION for column in chosen.columns) and switch.is_on(),
    )
