"""A kombu transport over Django's own database connection, for installations with no outside broker.

kombu's SQLAlchemy transport keeps every delivered row, races when two processes create its tables,
shares pooled connections with forked children and polls once a second. This one loses a message if
its worker dies, as that one does; the job's lease and the sweeper make up for it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from queue import Empty
from typing import Any

from django.db import InterfaceError, OperationalError, connection, transaction
from kombu.transport import virtual

from recruiter.models import Wakeup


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
        with _reconnecting(), transaction.atomic():
            wakeup = Wakeup.objects.filter(queue=queue).select_for_update(skip_locked=True).first()
            if wakeup is None:
                raise Empty
            wakeup.delete()
            return wakeup.message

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
