"""Sends a few verified facts to review, since flagged ones say nothing about errors that go unflagged."""

from django.conf import settings
from django.db.models import Max, Q

from recruiter.models import Fact, SpotCheck, Summary

# The facts that the review queue shows as spot checks.
WAITING = Q(state=Fact.State.VERIFIED, pk__in=SpotCheck.objects.values("fact"))


def draw(summary: Summary) -> None:
    """One fact from a resume, never more, so that the checks are independent of each other."""
    last = SpotCheck.objects.aggregate(last=Max("summary"))["last"] or 0
    every = settings.SPOT_CHECK_EVERY
    # Ids have gaps, so their difference can only rule a draw out.
    if not every or summary.pk - last < every or Summary.objects.filter(pk__gt=last)[:every].count() < every:
        return
    verified = Fact.objects.filter(
        resume=summary.extraction.resume_id, state=Fact.State.VERIFIED, decision=None, spot_check=None
    )
    if fact := verified.order_by("?").first():
        SpotCheck.objects.create(summary=summary, fact=fact)
