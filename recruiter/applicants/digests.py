"""The email that says what is new for someone. It holds openings' names, numbers and links, and no more."""

import logging
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Least, Now
from django.utils import timezone

from recruiter.accounts import mail
from recruiter.applicants import replies, triage
from recruiter.models import Application, EmailDigest, Opening, Role, Share, Upload, log
from recruiter.processing import attempts, jobs

logger = logging.getLogger(__name__)

SUBJECT = "New for you in Verbatim"
LOOK_EVERY = timedelta(minutes=5)
# A row is timed before it is committed. This also spares an email about what is read at once.
SETTLES_IN = timedelta(minutes=2)


@dataclass(frozen=True, slots=True)
class News:
    opening: Opening
    shared: int  # applicants that the user has not answered for
    replies: int
    arrived: int  # applicants that nobody uploaded, and that the user has not opened


def news(user: User, since: datetime, until: datetime) -> list[News]:
    shares = replies.unanswered(Share.objects.filter(manager__user=user))
    shares = shares.filter(shared_at__gt=since, shared_at__lte=until)
    # An admin sees every opening, and hears only of those that they work on.
    own = Q(application__opening__in=user.memberships.values("opening"))
    own |= Q(application__in=Share.objects.filter(shared_by=user).values("application"))
    notes = replies.unread(user).filter(own, written_at__gt=since, written_at__lte=until)
    shared = dict(shares.values_list("application__opening").annotate(Count("pk")))
    unread = dict(notes.values_list("application__opening").annotate(Count("pk")))
    arrived = dict(_arrivals(user, since, until).values_list("opening").annotate(Count("pk")))
    return [
        News(each, shared.get(each.pk, 0), unread.get(each.pk, 0), arrived.get(each.pk, 0))
        for each in Opening.objects.filter(pk__in=[*shared, *unread, *arrived])
    ]


def _arrivals(user: User, since: datetime, until: datetime) -> QuerySet[Application]:
    files = Upload.objects.filter(application=OuterRef("pk"), batch__sent_by=None, resume__set_aside=None)
    return Application.objects.filter(
        Exists(files),
        ~triage.seen_by(user),
        opening__in=user.memberships.filter(role=Role.RECRUITER).values("opening"),
        received_at__gt=since,
        received_at__lte=until,
    ).order_by()


def enrol() -> None:
    """Starts a digest, from now on, for each account that has come to have an address."""
    if settings.SENDS_EMAIL:
        new = User.objects.filter(is_active=True, email_digest=None).exclude(email="")
        EmailDigest.objects.bulk_create([EmailDigest(user=each) for each in new], ignore_conflicts=True)


@transaction.atomic
def choose(user: User, frequency: EmailDigest.Frequency) -> None:
    digest, _ = EmailDigest.objects.select_for_update().get_or_create(user=user)
    if digest.frequency == EmailDigest.Frequency.NEVER:
        digest.told_until = timezone.now()
    digest.frequency = frequency
    digest.save()
    if gap := EmailDigest.GAPS.get(frequency):
        EmailDigest.objects.filter(pk=digest.pk).update(due_at=Least("due_at", Now() + gap))
    log.record(log.Action.CHANGED_DIGEST, user, frequency=frequency.value)


def attempt_next() -> bool:
    if digest := jobs.claim_first(jobs.due(EmailDigest.wanted())):
        with attempts.guarded(digest):
            _attempt(digest)
    return digest is not None


def _attempt(digest: EmailDigest) -> None:
    """A crash between sending and saving sends the email again, under the same Message-ID."""
    until = max(timezone.now() - SETTLES_IN, digest.told_until)
    found = news(digest.user, digest.told_until, until)
    gap = EmailDigest.GAPS[EmailDigest.Frequency(digest.frequency)]
    key = f"digest.{digest.pk}.{digest.told_until:%Y%m%d%H%M%S%f}"
    try:
        if found:
            mail.send(digest.user.email, SUBJECT, "sharing/digest.txt", {"news": found}, key=key)
    except mail.NotSent as error:
        logger.warning("%s was not sent. %s", digest, error)
        wait = gap if isinstance(error, mail.AddressRefused) else LOOK_EVERY
        jobs.postpone(digest, str(error), seconds=wait.total_seconds(), counted=False)
        return
    wait = gap if found else LOOK_EVERY
    with transaction.atomic():
        EmailDigest.objects.filter(pk=digest.pk, told_until__lt=until).update(told_until=until)
        jobs.postpone(digest, "", seconds=wait.total_seconds(), counted=False)
