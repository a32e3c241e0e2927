"""How the queues and the processes are doing, for admins."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import BooleanField, Count, ExpressionWrapper, Max, Q, QuerySet
from django.db.models.functions import Now

from recruiter.models import Heartbeat
from recruiter.queues import QUEUES

SILENCE = timedelta(minutes=1)


@dataclass(frozen=True, slots=True)
class Depth:
    work: str
    waiting: int
    running: int
    problem: str  # why an attempt at some of the work failed
    has_worker: bool


def heartbeats() -> QuerySet[Any]:
    """All heartbeats, with `silent` set where the machine has not reported lately."""
    return Heartbeat.objects.annotate(
        silent=ExpressionWrapper(Q(seen_at__lt=Now() - SILENCE), BooleanField())
    )


def depths() -> list[Depth]:
    alive = set(heartbeats().filter(running=True, silent=False).values_list("name", flat=True))
    held = Q(leased=True, due_at__gt=Now())
    figures = {
        "waiting": Count("pk", filter=~held),
        "running": Count("pk", filter=held),
        "problem": Max("problem", default=""),
    }
    return [
        Depth(work.label, has_worker=f"{name} worker" in alive, **work.rows.aggregate(**figures))
        for name, queue in QUEUES.items()
        for work in queue.work
    ]
