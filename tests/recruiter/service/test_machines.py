"""A web server and two sets of workers that share no folder, on outside Postgres, Redis and S3."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from hashlib import sha256
from types import SimpleNamespace

import pytest

from tests.support import servers
from tests.support.batches import results, saving_held, send, wait_until_held
from tests.support.files import folder_of_resumes, resume_pdf
from tests.support.installation import Installation


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("machines")
    with ExitStack() as stack:
        redis = stack.enter_context(servers.redis(folder / "redis"))
        shared = {
            **stack.enter_context(servers.s3(folder / "s3")),
            "DATABASE_URL": stack.enter_context(servers.postgres(folder / "postgres")),
            "CELERY_BROKER_URL": f"redis://127.0.0.1:{redis.port}/0",
            "VERBATIM_WORKERS": "1",
            "VERBATIM_LOG_LEVEL": "info",
        }
        web, *workers = (stack.enter_context(Installation(folder / name, **shared)) for name in "abc")
        with ThreadPoolExecutor() as pool:  # together, so that all three try to migrate
            starts = [pool.submit(web.start, 0, "--only=web")]
            starts += [pool.submit(each.start, 0, "--only=workers") for each in workers]
        assert [start.result() for start in starts] == [None] * 3
        yield SimpleNamespace(web=web, workers=workers, redis=redis, shared=shared)


def test_both_workers_read_what_the_web_server_took_in_and_it_shows_their_pages(site, tmp_path):
    with saving_held(site.web):
        send(site.web, tmp_path, "Depot")
        wait_until_held(site.web, workers=2)
    assert results(site.web, "Depot") == [("read", 1)] * 6
    for worker in site.workers:
        logged = [json.loads(line) for line in worker.output.splitlines() if line.startswith("{")]
        assert any(line.get("resume") and line.get("seconds") for line in logged)

    ((upload, resume),) = site.web.sql(
        "SELECT id, resume_id FROM recruiter_upload WHERE name = 'Ana Depot.pdf'"
    )
    assert site.web.get(f"/uploads/{upload}/original") == (200, resume_pdf("Ana Depot"))
    assert site.web.get(f"/resumes/{resume}/pages/2.webp")[1].startswith(b"RIFF")
    assert not any(each.data.files.exists() for each in (site.web, *site.workers))
    assert site.web.get("/admin/recruiter/heartbeat/")[1].count(b"read worker") == 2


def test_the_broker_restarting_in_the_middle_of_a_batch(site, tmp_path):
    with saving_held(site.web):
        send(site.web, tmp_path, "Before", count=8)
        wait_until_held(site.web, workers=2)
        site.redis.kill()
    send(site.web, tmp_path, "Meanwhile", count=2)
    site.redis.start()
    assert results(site.web, "Before") == [("read", 1)] * 8
    assert results(site.web, "Meanwhile") == [("read", 1)] * 2


def test_a_bucket_that_refuses_the_write_is_named_in_the_ledger(site, tmp_path):
    shell = Installation(tmp_path, **site.shared | {"AWS_SECRET_ACCESS_KEY": "wrong"})
    done = shell.manage(
        "import_resumes", "--opening", "Shut", folder_of_resumes(tmp_path / "in", ["Al Shut"])
    )
    assert "could not store the file (the S3 server answered SignatureDoesNotMatch)" in done.stderr
    assert done.stdout == "1 sent: 0 read, 0 duplicate, 1 refused\n"


def test_a_backup_moves_it_all_to_one_machine(site, tmp_path):
    send(site.web, tmp_path, "Moved", count=2)
    results(site.web, "Moved")
    assert site.web.manage("backup", tmp_path / "backup.zip").returncode == 0
    with Installation(tmp_path / "single") as single:
        assert single.manage("restore", tmp_path / "backup.zip").returncode == 0
        assert resume_pdf("Ana Moved") in [path.read_bytes() for path in single.data.files.rglob("original")]
        single.start()
        assert single.exported("Moved") == site.web.exported("Moved")


def test_erasing_a_person_empties_their_part_of_the_bucket(site, tmp_path):
    def keys():
        listed = servers.s3_client(site.shared["VERBATIM_S3_URL"]).list_objects_v2(Bucket="resumes")
        return {each["Key"] for each in listed["Contents"]}

    send(site.web, tmp_path, "Erased", count=2)
    results(site.web, "Erased")
    before = keys()
    theirs = {key for key in before if sha256(resume_pdf("Ana Erased")).hexdigest() in key}
    assert sorted(key.rpartition("/")[2] for key in theirs) == ["original", "page-1.webp", "page-2.webp"]
    done = site.web.manage("erase", "Ana Erased", "--alone", "--yes")
    assert done.returncode == 0, done.stderr
    assert keys() == before - theirs
