"""The figures of the stability dashboard. All are about the extractor, and none about an applicant."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Avg, Count, Exists, Expression, F, OuterRef, QuerySet, Sum
from django.db.models.functions import TruncWeek
from django.utils import timezone

from extraction.audit.inference import Interval, proportion
from recruiter.models import Decision, Fact, KindCount, Summary
from recruiter.processing import spot_checks

WEEKS = 12


@dataclass(frozen=True, slots=True)
class Rate:
    label: Any
    count: int
    of: int

    @property
    def share(self) -> float:
        return self.count / self.of if self.of else 0.0

    @property
    def interval(self) -> Interval | None:
        return proportion(self.count, self.of) if self.of else None


@dataclass(frozen=True, slots=True)
class Dashboard:
    flagged: Rate
    by_kind: list[Rate]
    by_model: list[Rate]
    by_week: list[Rate]
    discards: list[Rate]  # by code, of all the claims of model runs
    overturned: Rate  # flagged facts that a reviewer accepted as they were, of those decided
    wrong: Rate  # spot checks that a reviewer corrected or rejected, of those decided
    waiting: int  # spot checks
    costs: list[dict[str, Any]]  # means for a resume, by model


def dashboard() -> Dashboard:
    today = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    since = today - timedelta(days=today.weekday(), weeks=WEEKS - 1)
    # A resume that was extracted again counts once, by its latest figures.
    later = Summary.objects.filter(extraction__resume=OuterRef("extraction__resume"), pk__gt=OuterRef("pk"))
    summaries = Summary.objects.filter(~Exists(later), created_at__gte=since)
    counts = KindCount.objects.filter(summary__in=summaries)
    by_kind = _flag_rates(counts, F("kind"))
    spotted = _decided(since).filter(spot_check__isnull=False)
    return Dashboard(
        flagged=Rate("", sum(rate.count for rate in by_kind), sum(rate.of for rate in by_kind)),
        by_kind=sorted(by_kind, key=lambda rate: -rate.share),
        by_model=_flag_rates(counts, F("summary__model")),
        by_week=_flag_rates(counts, TruncWeek("summary__created_at")),
        discards=_discards(summaries),
        overturned=_rate([_left_as_it_was(decision) for decision in _decisions_on_flags(since)]),
        wrong=_rate([not _left_as_it_was(decision) for decision in _decisions(spotted)]),
        waiting=Fact.objects.filter(spot_checks.WAITING).count(),
        costs=[
            dict(row)
            for row in summaries.values("model")
            .annotate(
                resumes=Count("pk"),
                mean_seconds=Avg("seconds"),
                mean_prompt=Avg("prompt_tokens"),
                mean_reply=Avg("reply_tokens"),
                all_runs=Sum("runs"),
                all_failed=Sum("failed_runs"),
            )
            .order_by("model")
        ],
    )


def _flag_rates(counts: QuerySet[KindCount], by: Expression | F) -> list[Rate]:
    rows = counts.values(label=by).annotate(count=Sum("flagged"), of=Sum("facts")).order_by("label")
    return [Rate(row["label"], row["count"], row["of"]) for row in rows]


def _discards(summaries: QuerySet[Summary]) -> list[Rate]:
    codes: Counter[str] = Counter()
    for discards in summaries.exclude(discards={}).values_list("discards", flat=True):
        codes.update(discards)
    claims = summaries.aggregate(claims=Sum("claims"))["claims"]
    return [Rate(code, count, claims) for code, count in codes.most_common()]


def _decided(since: datetime) -> QuerySet[Fact]:
    """Only decisions that stand: one that was undone or replaced is not a fact's latest."""
    actions = (Decision.Action.ACCEPT, Decision.Action.CORRECT, Decision.Action.REJECT)
    return Fact.objects.filter(decision__action__in=actions, decision__decided_at__gte=since)


def _decisions(facts: QuerySet[Fact]) -> QuerySet[Decision]:
    return Decision.objects.filter(pk__in=facts.values("decision"))


def _decisions_on_flags(since: datetime) -> Iterator[Decision]:
    decided = _decided(since)
    flagged: dict[int, list[Any]] = defaultdict(list)
    summaries = Summary.objects.filter(extraction__resume__in=decided.values("resume"))
    for resume, places in summaries.values_list("extraction__resume", "flagged"):
        flagged[resume] += places
    for decision in _decisions(decided):
        if decision.target and [decision.kind, decision.target["start"]] in flagged[decision.resume_id]:
            yield decision


def _left_as_it_was(decision: Decision) -> bool:
    return bool(decision.result == decision.target)


def _rate(outcomes: list[bool]) -> Rate:
    return Rate("", sum(outcomes), len(outcomes))
