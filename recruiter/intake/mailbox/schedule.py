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
    if poll.problem:
        # A fault outside the mailbox, such as a full disk, is recorded as a phrase.
        return poll.problem if poll.problem.endswith(".") else f"The last check failed: {poll.problem}."
    is_stuck = timezone.now() - poll.due_at > PATIENCE
    return "No worker has checked the mailbox lately." if is_stuck else ""
