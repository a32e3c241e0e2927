"""Deletes the stored files of erased resumes. Storage has no transactions, so this follows the rows."""

import logging
from datetime import timedelta

from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from recruiter.models import Person, Resume
from recruiter.privacy.models import Leftover

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(seconds=30)


def due() -> QuerySet[Leftover]:
    return Leftover.objects.filter(due_at__lte=Now())


@transaction.atomic
def delete_next(among: QuerySet[Leftover]) -> bool:
    """Deletes one folder. Returns False if there was none, or the storage failed."""
    leftover = among.select_for_update(skip_locked=True).order_by("due_at").first()
    if leftover is None:
        return False
    try:
        _delete_unless_sent_again(leftover.sha256, leftover.sender)
    except OSError as error:
        problem = error.strerror or type(error).__name__
        logger.warning("The files of erasure %s wait for the storage: %s", leftover.erasure_id, problem)
        Leftover.objects.filter(pk=leftover.pk).update(problem=problem, due_at=Now() + RETRY_AFTER)
        return False
    leftover.delete()
    return True


@transaction.atomic
def _delete_unless_sent_again(sha256: str, sender: str) -> None:
    # The same file may be arriving again, into the same folder. A stand-in, which is rolled back, takes its
    # place in the unique index: intake then waits until the folder is gone, or was first and keeps it.
    try:
        stand_in = Resume.objects.create(person=Person.objects.create(), sha256=sha256, sender=sender, size=0)
    except IntegrityError:
        pass
    else:
        _delete_folder(stand_in.folder)
    transaction.set_rollback(True)


def _delete_folder(folder: str) -> None:
    try:
        _, names = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    for name in names:
        default_storage.delete(f"{folder}/{name}")
    default_storage.delete(folder)
