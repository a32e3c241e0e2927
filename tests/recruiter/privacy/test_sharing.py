"""Cover messages, answers and invitations in erasure, access requests and retention."""

import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse

from recruiter.models import Invitation
from recruiter.privacy import erasing, retention
from tests.support.built_facts import person
from tests.support.sharing import answer, client_of, invite, share
from tests.support.steps import merge
from tests.support.traces import let_days_pass, sweep_until_idle, tables_with

TABLES = {f"recruiter_{name}" for name in ("share", "formershare", "pendingshare", "note")}


def tomas_in_every_table(recruiter, manager, opening, words):
    files = [person(opening, "Tomas Berg", file_name=name) for name in ("old.txt", "new.txt")]
    for application in files:
        share(recruiter, [application], message=f"{words}, says {application.uploads.get().name}")
    merge(recruiter, *(each.person_id for each in files))
    invite(recruiter, opening, files[:1], message=f"{words}, you will find", email="nora@example.org")
    answer(manager, files[0], "discuss", f"{words}, I agree")
    return files[0]


@pytest.mark.parametrize("how", ["erased", "expired"])
def test_they_go_with_the_applicant(recruiter, manager, admin, opening, how):
    tomas = tomas_in_every_table(recruiter, manager, opening, "Keeps ferrets")
    assert tables_with("ferrets") == TABLES
    if how == "erased":
        erasing.erase(recruiter, [tomas.person_id])
    else:
        retention.change(admin, opening, days=30, legal_hold=False)
        let_days_pass(opening, 31)
        sweep_until_idle()
    assert tables_with("ferrets") == set()


def test_an_erased_name_is_taken_out_of_those_about_others(recruiter, manager, opening):
    ines = person(opening, "Ines Quillfeather", email="ines.quillfeather@example.org")
    tomas = tomas_in_every_table(recruiter, manager, opening, "Calmer than Ines Quillfeather")
    erasing.erase(recruiter, [ines.person_id])
    assert (tables_with("quillfeather"), tables_with("calmer than [erased]")) == (set(), TABLES)
    assert tomas.notes.get().answer == "discuss"


def test_an_access_request_has_them_all(recruiter, manager, opening):
    tomas = tomas_in_every_table(recruiter, manager, opening, "Keeps ferrets")
    archive = zipfile.ZipFile(
        io.BytesIO(client_of(recruiter).get(reverse("bundle", args=[tomas.pk])).getvalue())
    )
    (application,) = json.loads(archive.read("data.json"))["applications"]
    assert [(each["with"], each["message"]) for each in application["shares"]] == [
        ("milo", "Keeps ferrets, says old.txt"),
        ("milo", "Keeps ferrets, says new.txt"),
        ("someone who is invited", "Keeps ferrets, you will find"),
    ]
    assert [(each["answer"], each["text"]) for each in application["notes"]] == [
        ("discuss", "Keeps ferrets, I agree")
    ]
    page = archive.read("index.html").decode()
    assert (page.count("Keeps ferrets"), "“discuss”" in page) == (4, True)


def test_an_invitation_and_its_address_go_a_month_after_it_expires(recruiter, opening):
    invite(
        recruiter, opening, [person(opening, "Tomas Berg")], message="Keeps ferrets", email="nora@example.org"
    )
    for days, left in ((36, {"recruiter_invitation", "recruiter_pendingshare"}), (2, set())):
        Invitation.objects.update(expires_at=F("expires_at") - timedelta(days=days))
        sweep_until_idle()
        assert tables_with("nora@") | tables_with("ferrets") == left
