"""The facts that wait for review, and the order in which they are shown."""

from django.db.models import Case, Q, QuerySet, When

from recruiter.grid.dependencies import depended_on
from recruiter.models import Fact
from recruiter.processing import spot_checks

FLAGGED = Q(state=Fact.State.UNSTABLE) | Q(reported=True)


def waiting(among: QuerySet[Fact]) -> QuerySet[Fact]:
    # Spot checks go in by id, so that the partial index on flagged facts still serves.
    drawn = list(Fact.objects.filter(spot_checks.WAITING).values_list("pk", flat=True))
    return among.filter(FLAGGED | Q(pk__in=drawn))


def in_order(among: QuerySet[Fact]) -> QuerySet[Fact]:
    """What recruiters reported, then what a column depends on, then the rest: each one resume at a time."""
    return _ordered(among, depended_on(among.filter(FLAGGED)))


def next_after(among: QuerySet[Fact], after: Fact) -> Fact | None:
    """The fact behind `after`, going round at the end so that skipped facts come back."""
    needed = depended_on(among.filter(FLAGGED))
    others = _ordered(among, needed).exclude(pk=after.pk)
    turn = 0 if after.reported else 1 if after.pk in needed else 2
    behind = Q(turn__gt=turn) | Q(turn=turn) & (
        Q(resume_id__gt=after.resume_id)
        | Q(resume_id=after.resume_id, start__gt=after.start)
        | Q(resume_id=after.resume_id, start=after.start, pk__gt=after.pk)
    )
    return others.filter(behind).first() or others.first()


def _ordered(among: QuerySet[Fact], needed: set[int]) -> QuerySet[Fact]:
    turn = Case(When(reported=True, then=0), When(pk__in=needed, then=1), default=2)
    return waiting(among).alias(turn=turn).order_by("turn", "resume_id", "start", "id")
