"""Tells the database how this machine's processes are, for the admin's status page."""

import hashlib
import socket
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

import psutil
from django.conf import settings
from django.db import Error
from django.db.models.functions import Now

from recruiter.models import Heartbeat
from recruiter.service.children import Child

FORGET_AFTER = timedelta(days=1)


def beat(children: Sequence[Child]) -> None:
    rows = [
        Heartbeat(
            machine=_machine(),
            name=child.name,
            running=child.running,
            restarts=child.restarts,
            memory=_memory(child),
        )
        for child in children
    ]
    Heartbeat.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["machine", "name"],
        update_fields=["running", "restarts", "memory", "seen_at"],
    )
    Heartbeat.objects.filter(seen_at__lt=Now() - FORGET_AFTER).delete()


def forget() -> None:
    """Deletes this machine's heartbeats, so that one stopped on purpose is not shown as missing."""
    with suppress(Error):
        Heartbeat.objects.filter(machine=_machine()).delete()


def _machine() -> str:
    # One host can run several, each on a data folder of its own.
    return f"{socket.gethostname()} ({hashlib.sha256(bytes(settings.DATA_FOLDER.path)).hexdigest()[:4]})"


def _memory(child: Child) -> int:
    """The memory of the largest process. A sum would count shared pages once for each forked child."""
    with suppress(psutil.Error):
        if child.process and child.running:
            parent = psutil.Process(child.process.pid)
            return max(each.memory_info().rss for each in (parent, *parent.children()))
    return 0
