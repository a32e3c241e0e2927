"""Runs the database, the workers, the sweeper and the web server, and stops them together."""

import logging
import os
import resource
import signal
import socket
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from enum import StrEnum
from http.client import HTTPConnection, HTTPException
from itertools import count

from django.conf import settings
from django.db import Error, connection

from recruiter import tasks
from recruiter.answering import passages, stale
from recruiter.applicants import digests
from recruiter.intake.mailbox import schedule as mailbox
from recruiter.privacy import sweeping as privacy
from recruiter.processing import jobs
from recruiter.service import database, heartbeats, processes
from recruiter.service.children import Child, Children, ServiceError
from recruiter.stability import model_checks
from recruiter.webhooks import deliveries

logger = logging.getLogger(__name__)

SWEEP_EVERY = 2  # seconds
SWEEPS_A_HEARTBEAT = 5
RESTART_AFTER = 5  # seconds since its last start, so that a broken process doesn't spin
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Part(StrEnum):
    WEB = "web"
    WORKERS = "workers"


def serve(host: str, port: int, only: Part | None, on_ready: Callable[[str | None], None]) -> None:
    """Returns after Ctrl-C or SIGTERM, once everything has stopped. `on_ready` gets the web address."""
    for number in STOP_SIGNALS:
        signal.signal(number, _interrupt)
    _allow_many_open_files()
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        children = stack.enter_context(database.owned())
        listener = None if only is Part.WORKERS else stack.enter_context(_listen(host, port))
        database.migrate()
        if settings.PRIVATE_DATABASE:
            jobs.release_all()
        if only is not Part.WEB:
            passages.order_outdated()
            mailbox.start()

        ours = [processes.web_server(listener)] if listener else []
        ours += [] if only is Part.WEB else processes.missing_workers(ours)
        stack.callback(heartbeats.forget)
        stack.callback(lambda: children.stop([child for child in ours if child.process]))
        for child in ours:
            children.start(child)
        on_ready(_wait_for(ours[0], listener) if listener else None)
        for turn in count():
            _restart_the_dead(children)
            added = [] if only is Part.WEB else _newly_needed(ours)
            ours += added
            for child in added:
                children.start(child)
            _sweep(children, with_heartbeat=bool(added) or turn % SWEEPS_A_HEARTBEAT == 0)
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


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((socket.gethostbyname(host), port))
    except socket.gaierror as error:
        raise ServiceError(f"--host must be an IPv4 address of this machine, not {host!r}.") from error
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        advice = "Pick another with --port, or with `make run PORT=8123`."
        raise ServiceError(f"Port {port} cannot be used on {host}: {cause}. {advice}") from error


def _wait_for(web: Child, listener: socket.socket) -> str:
    host, port = listener.getsockname()
    host = "127.0.0.1" if host == "0.0.0.0" else host
    while web.running:
        client = HTTPConnection(host, port, timeout=1)
        try:
            with suppress(OSError, HTTPException):
                client.request("GET", "/healthz", headers={"Host": "localhost"})
                if client.getresponse().status == 200:
                    return f"http://{host}:{port}"
        finally:
            client.close()
        time.sleep(0.1)
    raise ServiceError("The web server did not start. Its messages are above.")


def _restart_the_dead(children: Children) -> None:
    for child in children.started:
        if not child.running and time.monotonic() - child.started > RESTART_AFTER:
            logger.warning("The %s stopped. Starting it again.", child.name)
            children.start(child)


def _newly_needed(ours: list[Child]) -> list[Child]:
    """Workers for what was switched on since the start."""
    try:
        return processes.missing_workers(ours)
    except Error:
        return []  # the sweep reports that, and connects again


def _sweep(children: Children, *, with_heartbeat: bool) -> None:
    try:
        if with_heartbeat:
            heartbeats.beat(children.started)
        if database.leads():
            model_checks.keep_schedule()
            stale.check_new_columns()
            digests.enrol()
            deliveries.prune()
            tasks.sweep()
        privacy.sweep()
    except Error as error:
        logger.warning("The sweeper could not reach the database (%s).", type(error).__name__)
        connection.close()
