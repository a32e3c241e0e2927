"""A kombu transport over Django's own database connection, for installations with no outside broker.

kombu's SQLAlchemy transport keeps every delivered row, races when two processes create its tables,
shares pooled connections with forked children and polls once a second. This one loses a message if
its worker dies, as that one does; the job's lease and the sweeper make up for it.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from queue import Empty
from typing import Any

from django.db import InterfaceError, OperationalError, connection
from kombu.transport import virtual

from recruiter.models import Wakeup

# One statement, because every worker sends it five times a second.
_TAKE = """
    DELETE FROM recruiter_wakeup WHERE id = (
        SELECT id FROM recruiter_wakeup WHERE queue = %s ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED
    ) RETURNING message::text"""


@contextmanager
def _reconnecting() -> Iterator[None]:
    try:
        yield
    except (OperationalError, InterfaceError):
        connection.close()  # so that Celery's next try opens a new one
        raise


class Channel(virtual.Channel):
    def _put(self, queue: str, message: dict[str, Any], **options: Any) -> None:
        with _reconnecting():
            Wakeup.objects.create(queue=queue, message=message)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        with _reconnecting(), connection.cursor() as cursor:
            cursor.execute(_TAKE, [queue])
            if row := cursor.fetchone():
                return json.loads(row[0])
        raise Empty

    def _purge(self, queue: str) -> int:
        return Wakeup.objects.filter(queue=queue).delete()[0]


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "database"
    connection_errors = (OperationalError, InterfaceError)
    polling_interval = 0.2

    def drain_events(self, connection: Any, timeout: float | None = None, **options: Any) -> None:
        # Celery acknowledges only between these calls, and fetches no more until it has. At its own
        # timeout of two seconds, a busy worker would stand idle for most of the time.
        super().drain_events(connection, timeout=self.polling_interval)
