"""A message into its opening, or into the list of mail that waits for an admin."""

import hashlib
from contextlib import suppress

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from recruiter.intake import receiving
from recruiter.intake.emails import DamagedEmail, read_email
from recruiter.intake.mailbox import routes
from recruiter.intake.mailbox.messages import Fetched
from recruiter.intake.unpacking import Incoming, label, unpack_email
from recruiter.models import Mail, Opening

LONGEST_ADDRESS = 254


@transaction.atomic
def take(message: Fetched, folder: str) -> None:
    """The message's row and its files are saved together, so taking it again changes nothing."""
    opening, why_waiting = routes.destination(message, folder)
    mail = _known(message).select_for_update().defer("content").first()
    if mail is None:
        mail = Mail(opening=opening, why_waiting=why_waiting)
        mail.fingerprint, mail.header_fingerprint = message.fingerprint, message.header_fingerprint
        if why_waiting:
            _describe(mail, message)
        mail.save()
    elif mail.state != Mail.State.WAITING or folder == routes.INBOX:
        return  # whereas filing waiting mail in an opening's folder assigns it
    if opening and not why_waiting:
        # What waits here whole may fail to be fetched from the folder that it was filed in.
        content = message.source if not message.refusal else bytes(mail.content)
        _deliver(mail, opening, message.sender, content, "" if content else message.refusal)


def _known(message: Fetched) -> QuerySet[Mail]:
    """Where the whole message could not be fetched, now or the first time, it is known by its headers."""
    if message.refusal:
        return Mail.objects.filter(header_fingerprint=message.header_fingerprint)
    return Mail.objects.filter(fingerprint__in=[message.fingerprint, message.header_fingerprint])


@transaction.atomic
def assign(user: User, mail_id: int, opening: Opening) -> bool:
    """Returns whether it was still waiting."""
    if mail := Mail.waiting().select_for_update().filter(pk=mail_id).first():
        _deliver(mail, opening, mail.sender, bytes(mail.content), mail.refusal, by=user)
    return mail is not None


def _deliver(
    mail: Mail, opening: Opening, sender: str, content: bytes, refusal: str, *, by: User | None = None
) -> None:
    # In the ledger, a slash would start a folder.
    name = label(f"Email from {sender[:LONGEST_ADDRESS].replace('/', '∕') or 'an unknown sender'}")
    files = [Incoming(name, reason=refusal)] if refusal else unpack_email(name, content)
    batch = receiving.receive_all_or_none(opening, files, sent_by=by)
    Mail.objects.filter(pk=mail.pk).update(
        state=Mail.State.DELIVERED, opening=opening, batch=batch, **Mail.emptied()
    )


def _describe(mail: Mail, message: Fetched) -> None:
    """Keeps the message, with what an admin needs to assign it and what erasure needs to find it."""
    mail.sender, mail.refusal = message.sender[:LONGEST_ADDRESS], message.refusal
    mail.content = b"" if message.refusal else message.source
    with suppress(DamagedEmail):  # its ledger line will say so
        email = read_email(message.source)
        mail.text, mail.subject = email.transcript, label(email.subject) if email.subject else ""
        attachments = [] if message.refusal else email.attachments
        mail.file_names = [label(name) for name, _ in attachments]
        mail.file_hashes = [hashlib.sha256(data).hexdigest() for _, data in attachments]
