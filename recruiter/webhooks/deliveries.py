"""Which delivery goes next, and what becomes of the others."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, Subquery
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
    return jobs.claim_first(next_of_each(waiting()).select_related("webhook"))


@transaction.atomic
def send_again(user: User, deliveries: QuerySet[Delivery]) -> int:
    """With a full set of attempts, and under the same message id. Returns how many."""
    chosen = Delivery.objects.filter(pk__in=deliveries.values("pk")).exclude(leased=True, due_at__gt=Now())
    count = chosen.update(state=Delivery.State.WAITING, attempts=0, leased=False, due_at=Now(), sent_at=None)
    if count:
        log.record(log.Action.SENT_AGAIN, user, deliveries=count)
    return count


def pause_all() -> int:
    """After a restore, which may be a trial beside the real installation. Returns how many."""
    return Webhook.objects.filter(paused=False).update(paused=True)


def prune() -> None:
    """Once a delivery has ended, `due_at` is when it did. One that a pause has held so long goes too."""
    Delivery.objects.filter(due_at__lt=Now() - KEPT_FOR).delete()
