import json
import signal
import socket
from contextlib import suppress

import psutil
import pytest

from recruiter.service.children import is_alive
from tests.support.files import folder_of_resumes, resume_pdf, zip_of
from tests.support.installation import Installation, wait_until

NAMES = [f"{first} {last}" for first in ("Maren", "Tomas") for last in ("Lind", "Nair", "Ito")]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    # Too long for a socket's path, with a space in it, and under a folder that only this user may enter.
    with Installation(tmp_path_factory.mktemp("serve") / ("a long name " * 9).strip()) as installation:
        installation.start()
        yield installation


def test_import_and_export_from_a_second_shell_give_what_extract_gives(running, tmp_path):
    folder = folder_of_resumes(tmp_path / "inbox", ["Maren Okafor"])
    (folder / "more.zip").write_bytes(zip_of({"x/copy.pdf": resume_pdf(), "x/empty.pdf": b""}))
    done = running.manage("import_resumes", "--opening", "Depot", "--wait", folder)
    assert (done.returncode, done.stdout) == (0, "3 sent: 1 read, 1 duplicate, 1 refused\n")
    assert done.stderr.startswith("more.zip/x/empty.pdf: ")

    read, refused = running.exported("Depot")
    direct = json.loads(running.manage("extract", "--json", folder / "Maren Okafor.pdf").stdout)
    assert (read["file"], read["status"], read["text"]) == ("Maren Okafor.pdf", "read", direct["text"])
    assert read["facts"] == [fact | {"reported": False} for fact in direct["facts"]]
    assert (refused["status"], refused["facts"]) == ("refused", [])
    assert "empty" in refused["reason"]


def test_workers_compress_with_lz4_where_postgres_has_it(running, tmp_path):
    folder = folder_of_resumes(tmp_path / "inbox", ["Ola Berg"])
    running.manage("import_resumes", "--opening", "Lz4", "--wait", folder)
    offered = running.sql("SELECT enumvals FROM pg_settings WHERE name = 'default_toast_compression'")[0][0]
    used = running.sql("SELECT DISTINCT pg_column_compression(document_record) FROM recruiter_parse")
    assert used == [("lz4" if "lz4" in offered else "pglz",)]


def test_mistakes_on_the_command_line_are_named(running, tmp_path):
    assert (
        "No such file or folder" in running.manage("import_resumes", "--opening", "A", tmp_path / "x").stderr
    )
    assert "no opening named 'Nope'" in running.manage("export_facts", "--opening", "Nope").stderr
    assert "already running" in running.manage("serve", "--port", "0").stderr
    assert "not running" in Installation(tmp_path).manage("export_facts", "--opening", "A").stderr
    assert "needs DATABASE_URL" in Installation(tmp_path).manage("serve", "--only", "web").stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"Port {port} cannot be used" in Installation(tmp_path).manage("serve", "--port", port).stderr


@pytest.mark.parametrize("everything", [False, True], ids=["serve-alone", "every-process"])
def test_after_sigkill_a_restart_finishes_the_batch_and_a_stop_leaves_nothing(tmp_path, everything):
    with Installation(tmp_path) as installation:
        installation.start()
        installation.child("--queues=read").suspend()  # so that the batch is still waiting at the crash
        installation.manage(
            "import_resumes", "--opening", "Depot", folder_of_resumes(tmp_path / "inbox", NAMES)
        )
        assert installation.count("recruiter_job") > 0
        before = installation.descendants()
        installation.stop(signal.SIGKILL)
        for process in before:
            with suppress(psutil.NoSuchProcess):
                process.kill() if everything else process.resume()

        installation.start(installation.port)
        assert not any(map(is_alive, before))
        wait_until(lambda: installation.count("recruiter_job") == 0)
        assert [line["status"] for line in installation.exported("Depot")] == ["read"] * len(NAMES)
        assert installation.count("recruiter_extraction") == len(NAMES)

        after = installation.descendants()
        assert installation.stop(signal.SIGINT if everything else signal.SIGTERM) == 0
        assert not any(map(is_alive, after))
        assert "Traceback" not in installation.output
