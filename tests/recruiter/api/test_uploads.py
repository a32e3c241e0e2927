import errno
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import F

from recruiter.intake import receiving
from recruiter.models import Batch, Upload
from tests.support.api import Caller, ids
from tests.support.applicants import resume_text
from tests.support.files import zip_of
from tests.support.steps import work_off

ANA, BEN = {"ana.txt": resume_text("Ana Silva")}, {"ben.txt": resume_text("Ben Cole")}


def sent(response):
    return response.status_code, response.json().get("id") or response.json()["code"]


def test_each_file_has_its_line_in_the_ledger(api, opening):
    response = api.upload(opening.pk, ANA | {"empty.pdf": b"", "Zoë.zip": zip_of(ANA)})
    batch = response.json()
    assert (response.status_code, batch["tally"]["waiting"], batch["sent_by"]["name"]) == (202, 2, "rosa")
    work_off()
    counts = {"sent": 3, "read": 1, "duplicate": 1, "refused": 1, "waiting": 0, "erased": 0, "model_runs": 0}
    assert api.get(f"/batches/{batch['id']}")["tally"] == counts
    assert ids(api.get(f"/openings/{opening.pk}/uploads")["items"]) == [batch["id"]]

    read, refused, duplicate = api.get(f"/batches/{batch['id']}/ledger")["items"]
    assert [(each["path"], each["outcome"]) for each in (read, refused, duplicate)] == [
        ("ana.txt", "read"),
        ("empty.pdf", "refused"),
        ("Zoë.zip/ana.txt", "duplicate"),
    ]
    assert ("empty" in refused["reason"], duplicate["duplicate_of"]) == (True, read["id"])
    assert api.get(f"/applications/{read['application_id']}")["name"] == "Ana Silva"
    assert api.send("GET", f"/uploads/{read['id']}/original").getvalue() == ANA["ana.txt"]


def test_a_retried_upload_is_not_doubled(api, opening, admin):
    _, first = sent(api.upload(opening.pk, ANA | BEN, "one"))
    assert sent(api.upload(opening.pk, ANA | BEN, "one")) == (200, first)
    assert sent(api.upload(opening.pk, BEN | ANA)) == (200, first)
    assert sent(api.upload(opening.pk, ANA, "one")) == (422, "invalid")
    assert Upload.objects.count() == 2

    Batch.objects.update(sent_at=F("sent_at") - timedelta(hours=25))
    assert sent(api.upload(opening.pk, ANA | BEN, "one")) == (200, first)
    assert api.upload(opening.pk, ANA | BEN).status_code == 202
    assert api.upload(opening.pk, ANA | BEN, "two").status_code == 202
    assert Caller(admin).upload(opening.pk, ANA, "one").status_code == 202  # a key is its sender's own
    assert opening.applications.count() == 2


def test_a_retry_mends_an_upload_that_the_storage_failed(api, opening, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(default_storage, "save", full)
        assert api.upload(opening.pk, ANA, "one").json()["tally"]["refused"] == 1
    again = api.upload(opening.pk, ANA, "one")
    assert (again.status_code, again.json()["tally"]["waiting"]) == (202, 1)


@pytest.mark.parametrize("key", ["one", None])
def test_a_retry_waits_for_a_first_request_that_is_still_running(api, opening, monkeypatch, key):
    held = "SELECT classid::bigint << 32 | objid::bigint FROM pg_locks WHERE locktype = 'advisory'"
    receive, locks = receiving.receive_uploaded, []

    def noting_the_lock(*arguments, **options):
        locks.extend(connection.connection.execute(f"{held} AND pid = pg_backend_pid()").fetchall())
        return receive(*arguments, **options)

    monkeypatch.setattr(receiving, "receive_uploaded", noting_the_lock)
    _, first = sent(api.upload(opening.pk, ANA, key))
    # Another connection stands for that request.
    with connection.get_new_connection(connection.get_connection_params()) as other:
        assert other.execute("SELECT pg_try_advisory_lock(%s)", *locks).fetchone() == (True,)
        assert sent(api.upload(opening.pk, ANA, key)) == (409, "in-progress")
        other.execute("SELECT pg_advisory_unlock_all()")
    assert sent(api.upload(opening.pk, ANA, key)) == (200, first)
