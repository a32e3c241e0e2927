"""The command lines of the web server and the workers."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterable

from django.conf import settings

from recruiter.queues import QUEUES
from recruiter.service.children import Child


def web_server(listener: socket.socket) -> Child:
    command = [sys.executable, "-m", "gunicorn", "recruiter.wsgi", f"--bind=fd://{listener.fileno()}"]
    command += ["--workers=2", "--threads=8", "--preload", "--graceful-timeout=3"]
    command += [
        "--log-level=warning",
        "--no-control-socket",
        "--logger-class=recruiter.service.web_log.Logger",
    ]
    return Child(
        "web server",
        command,
        options={"cwd": settings.BASE_DIR, "env": _environment(), "pass_fds": [listener.fileno()]},
    )


def missing_workers(started: Iterable[Child]) -> list[Child]:
    """The workers that are needed by now, and have not been started."""
    names = {child.name for child in started}
    return [
        _worker(name, *queue.options)
        for name, queue in QUEUES.items()
        if f"{name} worker" not in names and queue.needs_worker()
    ]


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
