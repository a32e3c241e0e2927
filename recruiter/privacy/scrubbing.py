"""Takes erased rows out of Postgres's own files.

A deleted row stays in its table's file, its indexes, the planner's statistics and the write-ahead log.
Only rewriting a table removes it for certain, and nobody can use the table meanwhile.
"""

import logging
import shutil
import threading
import time
from datetime import timedelta
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from recruiter.models import Wakeup
from recruiter.models.operations import AdvisoryLock
from recruiter.privacy.models import Erasure, Leftover

logger = logging.getLogger(__name__)

SMALL = 100 * 2**20  # bytes of tables that users can wait for in the daytime
RETRY_AFTER = timedelta(minutes=1)
PATIENCE = 5  # seconds, for a lock and for older transactions


class ScrubError(Exception):
    """It can be tried again. The message is for an admin."""


def waiting() -> QuerySet[Erasure]:
    return Erasure.objects.filter(scrub_due_at__isnull=False)


def is_small() -> bool:
    return sum(_sizes()) <= SMALL


def is_running() -> bool:
    """Whether this process is scrubbing. No other scrubs a private database unasked."""
    return any(thread.name == __name__ for thread in threading.enumerate())


def start_if_due() -> None:
    """An outside database is never locked unasked. A thread does it, since it can take minutes."""
    due = waiting().filter(scrub_due_at__lte=Now())
    if not (settings.PRIVATE_DATABASE and due.exists()):
        return
    if not (timezone.now().hour == settings.SCRUB_HOUR or is_small()):
        return
    due.update(scrub_due_at=Now() + RETRY_AFTER)
    threading.Thread(target=_scrub_and_close, name=__name__, daemon=True).start()


def scrub() -> bool:
    """Returns whether the statistics and the write-ahead log were cleared too, which takes a superuser."""
    if not _one("SELECT pg_try_advisory_lock(%s)", AdvisoryLock.SCRUBBING):
        raise ScrubError("A scrub is running already.")
    covered = Erasure.objects.filter(pk__in=list(waiting().values_list("pk", flat=True)))
    try:
        _run(f"SET lock_timeout = '{PATIENCE}s'")
        whole = _rewrite()
    except ScrubError as error:
        covered.update(scrub_problem=str(error))
        raise
    finally:
        _run("RESET lock_timeout")
        _run("SELECT pg_advisory_unlock(%s)", AdvisoryLock.SCRUBBING)
    covered.update(scrub_due_at=None, scrub_problem="")
    return whole


def _scrub_and_close() -> None:
    try:
        scrub()
    except ScrubError as error:
        logger.warning("The scrub is put off. %s", error)
    except DatabaseError:
        logger.exception("The scrub lost the database")
    finally:
        connection.close()


def _rewrite() -> bool:
    # A table is copied before the old one goes, and the copy passes through the write-ahead log.
    needed = 2 * max(_sizes())
    if settings.PRIVATE_DATABASE and shutil.disk_usage(settings.DATA_FOLDER.path).free < needed:
        raise ScrubError(f"It needs {needed // 2**20:,} MB of free disk space.")
    superuser = _one("SELECT current_setting('is_superuser') = 'on'")
    _outwait_older_transactions()
    for table in _tables():
        if superuser:
            # ANALYZE keeps the old sample values of a table that has become empty.
            _run(
                "DELETE FROM pg_statistic WHERE starelid = %s::regclass "
                "OR starelid IN (SELECT indexrelid FROM pg_index WHERE indrelid = %s::regclass)",
                table,
                table,
            )
        _maintain("VACUUM (FULL, ANALYZE)", table)
    if superuser:
        _outwait_older_transactions()
        _maintain("VACUUM FULL", "pg_statistic")
        _run("SELECT pg_switch_wal()")
        _run("CHECKPOINT")
    return bool(superuser)


def _maintain(command: str, table: str) -> None:
    try:
        _run(f"{command} {table}")
    except DatabaseError as error:
        cause = type(error.__cause__).__name__
        reason = "something else is using it" if cause == "LockNotAvailable" else cause
        raise ScrubError(f"The table {table} could not be rewritten: {reason}.") from error


def _outwait_older_transactions() -> None:
    """A rewrite keeps every deleted row that some running transaction could still see."""
    now, deadline = _one("SELECT pg_current_xact_id()::xid::text"), time.monotonic() + PATIENCE
    older = (
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
        "AND pid <> pg_backend_pid() AND backend_type IS DISTINCT FROM 'autovacuum worker' "
        "AND greatest(age(backend_xmin), age(backend_xid)) > age(%s::xid)"
    )
    while _one(older, now):
        if time.monotonic() > deadline:
            raise ScrubError("An older transaction, such as a backup, is still running.")
        time.sleep(0.05)


def _tables() -> list[str]:
    labels = ("recruiter", "stability", "sessions")
    models = [model for label in labels for model in apps.get_app_config(label).get_models()]
    # The workers poll for wake-ups all the time, and those name only a queue.
    return [model._meta.db_table for model in models if model is not Wakeup] + [Leftover._meta.db_table]


def _sizes() -> list[int]:
    return list(_one("SELECT array_agg(pg_total_relation_size(t)) FROM unnest(%s::regclass[]) t", _tables()))


def _run(statement: str, *parameters: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)


def _one(query: str, *parameters: Any) -> Any:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return cursor.fetchone()[0]
