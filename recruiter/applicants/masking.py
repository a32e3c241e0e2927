"""Switching masked review on and off, and revealing applicants. Whatever lifts a mask is logged."""

from collections import defaultdict
from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet

from recruiter.answering import stale
from recruiter.indexing import masks
from recruiter.indexing.store import order_indexing
from recruiter.models import MASKED, Application, Opening, Stage, log

# In the order in which applicants reach them. On hold and Declined lead nowhere, so they reveal nobody.
STAGES = (Stage.SHORTLISTED, Stage.INTERVIEW, Stage.OFFER, Stage.HIRED)

_REACHED = Q(
    *(Q(opening__masked_until=until, stage__in=STAGES[at:]) for at, until in enumerate(STAGES)),
    _connector=Q.OR,
)


@transaction.atomic
def switch(user: User, opening: Opening, until: str) -> None:
    """`until` is one of `STAGES`, or empty for off. Whoever was revealed stays so."""
    before = Opening.objects.select_for_update(no_key=True).get(pk=opening.pk).masked_until
    opening.masked_until = until
    if before == until:
        return
    unrevealed = _locked(Application.objects.filter(opening=opening, revealed=False))
    opening.save(update_fields=["masked_until"])
    ids = [each.pk for each in unrevealed]
    log.record(log.Action.SWITCHED_MASKING, user, opening=opening.pk, until=until or None)
    if not until:
        _record(user, unrevealed, "switch")
    elif not before:
        waiting = masks.missing().filter(uploads__application__opening=opening)
        order_indexing(set(waiting.values_list("pk", flat=True)), wanted=True)
    if not (before and until):
        stale.discard(ids)
    reveal_at_stage(user, ids)


def reveal(user: User, applications: QuerySet[Application]) -> list[Application]:
    """For good, and for everyone who may see them. Returns those who were masked until now."""
    return _reveal(user, applications, "request")


def reveal_at_stage(user: User, application_ids: Iterable[int]) -> list[Application]:
    """After stages were set: those who have reached the one that their opening chose."""
    return _reveal(user, Application.objects.filter(_REACHED, pk__in=list(application_ids)), "stage")


@transaction.atomic
def _reveal(user: User, applications: QuerySet[Application], cause: str) -> list[Application]:
    revealed = _locked(Application.objects.filter(MASKED, pk__in=applications.values("pk")))
    if revealed:
        for application in revealed:
            application.revealed = True
        Application.objects.bulk_update(revealed, ["revealed"])
        stale.mark_applications([each.pk for each in revealed])
        _record(user, revealed, cause)
    return revealed


def _locked(applications: QuerySet[Application]) -> list[Application]:
    return list(applications.select_for_update(of=["self"], no_key=True).order_by("pk"))


def _record(user: User, applications: Iterable[Application], cause: str) -> None:
    by_opening = defaultdict(list)
    for application in applications:
        by_opening[application.opening_id].append(application.pk)
    for opening, ids in by_opening.items():
        log.record(log.Action.REVEALED, user, opening=opening, applications=ids, cause=cause)
