"""How the queues and the processes are doing, for admins."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import BooleanField, Count, ExpressionWrapper, Max, Q, QuerySet
from django.db.models.functions import Now

from recruiter.models import Drawing, Heartbeat, Job, Queue
from recruiter.stability.models import Errand

SILENCE = timedelta(minutes=1)


@dataclass(frozen=True, slots=True)
class Depth:
    work: str
    waiting: int
    running: int
    problem: str  # why an attempt at some of the work failed
    has_worker: bool


def heartbeats() -> QuerySet[Any]:
    """Each with `silent`, for a machine that has not reported lately."""
    return Heartbeat.objects.annotate(
        silent=ExpressionWrapper(Q(seen_at__lt=Now() - SILENCE), BooleanField())
    )


def depths() -> list[Depth]:
    alive = set(heartbeats().filter(running=True, silent=False).values_list("name", flat=True))
    queues: list[tuple[str, str, QuerySet[Any]]] = [
        ("Reading files", Queue.READ, Job.objects.filter(queue=Queue.READ)),
        ("Drawing pages", Queue.READ, Drawing.objects.all()),
        ("OCR", Queue.OCR, Job.objects.filter(queue=Queue.OCR)),
        ("Model runs", Queue.MODEL, Job.objects.filter(queue=Queue.MODEL)),
        ("Audits and model checks", "stability", Errand.objects.all()),
    ]
    held = Q(leased=True, due_at__gt=Now())
    figures = {
        "waiting": Count("pk", filter=~held),
        "running": Count("pk", filter=held),
        "problem": Max("problem", default=""),
    }
    return [
        Depth(work, has_worker=f"{queue} worker" in alive, **rows.aggregate(**figures))
        for work, queue, rows in queues
    ]
