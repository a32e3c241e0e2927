"""An upload that is sent again, because its answer was lost, gives the same batch."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import IO

from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone
from django.utils.crypto import salted_hmac

from recruiter.api.errors import ApiError, invalid
from recruiter.intake import receiving
from recruiter.models import Batch, Opening, Receipt

# With no key to say so, the same files are a retry for this long. Later they are duplicates in a new batch.
SAME_FILES_WITHIN = timedelta(hours=24)

Files = Sequence[tuple[str, IO[bytes]]]


def receive_once(user: User, opening: Opening, files: Files, key: str) -> tuple[Batch, bool]:
    """Also returns whether the batch is new. One that lacks files gets no receipt, so a retry mends it."""
    sender = f"{user.pk} {opening.pk}"
    content, key = _hashed(sender, _summary(files)), key and _hashed(sender, key)
    with _alone(key or content):
        recent = Receipt.objects.filter(batch__sent_at__gt=timezone.now() - SAME_FILES_WITHIN)
        earlier = (Receipt.objects.filter(key=key) if key else recent.filter(content=content)).last()
        if earlier and earlier.content not in (content, ""):
            raise invalid("Idempotency-Key", f"It was used for other files, in batch {earlier.batch_id}.")
        if earlier:
            return earlier.batch, False
        batch = receiving.receive_uploaded(opening, files, sent_by=user)
        if not batch.uploads.filter(reason__startswith=receiving.NOT_STORED).exists():
            Receipt.objects.create(batch=batch, key=key, content=content)
        return batch, True


def _summary(files: Files) -> str:
    digests = []
    for name, file in files:
        digest = hashlib.sha256()
        while chunk := file.read(2**20):
            digest.update(chunk)
        file.seek(0)
        digests.append((name, digest.hexdigest()))
    return ascii(sorted(digests))


def _hashed(sender: str, text: str) -> str:
    return salted_hmac(f"upload {sender}", text, algorithm="sha256").hexdigest()


@contextmanager
def _alone(digest: str) -> Iterator[None]:
    """Each file is committed by itself, so the lock is the connection's. It ends if the process dies."""
    lock = int(digest[:15], 16)
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s)", [lock])
        if not cursor.fetchone()[0]:
            raise ApiError(409, "in-progress", "This upload is still being stored. Send it again shortly.")
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [lock])
