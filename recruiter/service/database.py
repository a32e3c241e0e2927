"""The data folder and its database, for a command that may have to start them."""

import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection

from recruiter.config.data_folder import DataFolder
from recruiter.models.operations import AdvisoryLock
from recruiter.service import cluster
from recruiter.service.children import Children, ServiceError


class AlreadyRunning(ServiceError):
    pass


@contextmanager
def owned() -> Iterator[Children]:
    """Takes the data folder for this process alone, and starts the private database if there is one."""
    data: DataFolder = settings.DATA_FOLDER
    with ExitStack() as stack:
        stack.enter_context(_sole_use_of(data))
        children = Children(data.path / "processes.json")
        children.stop_leftovers()
        if settings.PRIVATE_DATABASE:
            stack.enter_context(cluster.running(data, children))
        stack.callback(connection.close)
        _connect()
        yield children


@contextmanager
def available() -> Iterator[None]:
    """The running installation's database, or else one that runs for this block."""
    with ExitStack() as stack:
        try:
            stack.enter_context(owned())
        except AlreadyRunning:
            _connect()
        yield


def migrate() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [AdvisoryLock.MIGRATING])
        call_command("migrate", verbosity=0)
        cursor.execute("SELECT pg_advisory_unlock(%s)", [AdvisoryLock.MIGRATING])


def leads() -> bool:
    """Whether this process is the one that sweeps: the first to ask, for as long as its connection lasts."""
    held = "SELECT FROM pg_locks WHERE locktype = 'advisory' AND objid = %(key)s AND pid = pg_backend_pid()"
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT EXISTS ({held}) OR pg_try_advisory_lock(%(key)s)", {"key": AdvisoryLock.SWEEPING}
        )
        return bool(cursor.fetchone()[0])


def _connect() -> None:
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        raise ServiceError(f"The database does not answer: {error}") from error


@contextmanager
def _sole_use_of(data: DataFolder) -> Iterator[None]:
    try:
        data.create()
        lock = (data.path / "serve.lock").open("w")
    except OSError as error:
        raise ServiceError(f"The data folder {data.path} cannot be written: {error.strerror}.") from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise AlreadyRunning(f"Verbatim is already running on the data folder {data.path}.") from None
        yield
