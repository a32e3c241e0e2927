from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.db.models import F
from django.test import Client
from django.urls import reverse

from recruiter.accounts import invitations, teams
from recruiter.applicants import merging, separating
from recruiter.models import Invitation, Role
from tests.support.applicants import listed, page, texts
from tests.support.built_facts import person
from tests.support.mail_server import links
from tests.support.sharing import client_of, invite, join, marks, post, shared_page
from tests.support.steps import merge
from tests.support.traces import tables_with


def roles(opening):
    return dict(opening.memberships.values_list("user__username", "role"))


def test_a_link_makes_one_plain_account_that_has_what_was_shared(admin, opening):
    ines, tomas, _ = (person(opening, name) for name in ("Ines Lind", "Tomas Berg", "Cai Ito"))
    sql, _ = (opening.columns.create(kind="skill", text=text) for text in ("SQL", "Excel"))
    ticks = {"columns-for": "new", "columns-new": sql.pk}
    link = invite(admin, opening, [ines], message="By Friday?", email="nora@example.org", **ticks)
    post(
        admin, "share-with-invitee", opening.pk, invitation=Invitation.objects.get().pk, application=tomas.pk
    )
    assert marks(admin, opening) == [["Shared by invitation"], ["Shared by invitation"], []]
    assert tables_with(link.split("/")[2]) == set()
    opened = Client().get(link).text  # as a mail scanner does
    assert "Create account" in opened
    assert "Ines" not in opened
    assert "too common" in join(link, password1="password", password2="password").text
    assert "already exists" in join(link, "ADA").text

    landed = join(link, is_staff="on", is_superuser="on", role="recruiter")

    nora = User.objects.get(username="nora")
    assert landed.request["PATH_INFO"] == reverse("shared", args=[opening.pk])
    # Anyone could have typed that address, and a password reset would trust it.
    assert (nora.is_staff, nora.is_superuser, nora.email) == (False, False, "")
    shown = shared_page(nora, opening)
    assert texts(shown, "a.name") == ["Ines Lind", "Tomas Berg"]
    assert (texts(shown, ".cover .written"), set(texts(shown, "dt"))) == (["By Friday?"], {"SQL"})
    assert "accepted already" in join(link, "second").text
    assert "used already" in client_of(User.objects.create(username="third")).post(link).text
    assert roles(opening) == {"nora": "manager"}


@pytest.mark.parametrize(
    ("how", "said"),
    [
        ("withdrawn", "withdrawn or replaced"),
        ("replaced", "withdrawn or replaced"),
        ("cut short", "not copied whole"),
        ("a week old", "has expired"),
        ("restored", "has expired"),
        ("inviter left", "no longer recruits"),
    ],
)
def test_a_link_that_has_ended_says_why_and_lets_nobody_in(recruiter, outsider, opening, how, said):
    link, pk = invite(recruiter, opening), Invitation.objects.get().pk
    match how:
        case "withdrawn":
            post(recruiter, "withdraw-invitation", opening.pk, invitation=pk)
        case "replaced":
            assert (
                Client().get(invite(recruiter, opening, [], "renew-invitation", invitation=pk)).status_code
                == 200
            )
        case "cut short":
            link = f"{link[:-5]}/"
        case "a week old":
            Invitation.objects.update(expires_at=F("expires_at") - timedelta(days=7))
        case "restored":
            assert invitations.expire_all() == 1
        case "inviter left":
            opening.memberships.all().delete()
    for response in (join(link), client_of(outsider).post(link)):
        assert (response.status_code, said in response.text) == (404, True)
    assert set(roles(opening)) <= {"rosa"}
    assert not User.objects.filter(username="nora").exists()


def test_of_two_who_use_a_link_at_once_one_joins(transactional_db, recruiter, opening):
    link, together = invite(recruiter, opening), Barrier(2)

    def use(username):
        together.wait()
        join(link, username)
        connection.close()

    with ThreadPoolExecutor() as pool:
        list(pool.map(use, ["nora", "noel"]))
    assert (User.objects.count(), opening.memberships.count()) == (2, 2)


def test_a_colleague_joins_with_their_account_and_no_recruiter_is_demoted(recruiter, outsider, opening):
    person(opening, "Ines Lind")
    link = invite(recruiter, opening, role="recruiter")
    assert "still works" in client_of(recruiter).post(link).text
    assert client_of(outsider).post(link).url == opening.get_absolute_url()
    assert listed(client_of(outsider), opening) == ["Ines Lind"]
    assert "still works" in client_of(outsider).post(invite(recruiter, opening)).text
    assert roles(opening) == {"rosa": "recruiter", "otto": "recruiter"}


def test_an_emailed_link_is_shown_to_nobody_else_and_proves_the_address(recruiter, opening, mail_server):
    form = {"role": "manager", "by": "email", "email": "nora@example.org"}
    sent = client_of(recruiter).post(reverse("invite", args=[opening.pk]), form)
    (email,) = mail_server.take()
    (link,) = links(email)
    assert (email["To"], email["Subject"]) == ("nora@example.org", "rosa invites you to Depot manager")
    assert "was sent to nora@example.org" in sent.text
    assert link not in sent.text
    join(link)
    assert User.objects.get(username="nora").email == "nora@example.org"

    post(recruiter, "invite", teams.create_opening(recruiter, "Driver").pk, **form)
    (again,) = links(mail_server.take()[0])
    assert "has an account" in join(again, "double").text
    assert not User.objects.filter(username="double").exists()


def test_if_the_email_fails_the_link_is_there_to_copy(recruiter, opening, mail_server):
    mail_server.is_busy = True
    said = post(recruiter, "invite", opening.pk, role="manager", by="email", email="noel@example.org")
    assert "The email was not sent. The mail server refused the email." in said
    link = invite(recruiter, opening, by="email", email="nora@example.org")
    mail_server.is_busy = False
    join(link)

    nora, (confirm,) = User.objects.get(username="nora"), links(mail_server.take()[0])
    assert "Use nora@example.org" in client_of(nora).get(confirm).text
    assert "for another account" in client_of(recruiter).post(confirm).text
    assert not User.objects.exclude(email="").exists()
    assert "was confirmed" in client_of(nora).post(confirm, follow=True).text
    assert User.objects.get(email="nora@example.org") == nora
    assert "has an address already" in client_of(nora).post(confirm).text


def test_what_cannot_be_invited_is_refused_with_its_cause(recruiter, manager, opening, monkeypatch):
    def said(**form):
        return post(recruiter, "invite", opening.pk, **{"role": "manager"} | form)

    ines = person(opening, "Ines Lind")
    User.objects.filter(pk=manager.pk).update(email="milo@example.org")
    assert "on this team already" in said(email="Milo@example.org")
    assert "not an email address" in said(email="nora at example.org")
    assert "Choose a role" in said(role="admin")
    assert "Shorten it to 2000" in said(application=ines.pk, message="x" * 2001)
    assert (
        client_of(manager).post(reverse("invite", args=[opening.pk]), {"role": "manager"}).status_code == 403
    )
    assert not Invitation.objects.exists()
    said(email="nora@example.org")
    assert "invited already" in said(email="NORA@example.org")
    monkeypatch.setattr(invitations, "MOST_A_DAY", 1)
    assert "Try again tomorrow" in said()
    assert Invitation.objects.count() == 1


@pytest.mark.parametrize("undone", [False, True])
def test_a_merge_hands_an_invitee_no_file_that_nobody_chose(recruiter, opening, undone):
    ines, other = person(opening, "Ines Lind"), person(opening, "Tomas Berg")
    link, files = invite(recruiter, opening, [ines]), merging.files_of(other)
    merge(recruiter, ines.person_id, other.person_id)
    assert marks(recruiter, opening) == [["Merged: share again"]]
    menu = page(client_of(recruiter), reverse("sharing"), application=ines.pk)
    assert "Not shared" in texts(menu, ".recipient")[0]
    if undone:
        separating.separate(recruiter, files)
    join(link)
    nora = opening.memberships.get(role=Role.MANAGER).user
    assert listed(client_of(nora), opening) == (["Ines Lind"] if undone else [])
