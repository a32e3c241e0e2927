"""What release e4ec0a4 stored opens whole: from its backup, and in place."""

import csv
import gzip
import html
import io
import json
import re
import zipfile
from pathlib import Path

import pytest

from extraction.claims import Reading
from extraction.document import Document
from extraction.facts import CrossCheck
from extraction.llm.endpoint import ModelRun
from extraction.serialise import from_text, to_text
from tests.support.installation import MANAGE, Installation, wait_until

RELEASE = Path(__file__).parent / "e4ec0a4"
EXPORTS = json.loads(gzip.decompress((RELEASE / "exports.json.gz").read_bytes()))
RUNNING = json.loads((RELEASE / "running.json").read_text())
OPENING = "Depot manager"

RENAMED_TABLES = {"stability_errand": "stability_stabilityjob"}
# Django's own bookkeeping, and what is derived from other rows.
NOT_COMPARED = ("django_migrations", "django_content_type", "auth_permission", "recruiter_indexedresume")

UPGRADE = "from tests.release.upgrade import main; main()"


def differences(released, now, path=""):
    """Where `now` lacks or changes something of `released`. It may have more keys."""
    if isinstance(released, dict) and isinstance(now, dict):
        for key, value in released.items():
            if key not in now:
                yield f"{path}.{key} is gone"
            elif key != "read_by":  # a sentence for people, which may be reworded
                yield from differences(value, now[key], f"{path}.{key}")
    elif isinstance(released, list) and isinstance(now, list) and len(released) == len(now):
        for index, pair in enumerate(zip(released, now, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    elif released != now:
        yield f"{path} was {released!r:.200}, and is {now!r:.200}"


def page(installation, path):
    status, body = installation.get(path)
    assert status == 200, path
    return html.unescape(body.decode())


def archive(installation, path):
    status, body = installation.get(path)
    assert status == 200, path
    return zipfile.ZipFile(io.BytesIO(body))


def resume_sent_as(installation, name):
    query = f"SELECT resume_id, application_id FROM recruiter_upload WHERE name = '{name}'"
    return installation.sql(query)[0]


def confirmed(line):
    return {(fact["kind"], fact["value"]) for fact in line["facts"] if fact["state"] == "confirmed"}


@pytest.fixture(scope="module")
def restored(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("restored")) as installation:
        done = installation.manage("restore", RELEASE / "backup.zip")
        assert (done.returncode, done.stderr) == (0, "")
        installation.start()
        yield installation


def test_the_stored_records_load_with_every_field(restored):
    stored = {
        Document: "SELECT document_record FROM recruiter_parse",
        tuple[Reading, ...]: "SELECT reading_records FROM recruiter_parse",
        CrossCheck: "SELECT cross_check_record FROM recruiter_parse",
        ModelRun: "SELECT record::text FROM recruiter_run",
    }
    for cls, query in stored.items():
        records = restored.sql(query)
        assert records
        for (record,) in records:
            loaded = to_text(cls, from_text(cls, record))
            assert list(differences(json.loads(record), json.loads(loaded))) == []


def test_the_exports_are_the_same(restored):
    assert list(differences(EXPORTS["facts"], restored.exported(OPENING))) == []

    sheets = (EXPORTS["csv"], restored.get("/openings/1/export/csv/")[1].decode("utf-8-sig"))
    assert list(differences(*(list(csv.DictReader(io.StringIO(sheet))) for sheet in sheets))) == []

    files = archive(restored, "/openings/1/export/json/")
    resumes = {name: json.loads(files.read(name)) for name in files.namelist() if name.endswith(".json")}
    assert list(differences(EXPORTS["json_resumes"], resumes)) == []

    _, application = resume_sent_as(restored, "maren.pdf")
    bundle = archive(restored, f"/applications/{application}/personal-data.zip")
    assert list(differences(EXPORTS["personal_data"], json.loads(bundle.read("data.json")))) == []


def test_the_pages_show_what_was_stored(restored):
    for line in (line for line in EXPORTS["facts"] if line["status"] == "read"):
        resume, _ = resume_sent_as(restored, line["path"])
        shown = page(restored, f"/openings/1/resumes/{resume}/")
        wanted = [
            fact["value"] for fact in line["facts"] if fact["kind"] in ("name", "job.employer", "skill")
        ]
        assert wanted
        assert [value for value in wanted if value not in shown] == []

    resume, application = resume_sent_as(restored, "maren.pdf")
    assert restored.get(f"/resumes/{resume}/pages/2.webp")[1].startswith(b"RIFF")
    for path, words in {
        "/openings/1/": "lorries OR fleet",
        "/openings/1/team/": "milo",
        "/search/?q=skill:SQL+lorries": "Maren Okafor",
        "/batches/2/": "locked.pdf",
        f"/applications/{application}/notes/": "Call on Tuesday.",
        "/admin/recruiter/decision/": "chilled deliveries",
        "/admin/recruiter/extraction/1/change/": "Depot Supervisor",
        "/admin/recruiter/skill/?q=Route": "Route planning",
        "/admin/privacy/event/": "Erased a person",
        "/admin/privacy/erasure/": "ada",
        "/admin/stability/audit/1/change/": OPENING,
        "/admin/stability/modelcheck/": "scripted",
        "/admin/stability/summary/": "Job title",
    }.items():
        assert words in page(restored, path), path


def test_a_stored_fact_can_be_decided_and_decisions_outlive_a_new_extraction(restored):
    resume, _ = resume_sent_as(restored, "maren.pdf")
    ((fact,),) = restored.sql(f"SELECT id FROM recruiter_fact WHERE resume_id = {resume} AND kind = 'email'")
    address = f"/admin/recruiter/fact/{fact}/"
    version = re.search(r'name="version" value="(\w+)"', page(restored, address))[1]
    assert restored.post(address, accept=0, version=version)[0] == 302
    decided = confirmed(EXPORTS["facts"][0]) | {("email", "maren@example.org")}
    assert confirmed(restored.exported(OPENING)[0]) == decided

    restored.post("/admin/recruiter/resume/", action="extract_again", _selected_action=resume)
    wait_until(lambda: restored.count(f"recruiter_job WHERE resume_id = {resume}") == 0)
    assert restored.count(f"recruiter_extraction WHERE resume_id = {resume}") == 2
    again = restored.exported(OPENING)[0]
    assert confirmed(again) == decided
    assert ("skill", "Excel") not in {(fact["kind"], fact["value"]) for fact in again["facts"]}  # rejected


def test_an_upgrade_in_place_keeps_every_row_login_lock_and_waiting_job(tmp_path):
    variables = RUNNING["variables"] | {"PYTHONPATH": str(MANAGE.parent)}
    with Installation(tmp_path, encoder=True, **variables) as upgraded:
        upgraded.data.create()
        (upgraded.data.path / "secret-key").write_text(RUNNING["secret_key"])
        done = upgraded.manage("shell", "--verbosity=0", "--command", UPGRADE)
        assert done.returncode == 0, done.stderr
        stored, migrated = json.loads(done.stdout)
        for table in stored.keys() - NOT_COMPARED:
            rows = migrated[RENAMED_TABLES.get(table, table)]
            lost = [row for row in stored[table] if all(any(differences(row, now)) for now in rows)]
            assert lost == [], table

        upgraded.start()
        wait_until(lambda: upgraded.count("recruiter_cell WHERE finding = 'found'"))  # before any page asks
        assert upgraded.request("GET", "/openings/1/", RUNNING["cookies"]["sessionid"])[0] == 200
        login = {"username": "rosa", "password": RUNNING["password"]}
        assert upgraded.request("POST", "/login/", form=login)[0] == 429
        assert upgraded.request("POST", "/login/", form=login | {"username": "milo"})[0] == 302

        wait_until(lambda: upgraded.count("recruiter_job") + upgraded.count("recruiter_drawing") == 0)
        wait_until(lambda: upgraded.count("stability_audit WHERE state = 'running'") == 0)
        assert [line["status"] for line in upgraded.exported("Night porter")] == ["read"]
        assert list(differences(EXPORTS["facts"], upgraded.exported(OPENING))) == []
        starts = "SELECT details FROM privacy_event WHERE action = 'setting.environment' ORDER BY id"
        wait_until(lambda: len(upgraded.sql(starts)) == 2)
        assert upgraded.sql(starts)[1] == ({"variables": ["VERBATIM_DATA_DIR"]},)
