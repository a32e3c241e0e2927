"""The facts that wait for review, and the order in which they are shown."""

from functools import cached_property

from django.db.models import Case, Q, QuerySet, When

from extraction.claims import Kind
from recruiter.models import MASKED, Application, Fact, LostDecision, Stage, Upload
from recruiter.processing import spot_checks
from recruiter.review import doubts


class Queue:
    """Reports, then doubts that matter, then spot checks and, with `everything`, the other unstable facts."""

    def __init__(
        self, applications: QuerySet[Application], *, stage: str = "", everything: bool = False
    ) -> None:
        self.everything = everything
        applications = applications.exclude(MASKED)  # the queue shows resumes whole
        self._applications = applications.filter(stage=stage) if stage else applications
        self._in_the_running = self._applications if stage else applications.exclude(stage=Stage.DECLINED)
        self._resumes = Upload.objects.filter(application__in=self._applications).values("resume")

    @cached_property
    def reasons(self) -> dict[int, str]:
        return doubts.that_matter(self._in_the_running)

    @cached_property
    def facts(self) -> QuerySet[Fact]:
        turn = Case(When(reported=True, then=0), When(pk__in=list(self.reasons), then=1), default=2)
        return self._waiting(self.everything).alias(turn=turn).order_by("turn", "resume_id", "start", "id")

    @cached_property
    def size(self) -> int:
        """The doubts about one job or degree are one item, except in the list of everything."""
        if self.everything:
            return self.facts.count()
        rows = self.facts.values_list("pk", "resume", "entry", "kind", "reported")
        return len(
            {
                (resume, entry) if Kind(kind).entry_type and not reported else pk
                for pk, resume, entry, kind, reported in rows
            }
        )

    @property
    def size_of_everything(self) -> int:
        return self._waiting(everything=True).count()

    def beside(self, fact: Fact) -> list[Fact]:
        """The other facts of the same item."""
        if self.everything or fact.reported or not Kind(fact.kind).entry_type:
            return []
        same = self.facts.filter(resume=fact.resume_id, entry=fact.entry, reported=False)
        return [each for each in same.exclude(pk=fact.pk) if Kind(each.kind).entry_type]

    def next_after(self, after: Fact) -> Fact | None:
        """The first fact of the next item, going round at the end so that skipped ones come back."""
        others = self.facts.exclude(pk__in=[each.pk for each in (after, *self.beside(after))])
        turn = 0 if after.reported else 1 if after.pk in self.reasons else 2
        behind = Q(turn__gt=turn) | Q(turn=turn) & (
            Q(resume_id__gt=after.resume_id)
            | Q(resume_id=after.resume_id, start__gt=after.start)
            | Q(resume_id=after.resume_id, start=after.start, pk__gt=after.pk)
        )
        return others.filter(behind).first() or others.first()

    def _waiting(self, everything: bool) -> QuerySet[Fact]:
        # Spot checks go in by id, so that the partial index on flagged facts still serves.
        drawn = list(Fact.objects.filter(spot_checks.WAITING).values_list("pk", flat=True))
        doubted = Q(state=Fact.State.UNSTABLE) if everything else Q(pk__in=list(self.reasons))
        return Fact.objects.filter(doubted | Q(reported=True) | Q(pk__in=drawn), resume__in=self._resumes)


def lost_decisions() -> QuerySet[LostDecision]:
    """A model run that is still to come may bring the fact back, so those resumes wait."""
    unmasked = Upload.objects.filter(application__in=Application.objects.exclude(MASKED)).values("resume")
    return LostDecision.objects.filter(
        dismissed=False, decision__resume__jobs=None, decision__resume__in=unmasked
    )
