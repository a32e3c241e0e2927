"""When the mailbox is checked. The web process uses this, and so it loads no IMAP client."""

from datetime import timedelta

from django.conf import settings
from django.db.models.functions import Now
from django.utils import timezone

from recruiter.models import MailPoll

PATIENCE = timedelta(minutes=15)


def start() -> None:
    """A restart may have brought a new password, so the first check is at once."""
    if settings.MAILBOX:
        MailPoll.objects.get_or_create(pk=1)
        check_now()
    else:
        MailPoll.objects.all().delete()


def check_now() -> None:
    MailPoll.objects.filter(leased=False).update(due_at=Now(), sent_at=None)


def problem() -> str:
    poll = MailPoll.objects.first()
    if poll is None:
        return ""
    overdue = PATIENCE + timedelta(seconds=settings.MAILBOX_SECONDS)
    is_stuck = poll.checked_at is not None and timezone.now() - poll.checked_at > overdue
    return poll.problem or ("The mailbox has not been checked lately." if is_stuck else "")
