from dataclasses import replace
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db.models import F
from django.db.models.functions import Now
from django.urls import reverse

from recruiter import queues
from recruiter.accounts import mail
from recruiter.applicants import digests
from recruiter.models import Batch, EmailDigest
from recruiter.queues import DIGESTS, attempt_next
from tests.support.built_facts import person
from tests.support.mail_server import links
from tests.support.sharing import answer, client_of, post, share, shared_page


@pytest.fixture
def two(opening, recruiter, manager, mail_server, monkeypatch):
    """Two applicants from before anyone had a digest."""
    applications = [person(opening, name) for name in ("Ines Lind", "Tomas Berg")]
    for user in (recruiter, manager):
        User.objects.filter(pk=user.pk).update(email=f"{user.username}@example.org")
    digests.enrol()
    monkeypatch.setattr(digests, "SETTLES_IN", timedelta())
    return applications


def after(**time):
    """Lets that time pass for the queue, and does its work."""
    EmailDigest.objects.update(due_at=F("due_at") - timedelta(**time))
    while attempt_next(DIGESTS):
        pass


def recipients(server):
    return [each["To"] for each in server.take()]


def test_each_side_hears_once_in_links_and_numbers(two, recruiter, manager, opening, mail_server):
    shared = reverse("shared", args=[opening.pk])
    share(recruiter, two, message="Lind ran the stocktaking")
    after(minutes=0)
    (first,) = mail_server.take()
    assert (first["To"], links(first)) == ("milo@example.org", [f"{shared}?team=waiting", "/email/"])
    assert "2 applicants were shared with you" in first.get_content()
    assert "Ines Lind" in client_of(manager).get(links(first)[0]).text

    answer(manager, two[0], "interview", "Ines knows stocktaking")
    person(opening, "Cai Ito")
    Batch.objects.filter(uploads__application=person(opening, "Dara Quinn")).update(sent_by=recruiter)
    after(minutes=5)
    (second,) = mail_server.take()
    assert second["To"] == "rosa@example.org"
    assert links(second) == [f"{shared}?team=unread", f"{opening.get_absolute_url()}?seen=no", "/email/"]
    assert "1 new reply:" in second.get_content()
    assert "1 new applicant:" in second.get_content()
    for email in (first, second):
        whole = f"{email.items()} {email.get_content()}".lower()
        assert [
            word for word in ("ines", "lind", "berg", "cai", "stocktaking", "interview") if word in whole
        ] == []
    after(days=2)
    assert mail_server.take() == []


def test_nobody_hears_of_what_they_have_read_or_may_not_see(
    two, recruiter, manager, admin, opening, mail_server
):
    User.objects.filter(pk=admin.pk).update(email="ada@example.org")
    digests.enrol()
    share(recruiter, two)
    post(recruiter, "unshare", application=two[1].pk)
    answer(manager, two[0], "pass")
    post(recruiter, "notes", two[0].pk, text="For recruiters only")
    shared_page(recruiter, opening)
    after(minutes=5)
    assert mail_server.take() == []

    share(recruiter, two)
    User.objects.filter(pk=manager.pk).update(is_active=False)
    after(minutes=5)
    assert mail_server.take() == []


def test_it_comes_no_more_often_than_was_chosen(two, recruiter, manager, mail_server):
    def choose(frequency):
        assert "was saved" in client_of(manager).post("/email/", {"frequency": frequency}, follow=True).text

    def hears(message, **time):
        share(recruiter, two, message=message)
        after(**time)
        return bool(mail_server.take())

    assert hears("One", minutes=0)
    choose("daily")
    assert [hears("Two", minutes=50), hears("Three", minutes=10), hears("Four", hours=23)] == [
        False,
        True,
        False,
    ]
    choose("never")
    assert not hears("Five", days=2)
    choose("hourly")
    after(hours=1)
    assert mail_server.take() == []
    assert hears("Six", minutes=5)


def test_what_is_very_new_waits_for_the_next_look(two, recruiter, mail_server, monkeypatch):
    share(recruiter, two)
    with monkeypatch.context() as patched:
        patched.setattr(digests, "SETTLES_IN", timedelta(minutes=2))
        after(minutes=0)
    assert mail_server.take() == []
    after(minutes=5)
    assert recipients(mail_server) == ["milo@example.org"]


def test_an_outage_loses_nothing_and_shows_on_the_status_page(
    two, recruiter, admin, mail_server, caplog, monkeypatch
):
    # The list of queues was made before there was a mail server.
    queue = replace(queues.QUEUES[DIGESTS], work=[queues.Work("Email digests", queues._digests())])
    monkeypatch.setitem(queues.QUEUES, DIGESTS, queue)

    def status():
        return client_of(admin).get(reverse("admin:recruiter_heartbeat_changelist")).text

    share(recruiter, two)
    mail_server.is_busy = True
    after(minutes=0)
    assert "The mail server refused the email." in status()
    mail_server.is_busy, mail_server.unknown = False, {"milo@example.org"}
    after(minutes=5)
    mail_server.unknown.clear()
    after(minutes=5)
    assert mail_server.take() == []
    after(hours=1)
    assert recipients(mail_server) == ["milo@example.org"]
    assert "The mail server refused" not in status()
    assert "milo@" not in caplog.text


def test_a_second_worker_leaves_one_that_is_being_sent(two, recruiter, mail_server, monkeypatch):
    def send_slowly(*arguments, send=mail.send, **options):
        after(seconds=10)
        send(*arguments, **options)

    share(recruiter, two)
    monkeypatch.setattr(mail, "send", send_slowly)
    after(minutes=0)
    assert recipients(mail_server) == ["milo@example.org"]


def test_one_that_a_crash_repeats_is_the_same_message(two, recruiter, mail_server, monkeypatch):
    def send_and_die(*arguments, send=mail.send, **options):
        send(*arguments, **options)
        raise SystemExit

    share(recruiter, two)
    with monkeypatch.context() as patched:
        patched.setattr(mail, "send", send_and_die)
        with pytest.raises(SystemExit):
            after(minutes=0)
    EmailDigest.objects.update(due_at=Now())
    after(minutes=0)
    share(recruiter, two, message="Again")
    after(hours=1)
    first, repeated, later = (each["Message-ID"] for each in mail_server.take())
    assert first == repeated != later


def test_without_a_mail_server_there_is_none(manager):
    User.objects.update(email="milo@example.org")
    digests.enrol()
    assert not EmailDigest.objects.exists()
    assert "no mail server" in client_of(manager).get("/email/").text
