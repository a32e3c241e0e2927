"""Which questions go to the model for whom, and the answers that are in."""

from collections.abc import Collection, Sequence
from functools import cached_property

from django.conf import settings
from django.db import transaction
from django.db.models import Count, QuerySet
from django.db.models.functions import Left

from extraction.llm.endpoint import Endpoint
from extraction.questions.passages import Passage
from extraction.questions.runs import VERSION, Vote
from extraction.serialise import from_json
from recruiter.answering import switch
from recruiter.answering.columns import hash_of
from recruiter.models import Application, Column, ModelAnswer, QuestionJob, Resume, SetAside

PREVIEWED = 5  # applicants
_HALF = 32  # characters of a key


def key_of(passages: Sequence[Passage], question: str, endpoint: Endpoint, run: int) -> str:
    """The first half is of what is asked and the second of the resume, so that `missing_runs` needs none."""
    return _asked(question, endpoint, run) + hash_of(*((*each.span, each.quote) for each in passages))[:_HALF]


def _asked(question: str, endpoint: Endpoint, run: int) -> str:
    return hash_of(question, endpoint.model_for(run), run, VERSION)[:_HALF]


def missing_runs(resume_ids: Collection[int], questions: Collection[str], endpoint: Endpoint) -> int:
    """The runs that would be made for these. It does not notice a resume whose text has changed."""
    stored = ModelAnswer.objects.filter(resume__in=resume_ids, failure="").annotate(asked=Left("key", _HALF))
    missing = 0
    for run in range(1, endpoint.runs + 1):
        asked = [_asked(question, endpoint, run) for question in questions]
        answered = (
            stored.filter(asked__in=asked).values("resume").annotate(count=Count("asked", distinct=True))
        )
        missing += len(resume_ids) - answered.filter(count=len(asked)).count()
    return missing if questions else 0


def not_resumes() -> QuerySet[SetAside]:
    """An invoice or a file of several people is not worth a call, and may hold what no mask expects."""
    return SetAside.objects.exclude(kind=SetAside.Kind.LETTER)


def previewed(opening_id: int) -> list[int]:
    """The first applicants whose resume is read."""
    read = Application.objects.filter(opening=opening_id, uploads__resume__status=Resume.Status.READ)
    read = read.exclude(uploads__resume__in=not_resumes().values("resume"))
    return list(read.distinct().order_by("pk").values_list("pk", flat=True)[:PREVIEWED])


def columns_for(job: QuestionJob) -> QuerySet[Column]:
    sent = Application.objects.filter(opening=job.opening_id, uploads__resume=job.resume_id)
    uses = [Column.ModelUse.EVERYONE] if sent.exists() else []
    if sent.filter(pk__in=previewed(job.opening_id)).exists():
        uses.append(Column.ModelUse.PREVIEW)
    return Column.objects.filter(opening=job.opening_id, kind=Column.Kind.QUESTION, model_use__in=uses)


class Votes:
    """The stored answers for some resumes. It notes the runs that were looked for and are not in."""

    def __init__(self, resume_ids: Sequence[int]) -> None:
        self._ids = resume_ids
        self._previewed: dict[int, list[int]] = {}
        self._missing: dict[tuple[int, int, int], None] = {}

    def on(
        self, column: Column, application_id: int, resume_id: int, passages: Sequence[Passage]
    ) -> tuple[list[Vote], int]:
        """With the number of runs planned, which is 0 until the first is in."""
        endpoint, votes = settings.ENDPOINT, []
        if endpoint is None or not self._is_asked(column, application_id) or resume_id in self._not_resumes:
            return [], 0
        for run in range(1, endpoint.runs + 1):
            if record := self._records.get((resume_id, key_of(passages, column.text, endpoint, run))):
                votes.append(from_json(Vote, record))
            else:
                self._missing[resume_id, column.opening_id, run] = None
        return votes, endpoint.runs if votes else 0

    @transaction.atomic
    def order_missing(self) -> None:
        if self._missing and switch.is_on():
            kept = Resume.objects.filter(pk__in={resume for resume, _, _ in self._missing})
            present = set(kept.values_list("pk", flat=True))
            wanted = [each for each in self._missing if each[0] in present]
            QuestionJob.objects.bulk_create(
                [
                    QuestionJob(resume_id=resume, opening_id=opening, run=run)
                    for resume, opening, run in wanted
                ],
                ignore_conflicts=True,
            )

    def _is_asked(self, column: Column, application_id: int) -> bool:
        if column.model_use != Column.ModelUse.PREVIEW:
            return column.model_use == Column.ModelUse.EVERYONE
        if column.opening_id not in self._previewed:
            self._previewed[column.opening_id] = previewed(column.opening_id)
        return application_id in self._previewed[column.opening_id]

    @cached_property
    def _not_resumes(self) -> set[int]:
        return set(not_resumes().filter(resume__in=self._ids).values_list("resume", flat=True))

    @cached_property
    def _records(self) -> dict[tuple[int, str], object]:
        stored = ModelAnswer.objects.filter(resume__in=self._ids).values_list("resume", "key", "record")
        return {(resume, key): record for resume, key, record in stored}
