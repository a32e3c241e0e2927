"""Which delivery goes next, and what becomes of the others."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Now

from recruiter.models import Delivery, Webhook, log
from recruiter.processing import jobs

# The worker has a thread for each, and a webhook gets one delivery at a time, so none waits for another.
MOST_WEBHOOKS = 10
KEPT_FOR = timedelta(days=30)


def waiting() -> QuerySet[Delivery]:
    in_use = Webhook.objects.filter(paused=False)
    return Delivery.objects.filter(state=Delivery.State.WAITING, webhook__in=in_use)


def next_of_each(among: QuerySet[Delivery]) -> QuerySet[Delivery]:
    """The oldest due delivery of each webhook to which nothing is being sent."""
    own = among.filter(webhook=OuterRef("pk"))
    idle = Webhook.objects.filter(~Exists(own.filter(leased=True, due_at__gt=Now())))
    oldest = idle.values(delivery=Subquery(jobs.due(own).values("pk")[:1]))
    return among.filter(pk__in=oldest)


@transaction.atomic
def claim() -> Delivery | None:
    # Workers claim one after another, or two could both find a webhook idle. It takes milliseconds.
    list(Webhook.objects.select_for_update().values_list("pk"))
    # First those for which a worker was woken: a slow receiver must not use up another's message.
    heads = next_of_each(waiting()).order_by(F("sent_at").asc(nulls_last=True), "pk")
    return jobs.claim_first(heads.select_related("webhook"))


@transaction.atomic
def send_again(user: User, deliveries: QuerySet[Delivery]) -> int:
    """With a full set of attempts, and under the same message id. Returns how many."""
    chosen = Delivery.objects.filter(pk__in=deliveries.values("pk")).exclude(leased=True, due_at__gt=Now())
    count = chosen.update(state=Delivery.State.WAITING, attempts=0, leased=False, due_at=Now(), sent_at=None)
    if count:
        log.record(log.Action.SENT_AGAIN, user, deliveries=count)
    return count


@transaction.atomic
def hold_after_restore() -> int:
    """The copy may be a trial beside the real installation, and what waited then has probably gone since.

    Returns how many webhooks there are.
    """
    Delivery.objects.filter(state=Delivery.State.WAITING).update(
        state=Delivery.State.FAILED,
        problem="It was waiting when the backup was made, and may have been sent since.",
        leased=False,
        due_at=Now(),
    )
    return Webhook.objects.update(paused=True)


def prune() -> None:
    """Once a delivery has ended, `due_at` is when it did. One that a pause holds is kept."""
    old = Delivery.objects.filter(due_at__lt=Now() - KEPT_FOR)
    old.exclude(state=Delivery.State.WAITING, webhook__in=Webhook.objects.all()).delete()
