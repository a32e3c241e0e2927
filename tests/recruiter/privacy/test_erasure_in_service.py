"""Erasure in a real installation, down to the bytes of its data folder."""

import subprocess
import threading

import psycopg
import pytest

from recruiter.service import programs
from tests.support.files import email_of, resume_pdf, zip_of
from tests.support.installation import Installation, wait_until
from tests.support.model_server import ModelServer, says

SURNAME = b"quillfeather"


def places_with(word, installation):
    socket = f"--host={installation.data.socket_folder}"
    dump = subprocess.run(
        [programs.find() / "pg_dump", socket, "--port=5432", "--username=verbatim", "verbatim"],
        capture_output=True,
        check=True,
    )
    found = {"dump"} if word in dump.stdout.lower() else set()
    folder = installation.data.path
    for path in [installation.log, *folder.rglob("*")]:
        try:
            if path.is_file() and word in bytes(path).lower() + path.read_bytes().lower():
                found.add("/".join(path.relative_to(folder.parent).parts[1:3]) or path.name)
        except FileNotFoundError:
            continue
    return found


def test_after_an_erasure_during_a_model_run_the_name_is_nowhere(tmp_path):
    erased, in_flight = threading.Event(), threading.Event()

    def answer(request):
        if request.run == 2 and "Harlow" in request.resume:
            in_flight.set()
            erased.wait()
        return says(skills=["Quillfeather method"] if "Harlow" in request.resume else [])

    inbox = tmp_path / "inbox"
    inbox.mkdir()
    # Not compressed, so that the search can see into the stored file.
    text = b"Ines Quillfeather\nquillfeather@example.org\n\nSkills\nExcel, SQL"
    attached = {"Quillfeather.pdf": resume_pdf("Ines Quillfeather", email="quillfeather@example.org")}
    email = email_of(attached | {"skills.txt": text}, text="Regards, Ines Quillfeather")
    (inbox / "application.eml").write_bytes(email.as_bytes())
    (inbox / "Ines Quillfeather references.zip").write_bytes(zip_of({}))
    (inbox / "other.txt").write_bytes(b"Tomas Lindqvist\ntomas@example.org\n\nSkills\nExcel, Welding")

    with (
        ModelServer(answer) as server,
        Installation(
            tmp_path,
            encoder=True,
            OPENAI_BASE_URL=server.url,
            VERBATIM_MODELS="scripted",
            VERBATIM_RUNS="2",
            VERBATIM_WORKERS="1",
            VERBATIM_CANARY_HOURS="0",
            VERBATIM_LOG_LEVEL="info",
        ) as installation,
    ):
        try:
            installation.start()
            assert installation.manage("import_resumes", "--opening", "Depot", inbox).returncode == 0
            in_flight.wait()
            wait_until(lambda: installation.count("recruiter_run") == 5)
            wait_until(lambda: not installation.count("recruiter_drawing"))
            installation.sql("ANALYZE")
            installation.sql("CHECKPOINT")
            assert installation.count("pg_stats WHERE histogram_bounds::text ILIKE '%quillfeather%'")
            before = {"dump", "files/resumes", "postgres/base", "postgres/pg_wal"}
            assert places_with(SURNAME, installation) == before
            assert list(installation.data.files.rglob("*.webp"))

            ids = installation.sql("SELECT id::text FROM recruiter_person WHERE name LIKE 'Ines%'")
            done = installation.manage("erase", *(pk for (pk,) in ids), "--yes")
            assert done.returncode == 0, done.stderr
        finally:
            erased.set()
        wait_until(lambda: "taken over or deleted" in installation.output)
        wait_until(lambda: not installation.count("privacy_erasure WHERE scrub_due_at IS NOT NULL"))

        assert places_with(SURNAME, installation) == set()
        assert [path.name for path in installation.data.files.glob("resumes/*/*/*")] == ["original"]
        assert places_with(b"lindqvist", installation) >= {"dump", "files/resumes", "postgres/base"}
        assert installation.count("privacy_event WHERE details::text LIKE '%VERBATIM_MODELS%'") == 1
        # Only here, since a test database lets Django empty it.
        with pytest.raises(psycopg.IntegrityError, match="append-only"):
            installation.sql("TRUNCATE privacy_event")
