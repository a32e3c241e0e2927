"""What became of each file that was sent. The outcomes are exclusive, so they add up."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Case, Count, Q, QuerySet, Value, When

from recruiter.models import Batch, Job, Opening, Outcome, Queue, Resume, Upload

_OUTCOME = Case(
    When(name="", then=Value(Outcome.ERASED)),
    When(Q(resume=None) | Q(resume__status=Resume.Status.REFUSED), then=Value(Outcome.REFUSED)),
    When(resume__status=Resume.Status.WAITING, then=Value(Outcome.WAITING)),
    When(duplicate_of__isnull=False, then=Value(Outcome.DUPLICATE)),
    default=Value(Outcome.READ),
)


@dataclass(frozen=True, slots=True)
class Tally:
    read: int = 0
    duplicate: int = 0
    refused: int = 0
    waiting: int = 0
    erased: int = 0
    model_runs: int = 0  # still to come

    @property
    def sent(self) -> int:
        return self.ended + self.waiting

    @property
    def ended(self) -> int:
        return self.read + self.duplicate + self.refused + self.erased

    @property
    def busy(self) -> bool:
        return bool(self.waiting or self.model_runs)

    def __str__(self) -> str:
        counts = [f"{self.read} read", f"{self.duplicate} duplicate", f"{self.refused} refused"]
        counts += [f"{self.erased} erased"] if self.erased else []
        counts += [f"{self.waiting} waiting"] if self.waiting else []
        return f"{self.sent} sent: {', '.join(counts)}"


def tally(uploads: QuerySet[Upload]) -> Tally:
    counts = uploads.order_by().values_list(_OUTCOME).annotate(Count("pk"))
    model_runs = Job.objects.filter(queue=Queue.MODEL, resume__in=uploads.values("resume")).count()
    return Tally(**dict(counts), model_runs=model_runs)


def lines(batch: Batch) -> QuerySet[Any]:
    """The batch's uploads, each with its `outcome`."""
    return batch.uploads.select_related("resume", "application__person", "duplicate_of").annotate(
        outcome=_OUTCOME
    )


def uploads_to(opening: Opening) -> QuerySet[Upload]:
    return Upload.objects.filter(batch__opening=opening)


def resumes_of(opening: Opening) -> QuerySet[Upload]:
    """The first upload of each distinct file that was stored, in order of arrival."""
    return uploads_to(opening).filter(duplicate_of=None, resume__isnull=False)
