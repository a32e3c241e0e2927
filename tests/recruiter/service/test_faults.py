"""Whatever breaks, each file that was accepted ends in exactly one result. All processes are real."""

import json
import os
import resource
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from recruiter.service.children import is_alive
from tests.support.batches import results, saving_held, send, wait_until_held
from tests.support.files import folder_of_resumes
from tests.support.installation import Installation, wait_until

READ_ONCE = [("read", 1)] * 6
OLD_WORD_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
# Stands in for LibreOffice, to crash or hang the process that reads an old Word file.
CONVERTER = """#!/bin/sh
grep -q crash resume.doc && exec kill -SEGV $PPID
while kill -0 $PPID; do sleep 1; done
"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("faults")) as installation:
        installation.start()
        yield installation


def readers(installation):
    return installation.child("--queues=read").children()


def test_a_worker_killed_while_it_saves(running, tmp_path):
    with saving_held(running):
        send(running, tmp_path, "Killed")
        wait_until_held(running, workers=2)
        worker = running.child("--queues=read")
        for process in (*worker.children(), worker):
            process.kill()
    assert results(running, "Killed") == READ_ONCE
    assert running.count("recruiter_heartbeat WHERE name = 'read worker' AND restarts = 1 AND running") == 1


def test_readers_killed_while_they_wait_for_work(running, tmp_path):
    send(running, tmp_path, "Idle", count=1)
    results(running, "Idle")
    for process in readers(running):
        process.kill()  # as the kernel does when memory runs out
    send(running, tmp_path, "Replaced")
    assert results(running, "Replaced") == READ_ONCE


def test_postgres_crashing_in_the_middle_of_a_batch(running, tmp_path):
    supervisor, database = psutil.Process(running.process.pid), running.child("postgres")
    assert running.health() == 200
    with saving_held(running):
        send(running, tmp_path, "Crashed")
        wait_until_held(running, workers=2)
        supervisor.suspend()  # so that it cannot start the database again before the health check
        try:
            database.send_signal(signal.SIGQUIT)  # no checkpoint, so the next start has to recover
            wait_until(lambda: not is_alive(database))
            assert running.health() == 503
        finally:
            supervisor.resume()
    wait_until(lambda: running.health() == 200)
    assert results(running, "Crashed") == READ_ONCE


def test_every_message_delivered_twice(running, tmp_path):
    worker = running.child("--queues=read")
    worker.suspend()
    try:
        send(running, tmp_path, "Twice")
        running.sql(
            "INSERT INTO recruiter_wakeup (queue, message) "
            "SELECT queue, message FROM recruiter_wakeup WHERE queue = 'read'"
        )
    finally:
        worker.resume()
    wait_until(lambda: running.count("recruiter_wakeup") == 0)
    assert results(running, "Twice") == READ_ONCE


def test_the_same_file_sent_twice_at_once(running, tmp_path):
    folder = folder_of_resumes(tmp_path / "inbox", ["Sam Twin"])
    with ThreadPoolExecutor() as pool:
        with running.connect() as connection:
            # Both have found no such file, and wait here to add it.
            connection.execute("LOCK TABLE recruiter_person IN SHARE MODE")
            arguments = ("import_resumes", "--opening", "Twins", "--wait", folder)
            imports = [pool.submit(running.manage, *arguments) for _ in range(2)]
            wait_until(lambda: running.count("pg_locks WHERE NOT granted") == 2)
        assert sorted(each.result().stdout for each in imports) == [
            "1 sent: 0 read, 1 duplicate, 0 refused\n",
            "1 sent: 1 read, 0 duplicate, 0 refused\n",
        ]
    assert results(running, "Twins") == [("read", 1)]


def test_a_full_disk_under_the_database_uses_up_no_attempts(running, tmp_path):
    running.sql("""
        CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
        CREATE TRIGGER no_room BEFORE INSERT ON recruiter_parse EXECUTE FUNCTION no_room()""")
    try:
        send(running, tmp_path, "Full")
        wait_until(lambda: running.count("recruiter_job WHERE problem > '' AND attempts = 0") == 6)
    finally:
        running.sql("DROP FUNCTION no_room CASCADE")
    assert results(running, "Full") == READ_ONCE


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="limits another process, as only Linux can")
def test_a_write_that_fails_halfway_leaves_no_half_of_a_file(running, tmp_path):
    def allow(size):
        for process in readers(running):
            with suppress(psutil.NoSuchProcess):
                process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def files():
        return {path for path in running.data.files.rglob("*") if path.is_file()}

    results(running, "Cramped")
    before = files()
    allow(1000)
    try:
        send(running, tmp_path, "Cramped", count=1)
        wait_until(
            lambda: running.count("recruiter_drawing WHERE problem = 'File too large' AND attempts = 0")
        )
        assert [path.name for path in files() - before] == ["original"]
    finally:
        allow(resource.RLIM_INFINITY)
    assert results(running, "Cramped") == [("read", 1)]
    assert sorted(path.name for path in files() - before) == ["original", "page-1.webp", "page-2.webp"]


def test_files_that_crash_or_hang_the_reader_are_refused_and_the_rest_are_read(tmp_path):
    (tmp_path / "soffice").write_text(CONVERTER)
    (tmp_path / "soffice").chmod(0o755)
    folder = folder_of_resumes(tmp_path / "inbox", ["Zoe Lind"])
    for fault in ("crash", "hang"):
        (folder / f"{fault}.doc").write_bytes(OLD_WORD_FILE + fault.encode())
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    with Installation(tmp_path, PATH=path, VERBATIM_READ_TIMEOUT="4") as installation:
        installation.start()
        installation.manage("import_resumes", "--opening", "Mixed", folder)

        def ended():
            # Cuts each lease short once it has outlived the time limit, instead of waiting it out.
            installation.sql(
                "UPDATE recruiter_job SET due_at = now() WHERE due_at < now() + '14 s' AND leased"
            )
            return installation.count("recruiter_job") == 0

        wait_until(ended)
        outcomes = {line["file"]: line["reason"] or line["status"] for line in installation.exported("Mixed")}
        assert outcomes.pop("Zoe Lind.pdf") == "read"
        assert all("failed 3 times (the reader crashed or ran" in reason for reason in outcomes.values())
        assert sorted(outcomes) == ["crash.doc", "hang.doc"]
        logged = [json.loads(line) for line in installation.output.splitlines()[3:]]
        assert sum("Hard time limit" in line["message"] for line in logged) >= 3
