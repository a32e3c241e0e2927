"""The worker's round through the mailbox's folders."""

import logging
import time
from contextlib import suppress

from django.conf import settings
from django.db import OperationalError
from django.db.models.functions import Now

from extraction.reading.sniff import MAX_FILE_SIZE
from recruiter.config.mailbox import Mailbox
from recruiter.intake.mailbox import delivery, routes
from recruiter.intake.mailbox.connection import Connection, Declined, LoginFailed, MailboxError, connect
from recruiter.intake.mailbox.messages import Fetched
from recruiter.intake.unpacking import MB
from recruiter.models import MailFolder, MailPoll
from recruiter.processing import attempts, jobs

logger = logging.getLogger(__name__)

TURN = 30  # seconds, after which a round goes on with a new time limit
AFTER_FAILED_LOGIN = 300  # seconds, because servers lock an account that keeps failing
MAX_ATTEMPTS = 5  # at one message


class _TurnOver(Exception):
    pass


def attempt_next() -> bool:
    if job := settings.MAILBOX and jobs.claim_first(jobs.due(MailPoll.objects.all())):
        with attempts.guarded(job):
            _attempt(job, settings.MAILBOX)
    return job is not None


def _attempt(job: MailPoll, mailbox: Mailbox) -> None:
    problem, wait = "", settings.MAILBOX_SECONDS
    try:
        _go_round(mailbox)
        MailPoll.objects.update(checked_at=Now())
    except _TurnOver:
        wait = 0
    except MailboxError as error:
        problem = str(error)
        wait = max(wait, AFTER_FAILED_LOGIN) if isinstance(error, LoginFailed) else wait
        logger.warning("The mailbox could not be checked. The status page says why.")
    jobs.postpone(job, problem, seconds=wait)
    # The wait after a fault grows with the attempts, and this job lasts for years.
    MailPoll.objects.filter(leased=False).update(attempts=0)


def _go_round(mailbox: Mailbox) -> None:
    problems = []
    with connect(mailbox) as connection:
        turn_ends = time.monotonic() + TURN
        for name in routes.folders():
            source = f"{mailbox.user} at {mailbox.host}, since {mailbox.since}: {name}"
            try:
                _go_through(connection, name, MailFolder.objects.get_or_create(source=source)[0], turn_ends)
            except Declined as error:
                problems.append(f"Folder “{name}”: {error}")
    if problems:
        raise MailboxError(" ".join(problems))


def _go_through(connection: Connection, name: str, folder: MailFolder, turn_ends: float) -> None:
    try:
        uid_validity = connection.open(name)
    except Declined:
        raise Declined(
            "It cannot be opened. Check its name, and the server’s sign between folders."
        ) from None
    if uid_validity != folder.uid_validity:
        folder.uid_validity, folder.last_uid, folder.attempted_uid = uid_validity, 0, 0
    for uid in connection.uids_after(folder.last_uid):
        # Counted first, so that a message that kills the worker cannot hold up the rest for good.
        folder.attempts = folder.attempts + 1 if uid == folder.attempted_uid else 1
        folder.attempted_uid = uid
        folder.save()
        try:
            if message := _fetch(connection, folder, uid):
                delivery.take(message, name)
        except (OSError, OperationalError):
            # A full disk says nothing against the message. The mail server's faults are `MailboxError`.
            folder.attempts -= 1
            folder.save()
            raise
        folder.last_uid = uid
        folder.save()
        if time.monotonic() > turn_ends:
            raise _TurnOver


def _fetch(connection: Connection, folder: MailFolder, uid: int) -> Fetched | None:
    advice = "Open it in the mailbox, and upload its files."
    if folder.attempts > MAX_ATTEMPTS:
        # Without its headers, only its place tells it from the next such message.
        headers = f"Message-ID: <{uid}.{folder.uid_validity}.{folder.pk}@verbatim.invalid>".encode()
        with suppress(Declined):
            headers = connection.headers(uid) or headers
        refusal = f"The email could not be fetched and opened in {MAX_ATTEMPTS} attempts. {advice}"
        return Fetched(headers, refusal)
    if connection.size(uid) > MAX_FILE_SIZE:
        return Fetched(
            connection.headers(uid), f"The email is larger than {MAX_FILE_SIZE // MB} MB. {advice}"
        )
    content = connection.content(uid)
    return None if content is None else Fetched(content)
