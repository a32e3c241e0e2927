"""A kombu transport over Django's own database connection, for installations with no outside broker.

kombu's SQLAlchemy transport keeps every delivered row, races when two processes create its tables,
shares pooled connections with forked children and polls once a second. This one loses a message if
its worker dies, as that one does; the job's lease and the sweeper make up for it.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.db import InterfaceError, OperationalError, connection
from kombu.asynchronous import Hub
from kombu.transport import virtual

from recruiter.models import Wakeup

POLL_EVERY = 0.2  # seconds
_UNREACHABLE = (OperationalError, InterfaceError)

# One statement, because every worker sends it five times a second.
_TAKE = """
    DELETE FROM recruiter_wakeup WHERE id = ANY(ARRAY(
        SELECT id FROM recruiter_wakeup WHERE queue = ANY(%s) ORDER BY id LIMIT %s FOR UPDATE SKIP LOCKED
    )) RETURNING queue, message::text"""


@contextmanager
def _reconnecting() -> Iterator[None]:
    try:
        yield
    except _UNREACHABLE:
        connection.close()  # so that the next try opens a new one
        raise


class Channel(virtual.Channel):
    def _put(self, queue: str, message: dict[str, Any], **options: Any) -> None:
        with _reconnecting():
            Wakeup.objects.create(queue=queue, message=message)

    def _purge(self, queue: str) -> int:
        return Wakeup.objects.filter(queue=queue).delete()[0]

    def fetch(self) -> None:
        """Hand the worker as many messages as it has room for."""
        room = self.qos.can_consume_max_estimate()  # None for no limit
        if not self._active_queues or room == 0:
            return
        with _reconnecting(), connection.cursor() as cursor:
            cursor.execute(_TAKE, [self._active_queues, room])
            taken = cursor.fetchall()
        for queue, message in taken:
            self.connection._deliver(json.loads(message), queue)


class Transport(virtual.Transport):
    Channel = Channel
    channels: list[Any]
    driver_type = driver_name = "database"
    connection_errors = _UNREACHABLE
    # Only with an event loop does Celery give each child its own pipes. Otherwise they share two locks,
    # and a child that is killed while it holds one stops the others for good.
    implements = virtual.Transport.implements.extend(asynchronous=True)

    def register_with_event_loop(self, connection: Any, loop: Hub) -> None:
        loop.call_repeatedly(POLL_EVERY, self._poll)

    def _poll(self) -> None:
        with suppress(*_UNREACHABLE):  # the sweeper reports that
            for channel in self.channels:
                channel.fetch()
