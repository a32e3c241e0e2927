import json
import re
import zipfile
from urllib.parse import quote

import psycopg
import pytest

from recruiter.models import Resume
from recruiter.service import programs
from tests.support.files import folder_of_resumes, zip_of
from tests.support.installation import Installation, wait_until


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    # Too long for a socket's path, which pg_dump must reach too.
    folder = tmp_path_factory.mktemp("backups") / ("a long name " * 9).strip()
    with Installation(folder, encoder=True) as installation:
        installation.start()
        yield installation


def test_a_backup_of_a_running_installation_restores_whole(running, tmp_path):
    running.sql("""
        INSERT INTO recruiter_opening (name, advert, masked_until, created_at)
        VALUES ('Kept', '', 'interview', now())""")
    running.manage(
        "import_resumes",
        "--opening",
        "Kept",
        "--wait",
        folder_of_resumes(tmp_path / "in", ["Maren Lind", "Tomas Nair"]),
    )
    wait_until(lambda: running.count("recruiter_drawing") == 0)
    wait_until(lambda: running.count("recruiter_indexjob") + running.count("recruiter_stalecell") == 0)
    assert running.count("recruiter_passages WHERE vectors IS NOT NULL") >= 2
    assert running.count("recruiter_mask") == 2
    assert running.get("/")[0] == 200  # so that there is an account, and a session to leave out
    backup = tmp_path / "backup.zip"
    assert running.manage("backup", backup).returncode == 0
    assert backup.stat().st_mode & 0o077 == 0
    assert "exists already" in running.manage("backup", backup).stderr
    assert "already running" in running.manage("restore", backup).stderr

    with Installation(tmp_path / "new") as restored:
        (tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-100])
        assert "damaged" in restored.manage("restore", tmp_path / "cut.zip").stderr
        restored.manage("shell", "--command", FIRST_START)
        assert restored.manage("restore", backup).stdout.startswith("Restored the database")
        assert "not empty" in restored.manage("restore", backup).stderr
        assert files_of(restored) == files_of(running)

        restored.start()
        assert rows_of(restored) == rows_of(running)
        assert restored.count("django_session") == 0
        events = "SELECT action, privacy_event::text FROM privacy_event ORDER BY id"
        *before, (last, _) = running.sql(events)
        assert (last, restored.sql(events)[: len(before)]) == ("export.backup", before)
        assert restored.sql(events)[len(before)][0] == "setting.restore"
        with pytest.raises(psycopg.IntegrityError, match="append-only"):
            restored.sql("DELETE FROM privacy_event")
        later = folder_of_resumes(tmp_path / "later", ["Ines Duarte"])
        assert "1 read" in restored.manage("import_resumes", "--opening", "Kept", "--wait", later).stdout


def test_a_restore_names_what_is_missing_and_leaves_a_day_to_set_a_hold(running, tmp_path):
    folder = folder_of_resumes(tmp_path / "in", ["Old Timer"])
    running.manage("import_resumes", "--opening", "Old", "--wait", folder)
    wait_until(lambda: running.count("recruiter_drawing") == 0)
    ((pk, sha256),) = running.sql("SELECT id, sha256 FROM recruiter_resume ORDER BY id DESC LIMIT 1")
    (running.data.files / Resume(sha256=sha256).original_path).unlink()
    running.sql("""
        UPDATE recruiter_application SET received_at = now() - interval '40 days';
        UPDATE recruiter_batch SET sent_at = now() - interval '40 days';
        INSERT INTO privacy_retention (opening_id, days, legal_hold, due_at)
        SELECT id, 30, false, now() + '10 min' FROM recruiter_opening WHERE name = 'Old'""")
    running.sql("""
        INSERT INTO auth_user VALUES (900, '', NULL, false, 'inviter', '', '', '', false, true, now());
        INSERT INTO recruiter_invitation
            (opening_id, role, email, mailed, token_hash, invited_by_id, expires_at)
        SELECT max(id), 'manager', '', false, 'hash', 900, now() + '7 days' FROM recruiter_opening;
        INSERT INTO recruiter_pendingshare (invitation_id, upload_id, message, shared_by_id, shared_at)
        SELECT currval('recruiter_invitation_id_seq'), max(id), 'By Friday', 900, now()
        FROM recruiter_upload""")
    running.sql(f"""
        INSERT INTO recruiter_webhook (address, events, secret, paused)
        VALUES ('{running.url}/hook', '{{}}', 'whsec_', false)""")
    done = running.manage("backup", tmp_path / "backup.zip")
    running.sql("DELETE FROM recruiter_webhook")
    assert (done.returncode, f"missing or damaged: {pk}." in done.stderr) == (1, True)

    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        manifest = json.loads(archive.read("manifest.json"))
    with Installation(tmp_path / "new") as restored:
        for later in ({"format": 2}, {"migrations": [["recruiter", "9999_later"]]}):
            (tmp_path / "later.zip").write_bytes(zip_of({"manifest.json": json.dumps(manifest | later)}))
            assert "newer Verbatim" in restored.manage("restore", tmp_path / "later.zip").stderr
        said = restored.manage("restore", tmp_path / "backup.zip").stderr
        assert "past their retention period: 1." in said
        assert f"no sound original of these resumes: {pk}." in said
        assert "Invitations that were ended: 1." in said
        assert "Webhooks that are now paused: 1." in said
        restored.start()
        assert restored.count("recruiter_invitation WHERE expires_at < now()") == 1
        assert restored.count("recruiter_webhook WHERE paused AND secret = 'whsec_'") == 1
        assert restored.sql("SELECT message FROM recruiter_pendingshare") == [("By Friday",)]
        assert restored.count("privacy_retention WHERE due_at > now() + '23 h'") == 1


def test_a_backup_restores_with_newer_programs_an_extension_and_no_superuser(running, tmp_path):
    running.sql("CREATE EXTENSION pg_stat_statements")
    assert running.manage("backup", tmp_path / "backup.zip").stdout.startswith("Backed up")
    running.sql("DROP EXTENSION pg_stat_statements")
    running.sql("CREATE ROLE plain LOGIN")
    with running.connect() as connection:
        connection.autocommit = True
        connection.execute("CREATE DATABASE elsewhere OWNER plain")
    # Stands for pg_restore 17, whose scripts set a parameter that earlier servers refuse.
    real = programs.clients("pg_restore", 0)[-1]
    newer = tmp_path / "pg_restore"
    newer.write_text(
        f'#!/bin/sh\ncase "$*" in *--file=*) echo "SET future_timeout = 0;";; esac\n{real} "$@"\n'
    )
    newer.chmod(0o700)
    url = f"postgres://plain@{quote(str(running.data.socket_folder), safe='')}/elsewhere"
    restored = Installation(tmp_path, DATABASE_URL=url)
    done = restored.manage("shell", "-v0", "-c", WITH_PROGRAM.format(newer, tmp_path / "backup.zip"))
    assert done.stdout.startswith("Restored the database"), done.stderr
    assert restored.count("recruiter_resume") == running.count("recruiter_resume")


def test_a_dump_that_the_programs_here_cannot_read_names_the_version_that_can(running, tmp_path):
    running.manage("backup", tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        manifest, dump = archive.read("manifest.json"), archive.read("database.dump")
    later = re.sub(rb"\0\d\d\.", b"\x0099.", dump[:6] + b"\x63" + dump[7:], count=2)
    (tmp_path / "later.zip").write_bytes(zip_of({"manifest.json": manifest, "database.dump": later}))
    assert (
        "needs pg_restore 99 or later"
        in Installation(tmp_path).manage("restore", tmp_path / "later.zip").stderr
    )


WITH_PROGRAM = """
from pathlib import Path
from django.core.management import call_command
from recruiter.service import programs
usual = programs.clients
programs.clients = lambda name, version: [Path("{}")] if name == "pg_restore" else usual(name, version)
call_command("restore", "{}")
"""
FIRST_START = """
from recruiter.service import database
with database.owned():
    database.migrate()
"""


def files_of(installation):
    files = (path for path in installation.data.files.rglob("*") if path.is_file())
    return {path.relative_to(installation.data.files): path.read_bytes() for path in files}


def rows_of(installation):
    """But for the tables that a running installation keeps changing."""
    tables = installation.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    return {
        table: sorted(installation.sql(f"SELECT {table}::text FROM {table}"))
        for (table,) in tables
        if not table.endswith(("_session", "_heartbeat", "_wakeup", "_event", "_variable"))
    }
