"""Mail that waits: an admin's work on it, and erasure, access requests, retention and backups."""

import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse

from recruiter.intake.mailbox import delivery
from recruiter.intake.mailbox.messages import Fetched
from recruiter.models import Event, Mail, MailRoute, Opening, Upload, log
from recruiter.privacy import erasing, sweeping
from recruiter.privacy.models import Erasure, Retention
from recruiter.service import backups, dumps
from tests.support.applicants import page, texts
from tests.support.built_facts import person, resume_of
from tests.support.dovecot import PASSWORD, application_email, poll
from tests.support.traces import tables_with

MAILBOX, LEDGER = "/admin/recruiter/mail/", "/admin/recruiter/mail/ledger/"


@pytest.fixture(autouse=True)
def no_scrub_in_the_background(server, settings):
    settings.PRIVATE_DATABASE = False


def take(sender, files, tag="", text="Please see my resume."):
    """As a round of the worker would, without the trip to the server."""
    delivery.take(Fetched(bytes(application_email(tag, files, sender=sender, text=text))), "INBOX")
    return Mail.objects.latest("pk")


def said(client, address, **form):
    """The messages that a form leads to."""
    return " ".join(map(str, client.post(address, form, follow=True).context["messages"]))


def states():
    return list(Mail.objects.order_by("pk").values_list("state", flat=True))


def closed(tag, **retention):
    opening = Opening.objects.create(name=tag, status=Opening.Status.CLOSED)
    MailRoute.objects.create(opening=opening, tag=tag)
    Retention.objects.create(opening=opening, **retention)
    return tag


def test_an_admin_finds_downloads_assigns_and_erases_it(client, admin, recruiter, opening, server):
    server.deliver(
        application_email("", {"cv.txt": b"Ran a depot"}, sender="ana@example.org", text="<b>Any job</b>"),
        application_email("", {"offer.txt": b"Cheap toner"}, sender="toner@example.com"),
    )
    poll()
    ana, toner = Mail.objects.order_by("pk")
    client.force_login(recruiter)
    assert {client.get(each).status_code for each in (MAILBOX, LEDGER, f"{MAILBOX}{ana.pk}.eml")} == {302}

    client.force_login(admin)
    assert "2 emails wait for an opening" in client.get("/admin/").text
    (shown,) = texts(page(client, MAILBOX, q="CV.txt"), ".mails pre")
    assert shown.endswith("<b>Any job</b>")
    assert client.get(f"{MAILBOX}{ana.pk}.eml").getvalue() == bytes(ana.content)
    assert Event.objects.filter(action=log.Action.DOWNLOADED_MAIL).exists()

    assign = {"action": "assign", "mail": ana.pk, "opening": opening.pk}
    assert said(client, MAILBOX, **assign | {"opening": ""}) == "Choose an opening first."
    assert said(client, MAILBOX, **assign) == "1 email was assigned to Depot manager."
    assert said(client, MAILBOX, **assign) == "1 email was assigned or erased already."
    assert Upload.objects.get().name == "Email from ana@example.org/cv.txt"
    assert client.get(f"{MAILBOX}{ana.pk}.eml").status_code == 404

    assert said(client, MAILBOX, action="erase", mail=toner.pk).startswith("Nothing was erased.")
    assert said(client, MAILBOX, action="erase", mail=toner.pk, sure="on").startswith("1 email was erased")
    server.lose_uids()
    assert poll() == ""
    assert tables_with("toner") | tables_with(b"toner".hex()) == set()
    assert Erasure.objects.get().scrub_due_at
    assert texts(page(client, LEDGER), "tbody td:last-child") == [
        "Erased",
        "Delivered to Depot manager 1 sent: 0 read, 0 duplicate, 0 refused, 1 waiting",
    ]


def test_a_recruiter_sets_the_address_and_only_an_admin_the_folder(client, admin, recruiter, opening):
    address, route = reverse("mail-route", args=[opening.pk]), MailRoute.objects.filter(opening=opening)
    MailRoute.objects.create(opening=Opening.objects.create(name="Porter"), tag="porter", folder="INBOX")
    client.force_login(admin)
    assert said(client, address, tag="depot", folder="inbox") == "Not saved. Another opening has this folder."
    assert said(client, address, tag="depot", folder="Jobs.Depot") == "The email settings were saved."
    client.force_login(recruiter)
    assert said(client, address, tag="Porter") == "Not saved. Another opening has this address."
    assert said(client, address, tag="a b").startswith("Not saved. After the plus")
    said(client, address, tag="Night-Depot", folder="Private")
    assert route.values_list("tag", "folder").get() == ("night-depot", "Jobs.Depot")
    assert "jobs+night-depot@example.com" in client.get(reverse("opening-settings", args=[opening.pk])).text
    take("ana@example.org", {"cv.txt": b"Ran a depot"}, "night-depot")
    assert "The mailbox" in client.get(reverse("batches", args=[opening.pk])).text


def test_a_persons_own_mail_is_exported_and_erased_with_them_and_other_peoples_is_not(
    client, admin, recruiter, opening
):
    ines = person(opening, "Ines Quillfeather", "ines@example.org")
    her_file = resume_of(ines).original()
    own = take("Ines <INES@example.org>", {}, text="Sent from my barge")
    forwarded = take("friend@example.org", {"cv.txt": her_file})
    agency = take("desk@agency.example", {"1.txt": her_file, "2.txt": b"Tomas Lind"}, text="And Tomas")
    take("ben@example.org", {}, text="Ines Quillfeather is my referee")
    with pytest.raises(erasing.ErasureError, match="waits in the mailbox"):
        erasing.erase(recruiter, [ines.person_id])

    client.force_login(admin)
    archive = zipfile.ZipFile(io.BytesIO(client.get(reverse("bundle", args=[ines.pk])).getvalue()))
    listed = json.loads(archive.read("data.json"))["waiting_mail"]
    assert [each["original"] for each in listed] == [f"mail/{own.pk}.eml", f"mail/{forwarded.pk}.eml", None]
    assert listed[2]["text"].startswith(f"Email {agency.pk} is left out")
    assert archive.read(f"mail/{own.pk}.eml") == bytes(own.content)
    assert b"my barge" in archive.read("index.html")
    assert not any(b"Tomas" in archive.read(name) for name in archive.namelist())

    asked = client.get(reverse("personal-data", args=[ines.pk])).text
    assert asked.count("which waits in the mailbox") == 4
    assert erasing.erase(admin, [ines.person_id]) == 2
    assert states() == ["erased", "erased", "waiting", "waiting"]
    assert tables_with("barge") | tables_with(b"barge".hex()) == set()


def test_an_address_on_several_resumes_makes_no_email_one_persons(admin, opening):
    ines, _ = (person(opening, name, "desk@agency.example") for name in ("Ines Lind", "Ben Cole"))
    take("desk@agency.example", {"cv.txt": b"Tomas Berg"})
    assert (erasing.erase(admin, [ines.person_id]), states()) == (1, ["waiting"])


def test_it_expires_by_the_shorter_period_unless_it_is_held(client, admin, opening, settings):
    tags = ["", closed("brief", days=10), closed("long", days=100), closed("held", days=10, legal_hold=True)]
    *_, held = (take(f"{tag}ana@example.org", {}, tag) for tag in tags)

    def after(days):
        Mail.objects.update(taken_at=F("taken_at") - timedelta(days=days))
        sweeping.sweep()
        return states()

    assert after(9) == ["waiting"] * 4
    assert after(22) == ["waiting", "expired", "waiting", "waiting"]
    settings.MAILBOX_DAYS = 30
    assert after(0) == ["expired", "expired", "expired", "waiting"]
    assert tables_with("briefana") == set()

    client.force_login(admin)
    assert "because of a legal hold" in said(client, MAILBOX, action="erase", mail=held.pk, sure="on")
    ana = person(opening, "Ana Silva", held.sender)
    with pytest.raises(erasing.ErasureError, match="legal hold"):
        erasing.erase(admin, [ana.person_id])
    Retention.objects.update(legal_hold=False)
    log.record(log.Action.RESTORED, resumes=0)
    assert after(0)[-1] == "waiting"


def test_a_backup_has_what_waits_and_what_was_taken_and_no_password(transactional_db, admin, tmp_path):
    waiting, delivered = take("ana@example.org", {}), take("ben@example.org", {}, "depot")
    poll()
    backups.back_up(tmp_path / "backup.zip")
    dump = zipfile.ZipFile(tmp_path / "backup.zip").extract(backups.DUMP, tmp_path)
    dumps.write_script(tmp_path / dump, tmp_path / "script")
    script = (tmp_path / "script").read_text()
    for kept in (bytes(waiting.content).hex(), waiting.fingerprint, delivered.fingerprint, "\tdepot\t"):
        assert kept in script
    assert PASSWORD.partition("/")[0] not in script
