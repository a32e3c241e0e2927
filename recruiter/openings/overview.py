"""The home page's lines. They take the same few queries however many openings there are."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from django.contrib.auth.models import User
from django.db.models import Count, Max, Q, QuerySet

from recruiter.accounts import permissions
from recruiter.applicants import replies, triage
from recruiter.intake import set_aside
from recruiter.models import Opening, Stage


@dataclass(frozen=True, slots=True)
class AtStage:
    count: int
    unseen: int
    latest: datetime


@dataclass(frozen=True, slots=True)
class Line:
    """Only of the applicants and notes that one user may see."""

    opening: Opening
    recruits: bool
    unread: int
    by_stage: dict[str, AtStage] = field(default_factory=dict)

    @property
    def stages(self) -> list[tuple[Stage, int]]:
        return [(stage, self.by_stage[stage].count) for stage in Stage if stage in self.by_stage]

    @property
    def count(self) -> int:
        return sum(each.count for each in self.by_stage.values())

    @property
    def unseen(self) -> int:
        return sum(each.unseen for each in self.by_stage.values())

    @property
    def latest(self) -> datetime | None:
        return max((each.latest for each in self.by_stage.values()), default=None)


def lines(user: User, openings: QuerySet[Opening]) -> list[Line]:
    counted = (
        permissions.applications(user)
        .filter(opening__in=openings)
        .exclude(pk__in=set_aside.applications().values("pk"))
        .values_list("opening", "stage")
        .annotate(Count("pk"), unseen=Count("pk", filter=Q(~triage.seen_by(user))), latest=Max("received_at"))
    )
    stages: dict[int, dict[str, AtStage]] = defaultdict(dict)
    for opening, stage, *figures in counted:
        stages[opening][stage] = AtStage(*figures)
    recruiting = set(permissions.recruiting(user).values_list("pk", flat=True))
    unread = replies.unread_by_opening(user)
    return [Line(each, each.pk in recruiting, unread.get(each.pk, 0), stages[each.pk]) for each in openings]
