import pytest

from extraction import nlp
from recruiter.intake import receiving
from recruiter.models import Event, Extraction, Queue, Resume
from recruiter.processing import jobs, upgrades
from recruiter.review import decisions
from tests.support.built_facts import Said, person, reading, resume_of
from tests.support.steps import send, work_off


@pytest.fixture
def older(client, admin, opening, monkeypatch):
    client.force_login(admin)
    resumes = [resume_of(person(opening, name)) for name in ("Ines Lind", "Tomas Berg")]
    assert "older reader" not in client.get("/admin/").text + client.get("/").text
    monkeypatch.setattr(nlp, "VERSION", "0123456789ab")
    return resumes


def test_admins_are_told_and_have_them_read_again_with_decisions_kept(client, admin, older):
    name = older[0].facts.get()
    decisions.accept(admin, name, name.version)
    assert "An older reader read 2 resumes" in client.get("/").text
    assert "2 resumes were read by an older reader" in client.get("/admin/").text

    assert "2 resumes will be read again" in client.post("/admin/read-again/", follow=True).text
    again = client.post("/admin/read-again/", follow=True).text
    assert "No resume is left" in again
    assert "2 resumes are waiting" in again
    with reading(lambda text: ([Said("name", text.split()[0])], {})):
        work_off()
    assert not upgrades.outdated()
    assert [(each.facts.get().value, each.extractions.count()) for each in older] == [
        ("Ines Lind", 2),
        ("Tomas", 2),
    ]
    assert Event.objects.get(action="intake.again").details == {"resumes": 2}


def test_reading_again_waits_behind_new_uploads_unless_asked_for(opening, older):
    upgrades.read_again()
    batch = send(opening, {f"{number}.txt": f"Resume {number}".encode() for number in range(3)})
    new = [upload.resume for upload in batch.uploads.all()]
    receiving.extract_again([older[0].pk])
    order = [jobs.claim(Queue.READ).resume for _ in range(5)]
    assert order == [older[0], *new, older[1]]


def test_a_file_that_the_new_reader_refuses_keeps_its_facts_and_is_not_offered_again(older, settings):
    (settings.MEDIA_ROOT / older[0].original_path).write_bytes(b"%PDF-1.7 cut off")
    upgrades.read_again()
    with reading(lambda text: ([], {})):
        work_off()
    assert Extraction.objects.count() == 3
    assert (Resume.objects.get(pk=older[0].pk).status, older[0].facts.get().value) == ("read", "Ines Lind")
    assert not upgrades.outdated()
