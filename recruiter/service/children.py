"""Starts and stops child processes, and remembers them on disk in case the parent is killed."""

import json
import os
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

GRACE = 8  # seconds between asking a process to stop and killing it


class ServiceError(Exception):
    """The service cannot run. The message says why, and what to do."""


@dataclass
class Child:
    name: str
    command: Sequence[str | Path]
    stop_signal: signal.Signals = signal.SIGTERM
    options: dict[str, Any] = field(default_factory=dict)  # for Popen
    process: subprocess.Popen[bytes] | None = None
    restarts: int = 0
    started: float = 0.0
    born: float = 0.0  # by the system's clock: with the process id, it tells a process from a later one

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.poll() is None


class Children:
    def __init__(self, record: Path) -> None:
        self._record = record
        self.started: list[Child] = []

    def start(self, child: Child) -> None:
        if child.process:
            _kill_group(child.process.pid)
            child.restarts += 1
        # In a session of its own, so that Ctrl-C reaches only the parent, which stops things in order.
        child.process = subprocess.Popen(
            child.command, stdin=subprocess.DEVNULL, start_new_session=True, **child.options
        )
        child.started, child.born = time.monotonic(), psutil.Process(child.process.pid).create_time()
        if child not in self.started:
            self.started.append(child)
        draft = self._record.with_suffix(".new")
        with suppress(OSError):  # a full disk must not stop the service
            draft.write_text(json.dumps([_identity(each) for each in self.started]))
            draft.replace(self._record)

    def stop(self, children: Sequence[Child]) -> None:
        _stop([_identity(child) for child in children if child.running])
        for child in children:
            if child.process:
                _kill_group(child.process.pid)
                child.process.wait()
            self.started.remove(child)
        if not self.started:
            self._record.unlink(missing_ok=True)

    def stop_leftovers(self) -> None:
        """End what an earlier parent left running when it was killed."""
        try:
            leftovers = json.loads(self._record.read_text())
        except (FileNotFoundError, ValueError):
            return
        # The database was started first, and stops last so that the others can finish cleanly.
        _stop(leftovers[1:])
        _stop(leftovers[:1])
        self._record.unlink()


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _identity(child: Child) -> tuple[int, float, int]:
    assert child.process
    return child.process.pid, child.born, child.stop_signal


def _stop(identities: Sequence[tuple[int, float, int]]) -> None:
    family: list[psutil.Process] = []
    for pid, born, stop_signal in identities:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if abs(process.create_time() - born) < 2:  # the system's boot time wobbles as its clock is set
                family += [process, *process.children(recursive=True)]
                process.send_signal(stop_signal)
    _wait(family)
    for process in family:
        with suppress(psutil.Error):
            process.kill()
    _wait(family)


def _wait(processes: Sequence[psutil.Process]) -> None:
    deadline = time.monotonic() + GRACE
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.05)


def _kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
