"""Runs the database, the workers, the sweeper and the web server, and stops them together."""

import fcntl
import logging
import os
import resource
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection, HTTPException

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection

from recruiter import tasks
from recruiter.data_folder import DataFolder
from recruiter.models import Job, Queue
from recruiter.processing import jobs
from recruiter.service import cluster
from recruiter.service.children import Child, Children, ServiceError
from recruiter.stability import tasks as stability

logger = logging.getLogger(__name__)

HOST = "127.0.0.1"
SWEEP_EVERY = 2  # seconds
RESTART_AFTER = 5  # seconds since its last start, so that a broken process doesn't spin
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def serve(port: int, on_ready: Callable[[str], None]) -> None:
    """Returns after Ctrl-C or SIGTERM, once everything has stopped."""
    for number in STOP_SIGNALS:
        signal.signal(number, _interrupt)
    _allow_many_open_files()
    data: DataFolder = settings.DATA_FOLDER
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        stack.enter_context(_sole_use_of(data))
        children = Children(data.path / "processes.json")
        children.stop_leftovers()
        listener = stack.enter_context(_listen(port))
        port = listener.getsockname()[1]
        if settings.PRIVATE_DATABASE:
            stack.enter_context(cluster.running(data, children))
        stack.callback(connection.close)
        _prepare_database()

        web = _web_server(listener)
        ours = [web, *_workers()]
        stack.callback(lambda: children.stop([child for child in ours if child.process]))
        for child in ours:
            children.start(child)
        _wait_for(web, port)
        on_ready(f"http://{HOST}:{port}")
        while True:
            _restart_the_dead(children)
            _sweep()
            time.sleep(SWEEP_EVERY)


def _interrupt(number: int, frame: object) -> None:
    # A second Ctrl-C, or make passing on the first, must not break off the shutdown.
    for each in STOP_SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    raise KeyboardInterrupt


def _allow_many_open_files() -> None:
    """Django keeps a temporary file open for each file of an upload, and macOS allows 256 by default."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 10_000 if hard == resource.RLIM_INFINITY else min(10_000, hard)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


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
            raise ServiceError(f"Verbatim is already running on the data folder {data.path}.") from None
        yield


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        advice = "Pick another with --port, or with `make run PORT=8123`."
        raise ServiceError(f"Port {port} cannot be used: {cause}. {advice}") from error


def _prepare_database() -> None:
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        raise ServiceError(f"The database does not answer: {error}") from error
    call_command("migrate", verbosity=0)
    if settings.PRIVATE_DATABASE:
        jobs.release_all()


def _web_server(listener: socket.socket) -> Child:
    command = [sys.executable, "-m", "gunicorn", "recruiter.wsgi", f"--bind=fd://{listener.fileno()}"]
    command += ["--workers=2", "--threads=8", "--preload", "--graceful-timeout=3"]
    command += ["--log-level=warning", "--no-control-socket"]
    return Child(
        "web server",
        command,
        options={"cwd": settings.BASE_DIR, "env": _environment(), "pass_fds": [listener.fileno()]},
    )


def _workers() -> list[Child]:
    workers = [
        _worker(Queue.READ, f"--concurrency={settings.WORKERS}", "--include=recruiter.processing.warm_up"),
        _worker(Queue.OCR, "--concurrency=1"),
        _worker(stability.QUEUE, "--concurrency=1"),
    ]
    # With no endpoint, runs left from an earlier start still need a worker to close them.
    if settings.ENDPOINT or Job.objects.filter(queue=Queue.MODEL).exists():
        workers.append(_worker(Queue.MODEL, f"--concurrency={settings.MODEL_CONCURRENCY}", "--pool=threads"))
    return workers


def _worker(queue: str, *arguments: str) -> Child:
    command = [sys.executable, "-m", "celery", "--app=recruiter.worker", "--quiet", "worker", *arguments]
    command += [f"--queues={queue}", f"--hostname={queue}@%h"]
    command += ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    options = {"cwd": settings.BASE_DIR, "env": _environment(), "stdout": subprocess.DEVNULL}
    return Child(f"{queue} worker", command, options=options)


def _environment() -> dict[str, str]:
    return {
        # Each worker has one core, so a numeric library's own threads would only compete.
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        # Celery warns against root because of pickled messages, and ours are JSON.
        "PYTHONWARNINGS": "ignore:You're running the worker with superuser privileges",
        **os.environ,
        "VERBATIM_DATA_DIR": str(settings.DATA_FOLDER.path),  # absolute, for a different working directory
    }


def _wait_for(web: Child, port: int) -> None:
    while web.running:
        client = HTTPConnection(HOST, port, timeout=1)
        try:
            with suppress(OSError, HTTPException):
                client.request("GET", "/healthz")
                if client.getresponse().status == 200:
                    return
        finally:
            client.close()
        time.sleep(0.1)
    raise ServiceError("The web server did not start. Its messages are above.")


def _restart_the_dead(children: Children) -> None:
    for child in children.started:
        if not child.running and time.monotonic() - child.started > RESTART_AFTER:
            logger.warning("The %s stopped. Starting it again.", child.name)
            children.start(child)


def _sweep() -> None:
    try:
        tasks.sweep()
        stability.sweep()
    except DatabaseError as error:
        logger.warning("The sweeper could not reach the database (%s).", type(error).__name__)
        connection.close()
