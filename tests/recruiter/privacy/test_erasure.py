import errno
import io
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.urls import reverse
from lxml import html

from recruiter import export
from recruiter.applicants import merging, people
from recruiter.intake import ledger
from recruiter.models import Opening, Person, Queue, Resume, Role
from recruiter.privacy import erasing, leftovers, retention, scrubbing
from recruiter.privacy.models import Erasure, Leftover
from recruiter.privacy.names import ERASED, Names
from recruiter.processing import extracting, jobs
from recruiter.review import decisions
from recruiter.stability import audits, worker
from tests.support.files import email_of, resume_pdf, zip_of
from tests.support.installation import wait_until
from tests.support.model_server import says
from tests.support.steps import apply, send, work_off
from tests.support.traces import stored, sweep_until_idle, tables_with

NAME, SURNAME = "Ines Quillfeather", "quillfeather"
HERS = resume_pdf(NAME, email="iq@example.org", phone="+44 20 7946 0001")


@pytest.fixture
def ines(opening):
    application = send(opening, {f"{NAME}.pdf": HERS}).uploads.get().application
    work_off()
    return application


@pytest.fixture
def submit(client, django_capture_on_commit_callbacks):
    """Sends the page's own form, as a browser would."""

    def submit(application, page=None, **answers):
        address = reverse("personal-data", args=[application.pk])
        page = html.fromstring((page or client.get(address)).text)
        fields = {"resume": page.xpath("//input[@name='resume']/@value"), "sure": "on"} | answers
        with django_capture_on_commit_callbacks(execute=True):
            return client.post(address, {key: value for key, value in fields.items() if value})

    return submit


def every_tick(page):
    keys = html.fromstring(page.text).xpath("//input[@name='mention']/@value")
    return {"mention": keys, "listed": " ".join(keys)}


def test_erasing_leaves_the_name_in_no_table_and_no_file(client, admin, opening, model, submit, request):
    model.script = says(skills=["Quillfeather method"])
    ines = request.getfixturevalue("ines")
    model.script = says()
    resume, other = ines.uploads.get().resume, apply(opening, "Tomas Lind")
    fact = resume.facts.get(kind="name")
    decisions.accept(admin, fact, fact.version)
    audits.start(admin, [resume])
    worker.attempt_next()
    ines.notes.create(text="Ms Quillfeather rang.", written_by=admin)
    note = other.notes.create(text="Calmer than Quillfeather.", written_by=admin)
    send(opening, {"again/Quillfeather.pdf": HERS, "quillfeather_ines_old.zip": zip_of({})})
    client.force_login(admin)
    page = client.get(reverse("personal-data", args=[ines.pk]))
    client.get(other.get_absolute_url(), {"q": "-Quillfeather"})
    client.post("/stage/", {"application": ines.pk, "stage": "offer"})
    kinds = ("person", "upload", "extraction", "parse", "run", "fact", "decision", "indexedresume", "note")
    assert tables_with(SURNAME) >= {"django_session", *(f"recruiter_{kind}" for kind in kinds)}
    assert resume.sha256 in stored()

    assert submit(ines, page, **every_tick(page)).url == opening.get_absolute_url()

    assert tables_with(SURNAME) | tables_with("iq@example.org") | tables_with(resume.sha256) == set()
    assert stored() == {other.uploads.get().resume.sha256}
    assert not Erasure.objects.get().leftovers.exists()
    assert audits.progress(audits.Audit.objects.get()).done == 0
    note.refresh_from_db()
    assert note.text == "Calmer than [erased]."
    assert "Tomas Lind" in client.get(opening.get_absolute_url()).text


def test_the_counts_of_an_upload_still_add_up(client, recruiter, opening, submit):
    batch = send(opening, {"a.pdf": HERS, "b.pdf": HERS, "c.pdf": resume_pdf(), "d.zip": zip_of({})})
    work_off()
    client.force_login(recruiter)
    submit(batch.uploads.first().application)
    assert str(ledger.tally(batch.uploads.all())) == "4 sent: 1 read, 0 duplicate, 1 refused, 2 erased"
    assert client.get(f"/batches/{batch.pk}/?outcome=erased").text.count("No longer kept") == 2
    assert [line["file"] for line in export.fact_lines(opening)] == ["c.pdf", "d.zip"]


@pytest.mark.parametrize("answer", ["same", "different"])
def test_the_eraser_decides_on_another_file_of_the_same_email(client, recruiter, opening, submit, answer):
    attached = {"cv.pdf": HERS, "scan.txt": b"a diploma in dressage", "empty.zip": zip_of({})}
    email = email_of(attached, text="She is on leave until May.").as_bytes()
    hers, scan, _ = send(opening, {"From Ines Quillfeather.eml": email}).uploads.all()
    work_off()
    client.force_login(recruiter)

    assert "whether it is the same person" in submit(hers.application).text
    assert Person.objects.count() == 2
    submit(hers.application, **{f"person-{scan.application.person_id}": answer})
    assert tables_with(SURNAME) | tables_with("on leave until") | tables_with("empty.zip") == set()
    assert bool(tables_with("in dressage")) == (answer == "different")


def test_every_attachment_of_theirs_is_offered_but_not_an_agencys_other_resumes(recruiter, opening):
    papers = {f"{number}.txt": b"certificate %d" % number for number in range(people.MOST_ALIKE)}
    attached = {"cv.pdf": HERS, "other.pdf": resume_pdf("Tomas Lind"), **papers}
    hers, _, *others = send(opening, {"first.eml": bytes(email_of(attached))}).uploads.all()
    later = send(opening, {"second.eml": bytes(email_of({"scan.txt": b"a diploma"}, text=f"Yours, {NAME}"))})
    work_off()
    assert erasing.alike(recruiter, [hers.application.person_id]) == {
        **{each.application.person_id: "Attached to the same email" for each in others},
        later.uploads.get().application.person_id: "Its email has their name",
    }


def test_the_letter_that_came_with_a_second_resume_is_asked_about_next(client, admin, opening, ines, submit):
    attached = {"cv.pdf": resume_pdf(NAME), "letter.txt": b"a diploma"}
    second, letter = send(opening, {"mail.eml": bytes(email_of(attached))}).uploads.all()
    work_off()
    client.force_login(admin)
    answers = {f"person-{second.application.person_id}": "same"}

    again = submit(ines, **answers)
    assert (again.status_code, Person.objects.count()) == (409, 3)
    assert html.fromstring(again.text).xpath("//input[@type='radio'][@checked]/@name") == list(answers)
    submit(ines, again, **answers, **{f"person-{letter.application.person_id}": "same"})
    assert not Person.objects.exists()


def test_what_is_written_with_a_report_stays_with_admins_and_loses_the_name(
    client, admin, recruiter, outsider, opening, ines
):
    resume = apply(opening, "Tomas Lind").uploads.get().resume
    send(outsider.memberships.get().opening, {"cv.pdf": resume.original()})
    fact = resume.facts.get(kind="phone")
    decisions.report(recruiter, fact, version=fact.version, note=f"This is {NAME}'s number")
    for user, sees in [(recruiter, True), (admin, True), (outsider, False)]:
        client.force_login(user)
        page = client.get(reverse("fact", args=[fact.pk])).text
        assert ("Reported by" in page, NAME in page) == (True, sees)

    erasing.erase(admin, [ines.person_id])
    assert tables_with(SURNAME) == set()
    assert resume.decisions.get().note == f"This is {ERASED}'s number"


def test_the_name_of_a_file_that_was_never_stored_can_be_erased(client, admin, recruiter, outsider, opening):
    batch = send(opening, {f"{NAME}.pdf": b"", "kept.pdf": resume_pdf()})
    empty, kept = (reverse("erase-line", args=[each.pk]) for each in batch.uploads.all())
    client.force_login(outsider)
    assert client.post(empty).status_code == 404

    client.force_login(recruiter)
    assert empty in client.get(f"/batches/{batch.pk}/").text
    assert "Erase its applicant" in client.post(kept, follow=True).text
    retention.change(admin, opening, days=None, legal_hold=True)
    assert "legal hold" in client.post(empty, follow=True).text
    retention.change(admin, opening, days=None, legal_hold=False)
    assert tables_with(SURNAME)
    client.post(empty)
    assert not tables_with(SURNAME)
    assert (ledger.tally(batch.uploads.all()).erased, scrubbing.waiting().count()) == (1, 1)


def test_an_unreadable_file_with_the_name_is_offered_too(client, recruiter, opening, ines):
    locked = send(opening, {"InesQuillfeatherCV.pdf": resume_pdf(password="x")}).uploads.get()
    assert erasing.alike(recruiter, [ines.person_id]) == {
        locked.application.person_id: "A file has their name"
    }


def test_the_first_line_of_a_letter_is_not_taken_for_their_name(admin, opening, ines):
    letter = send(opening, {"letter.txt": b"To whom it may concern"}).uploads.get()
    note = apply(opening, "Tomas Lind").notes.create(text="Concern: the commute", written_by=admin)
    letter.resume.facts.update_or_create(
        kind="name", defaults={"value": "To whom it may concern", "start": 0, "record": {}}
    )
    erasing.erase(admin, [ines.person_id, letter.application.person_id])
    note.refresh_from_db()
    assert note.text == "Concern: the commute"


def test_a_namesake_and_a_relative_keep_their_names(admin, opening, ines):
    namesake, relative = apply(opening, NAME), apply(opening, "Tomas Quillfeather")
    note = relative.notes.create(text="Quillfeather is the brother of Ines Quillfeather.", written_by=admin)
    assert list(erasing.alike(admin, [ines.person_id])) == [namesake.person_id]
    erasing.erase(admin, [ines.person_id])
    assert [each.uploads.get().name for each in (namesake, relative)] == [
        f"{NAME}.pdf",
        "Tomas Quillfeather.pdf",
    ]
    note.refresh_from_db()
    assert note.text == "Quillfeather is the brother of [erased]."


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        ("Zoë Müller", "CV_mueller-zoë.pdf, Zoe Muller", f"CV_{ERASED}.pdf, {ERASED}"),
        ("Jan van der Berg", "Jan Berg, Eva van der Meer", f"{ERASED}, Eva van der Meer"),
        ("Ann Cook", "Cook can cook, says Joann Cooke", "Cook can cook, says Joann Cooke"),
        ("Marc Whitfield Jr.", "Marc Whitfield rang. Whitfield agrees", f"{ERASED} rang. Whitfield agrees"),
        ("Lucía Herrera Montoya", "Lucía Herrera, Lucía Herrera Montoya", f"{ERASED}, {ERASED}"),
        ("Wei Li", "Li Wei met Li Na", f"{ERASED} met Li Na"),
        ("王伟", "王伟简历.pdf", f"{ERASED}简历.pdf"),
        ("山田太郎", "山田 太郎_履歴書.pdf, 山田花子", f"{ERASED}_履歴書.pdf, 山田花子"),
        ("Sean O'Brien", "Sean O’Brien, SeanOBrien.pdf", f"{ERASED}, {ERASED}.pdf"),
        ("Wei K. Li", "Wei K. Li or Wei Li, not Wei Kang", f"{ERASED} or {ERASED}, not Wei Kang"),
        ("Maren Okafor", "Maren O. Okafor", ERASED),
        ("Jean-Pierre Martin", "Jean-Pierre Dupont, Jean-Pierre", "Jean-Pierre Dupont, Jean-Pierre"),
        ("Jan van der Berg", "Jan van der Meer", "Jan van der Meer"),
        ("Ana García López", "Ana García Ruiz, Ana_Garcia_Resume", f"Ana García Ruiz, {ERASED}_Resume"),
        ("(.*", "Anyone at all", "Anyone at all"),
    ],
)
def test_a_name_is_found_however_it_is_written_and_no_other_is(name, text, left):
    assert Names.of([name]).whole.sub(ERASED, text) == left


def test_two_erasures_at_once_take_both_names_out_of_a_note(transactional_db, admin, opening):
    first, second, other = (apply(opening, name) for name in ("Ines Lind", "Tomas Nair", "Cai Ito"))
    note = other.notes.create(text="Ines Lind or Tomas Nair", written_by=admin)

    def erase_second():
        erasing.erase(admin, [second.person_id])
        connection.close()

    with ThreadPoolExecutor() as pool, transaction.atomic():
        erasing.erase(admin, [first.person_id])
        later = pool.submit(erase_second)
        with connection.cursor() as cursor:
            wait_until(lambda: cursor.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)
    later.result()
    note.refresh_from_db()
    assert note.text == f"{ERASED} or {ERASED}"


def test_someone_in_another_teams_opening_is_left_to_an_admin(
    client, recruiter, outsider, admin, ines, submit
):
    theirs = Opening.objects.get(created_by=outsider)
    send(theirs, {"cv.pdf": HERS})
    client.force_login(recruiter)
    for response in (submit(ines), client.get(reverse("bundle", args=[ines.pk]))):
        assert response.status_code == 403
        assert "Ask an admin" in response.text
        assert theirs.name not in response.text
    with pytest.raises(erasing.ErasureError, match="Ask an admin"):
        erasing.erase(recruiter, [ines.person_id])

    theirs.memberships.create(user=recruiter, role=Role.RECRUITER)
    submit(ines)
    assert not Person.objects.exists()


def test_nothing_is_erased_without_the_tick_under_a_hold_or_beyond_what_was_shown(
    client, admin, opening, ines, submit
):
    client.force_login(admin)
    page = client.get(reverse("personal-data", args=[ines.pk]))
    assert "Tick the box" in submit(ines, sure="").text

    retention.change(admin, opening, days=None, legal_hold=True)
    assert "“Depot manager” is under a legal hold" in submit(ines, page).text
    with pytest.raises(CommandError, match="legal hold"):
        call_command("erase", NAME, "--yes")
    retention.change(admin, opening, days=None, legal_hold=False)

    merging.merge(
        admin, ines.person_id, apply(opening, "Tomas Lind").person_id, {"name": str(ines.person_id)}
    )
    assert "more files than when the page was opened" in submit(ines, page).text
    assert Resume.objects.count() == len(stored()) == 2


def test_a_reading_that_ends_after_the_erasure_saves_nothing(opening):
    person = send(opening, {"cv.pdf": HERS}).uploads.get().application.person_id
    job = jobs.claim(Queue.READ)
    assert job.resume  # the worker has the row, and the file is still there
    erasing.erase(None, [person])
    with pytest.raises(jobs.LeaseLost):
        extracting.attempt(job)
    sweep_until_idle()
    assert tables_with(SURNAME) | stored() == set()


def test_files_that_the_storage_fails_to_delete_go_later(
    transactional_db, client, admin, ines, submit, monkeypatch
):
    delete, deleted = default_storage.delete, []

    def fail_halfway(name):
        if deleted:
            raise OSError(errno.EIO, "the S3 server cannot be reached")
        deleted.append(delete(name))

    client.force_login(admin)
    with monkeypatch.context() as patch:
        patch.setattr(default_storage, "delete", fail_halfway)
        assert "Verbatim keeps trying" in client.get(submit(ines).url).text
        sweep_until_idle()
    assert stored()
    assert "1 still to delete. the S3 server cannot be reached" in client.get("/admin/privacy/erasure/").text
    sweep_until_idle()
    assert not stored()
    assert not Leftover.objects.exists()


def test_a_file_that_is_sent_again_before_its_folder_goes_is_kept(opening, ines):
    erasing.erase(None, [ines.person_id])
    again = send(opening, {"cv.pdf": HERS}).uploads.get()
    sweep_until_idle()
    assert again.resume.original() == HERS
    assert not Leftover.objects.exists()


def in_thread(work):
    def run():
        work()
        connection.close()

    thread = threading.Thread(target=run)
    thread.start()
    return thread


def someone_waits_for_a_lock():
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()


def test_a_file_that_arrives_while_its_folder_is_being_deleted_is_kept(
    transactional_db, opening, monkeypatch
):
    person = send(opening, {"cv.pdf": HERS}).uploads.get().application.person_id
    listdir, senders = default_storage.listdir, []

    def list_as_it_arrives(folder):
        senders.append(in_thread(lambda: send(opening, {"again.pdf": HERS})))
        wait_until(lambda: someone_waits_for_a_lock() or not senders[0].is_alive())
        return listdir(folder)

    monkeypatch.setattr(default_storage, "listdir", list_as_it_arrives)
    erasing.erase(None, [person])
    senders[0].join()
    assert Resume.objects.get().original() == HERS
    assert not leftovers.due().exists()


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1", "older transaction"),
        ("LOCK recruiter_person IN ACCESS SHARE MODE", "is using it"),
    ],
)
def test_a_scrub_gives_way_and_stays_due(transactional_db, opening, monkeypatch, statement, cause):
    monkeypatch.setattr(scrubbing, "PATIENCE", 0.1)
    person = send(opening, {"cv.pdf": HERS}).uploads.get().application.person_id
    begun, done = threading.Event(), threading.Event()

    def hold():
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(statement)
            begun.set()
            done.wait()

    holder = in_thread(hold)
    begun.wait()
    try:
        erasing.erase(None, [person])
        with pytest.raises(CommandError, match=cause):
            call_command("scrub")
    finally:
        done.set()
        holder.join()
    assert cause in scrubbing.waiting().get().scrub_problem


def test_without_a_superuser_the_scrub_rewrites_the_tables_and_says_what_is_left(transactional_db):
    where, errors = "SELECT pg_relation_filenode('recruiter_person')", io.StringIO()
    with connection.cursor() as cursor:
        before = cursor.execute(where).fetchone()
        cursor.execute("CREATE ROLE ordinary IN ROLE verbatim; SET SESSION AUTHORIZATION ordinary")
        try:
            call_command("scrub", stdout=io.StringIO(), stderr=errors)
        finally:
            cursor.execute("RESET SESSION AUTHORIZATION; DROP ROLE ordinary")
        assert cursor.execute(where).fetchone() != before
    assert "write-ahead log were left" in errors.getvalue()


@pytest.mark.parametrize(
    ("private", "small", "hours_to_night", "starts"),
    [(True, True, 12, True), (True, False, 12, False), (True, False, 0, True), (False, True, 0, False)],
)
def test_only_a_private_database_scrubs_by_itself_and_a_large_one_at_night(
    db, settings, monkeypatch, private, small, hours_to_night, starts
):
    now, started = scrubbing.timezone.now(), []
    Erasure.objects.create(scrub_due_at=now)
    settings.PRIVATE_DATABASE, settings.SCRUB_HOUR = private, (now.hour + hours_to_night) % 24
    monkeypatch.setattr(scrubbing.timezone, "now", lambda: now)
    monkeypatch.setattr(scrubbing, "SMALL", scrubbing.SMALL if small else 0)
    monkeypatch.setattr(scrubbing, "scrub", lambda: started.append(True))
    for _ in range(2):
        scrubbing.start_if_due()
        wait_until(lambda: not scrubbing.is_running())
    assert len(started) == starts


def test_the_command_erases_only_one_whom_it_is_sure_of_and_told_to(opening, ines):
    namesake, output = apply(opening, NAME), io.StringIO()
    for arguments, cause in [
        (["Nobody Known", "--yes"], "Nobody has"),
        (["9" * 30, "--yes"], "Nobody has"),
        ([NAME, "--yes"], f"(?s)Give an id.*{namesake.person_id}: {NAME}, applied to Depot manager"),
        (["IQ@example.org", "--yes"], "may be the same person"),
        (["iq@example.org", "--alone"], "add --yes"),
    ]:
        with pytest.raises(CommandError, match=cause):
            call_command("erase", *arguments, stdout=output)
    assert Person.objects.count() == 2
    call_command("erase", str(ines.person_id), "--alone", "--yes", stdout=output)
    assert Person.objects.get() == namesake.person
