"""What became of each file that was sent. The outcomes are exclusive, so they add up."""

from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from django.db.models import Case, Count, Exists, OuterRef, Q, QuerySet, Subquery, Value, When
from django.utils import timezone

from recruiter.intake import set_aside
from recruiter.models import Batch, Job, Opening, Outcome, Queue, Resume, Upload

SILENCE = timedelta(minutes=2)  # after which a batch that was being stored has lost its process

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
    storing: bool = False  # more files are on their way
    broke_off: bool = False  # more were sent, and nobody knows how many

    @property
    def sent(self) -> int:
        return self.ended + self.waiting

    @property
    def ended(self) -> int:
        return self.read + self.duplicate + self.refused + self.erased

    @property
    def busy(self) -> bool:
        return bool(self.waiting or self.model_runs or self.storing)

    def __str__(self) -> str:
        counts = [f"{self.read} read", f"{self.duplicate} duplicate", f"{self.refused} refused"]
        counts += [f"{self.erased} erased"] if self.erased else []
        counts += [f"{self.waiting} waiting"] if self.waiting else []
        how = "arrived before it broke off" if self.broke_off else "so far" if self.storing else "sent"
        return f"{self.sent} {how}: {', '.join(counts)}"


def tally(uploads: QuerySet[Upload]) -> Tally:
    counts = uploads.order_by().values_list(_OUTCOME).annotate(Count("pk"))
    model_runs = Job.objects.filter(queue=Queue.MODEL, resume__in=uploads.values("resume")).count()
    return Tally(**dict(counts), model_runs=model_runs)


def tally_of(batch: Batch) -> Tally:
    broke_off = not batch.complete and broken(Batch.objects.filter(pk=batch.pk)).exists()
    return replace(tally(batch.uploads.all()), broke_off=broke_off, storing=not (batch.complete or broke_off))


def broken(batches: QuerySet[Batch]) -> QuerySet[Batch]:
    return batches.filter(Q(storing_at=None) | Q(storing_at__lt=timezone.now() - SILENCE), complete=False)


def left_broken(batches: QuerySet[Batch]) -> QuerySet[Batch]:
    """Those that broke off, unless a later upload to the opening was whole and had their first file."""
    first = Subquery(Upload.objects.filter(batch=OuterRef("pk")).values("name")[:1])
    later = Batch.objects.filter(opening=OuterRef("opening"), pk__gt=OuterRef("pk"), complete=True)
    return (
        broken(batches)
        .alias(first=first)
        .exclude(Exists(later.filter(uploads__name=OuterRef("first"))))
        .exclude(Q(Exists(later)) & (Q(first=None) | Q(first="")))
    )


def title_of(batch: Batch) -> str:
    """What was sent, by the first of its files, folders and ZIPs."""
    if batch.opening.masked_until:
        return f"Upload {batch.pk}"
    names = batch.uploads.exclude(name="").values_list("name", flat=True)
    first, *others = list(dict.fromkeys(name.partition("/")[0] for name in names)) or ["No file is kept"]
    return f"{first} and {len(others):,} more" if others else first


def lines(batch: Batch) -> QuerySet[Any]:
    """The batch's uploads, each with its `outcome`."""
    related = ("resume", "application__person", "application__opening", "duplicate_of__application__opening")
    return batch.uploads.select_related(*related).annotate(outcome=_OUTCOME, set_aside=set_aside.reason())


def uploads_to(opening: Opening) -> QuerySet[Upload]:
    return Upload.objects.filter(batch__opening=opening)


def resumes_of(opening: Opening) -> QuerySet[Upload]:
    """The first upload of each distinct file that was stored, in order of arrival."""
    return uploads_to(opening).filter(duplicate_of=None, resume__isnull=False)
