import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.db.models import F
from django.test import Client

from recruiter.models import Event
from tests.support.traces import tables_with

OLD, NEW = "an old phrase", "a brand new phrase"
NEW_TWICE = {"new_password1": NEW, "new_password2": NEW}


@pytest.fixture
def rosa(db):
    return User.objects.create_user("rosa", "rosa@example.org", OLD)


@pytest.fixture
def mail_server(settings):
    settings.SENDS_EMAIL, settings.PUBLIC_URL = True, "https://verbatim.example.com"


def log_in(client, password, address="/login/", username="rosa", **headers):
    return client.post(address, {"username": username, "password": password}, headers=headers)


def guess_five_times():
    """Each time as a new browser that claims a new address, on the two pages in turn."""
    addresses = ["/login/", "/admin/login/"] * 3
    return [
        log_in(Client(), "guess", addresses[n], x_forwarded_for=f"192.0.2.{n}").status_code for n in range(5)
    ]


def use(link):
    client = Client()
    page = client.get(link, follow=True)
    return client.post(page.request["PATH_INFO"], NEW_TWICE)


def test_five_failures_lock_both_pages_for_a_while_even_to_the_right_password(client, rosa, admin):
    assert guess_five_times() == [200, 200, 200, 200, 429]
    for address in ("/login/", "/admin/login/"):
        assert "Try again in 15 minutes" in log_in(client, OLD, address).text
    assert log_in(client, "guess", username="ada").status_code == 200
    locked = [each.details["locked"] for each in Event.objects.filter(user=rosa).order_by("pk")]
    assert locked == [False, False, False, False, True]

    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert log_in(client, OLD).status_code == 302


def test_strangers_cannot_lock_someone_out_of_their_own_browser(client, rosa):
    log_in(client, OLD)
    client.post("/admin/logout/")
    assert list(Event.objects.values_list("action", flat=True)) == ["login.out", "login.in"]
    guess_five_times()
    assert log_in(client, OLD).status_code == 302
    assert log_in(Client(), OLD).status_code == 429
    assert [log_in(client, "guess").status_code for _ in range(5)][-1] == 429


def test_a_browser_is_known_only_to_its_own_account(client, rosa):
    User.objects.create_user("otto", password=OLD)
    log_in(client, OLD, username="otto")
    guess_five_times()
    assert log_in(client, OLD).status_code == 429


def test_what_was_typed_in_a_failed_login_is_not_kept(client, db):
    fields = {"username": "quillfeather", "password": "quillfeather", "next": "/search/?q=quillfeather"}
    client.post("/login/?next=/search/?q=quillfeather", fields)
    assert AccessAttempt.objects.exists()
    assert tables_with("quillfeather") == set()


def test_anyone_changes_their_password_and_their_other_browsers_are_logged_out(client, rosa):
    elsewhere = Client()
    for each in (client, elsewhere):
        log_in(each, OLD)
    assert "entered incorrectly" in client.post("/password/", NEW_TWICE | {"old_password": "guess"}).text
    client.post("/password/", NEW_TWICE | {"old_password": OLD})
    assert [each.get("/").status_code for each in (client, elsewhere)] == [200, 302]
    assert log_in(elsewhere, NEW).status_code == 302
    assert Event.objects.filter(action="login.password", user=rosa).exists()


def test_an_admins_link_sets_a_password_once_and_lifts_the_lock(client, rosa, admin, mailoutbox):
    assert "Ask an admin" in client.post("/password/forgotten/", {"email": rosa.email}).text
    assert not mailoutbox
    guess_five_times()
    client.force_login(admin)
    link = client.post(f"/admin/auth/user/{rosa.pk}/reset-link/").context["link"]

    assert use(link[:-3] + "x/").status_code == 404
    assert use(link).url == "/login/"
    assert "This link does not work" in use(link).text
    assert log_in(Client(), NEW).status_code == 302


def test_the_emailed_link_is_sent_once_and_the_page_tells_nobody_who_has_an_account(
    client, rosa, mail_server, mailoutbox
):
    User.objects.create_user("left", "left@example.org", OLD, is_active=False)
    for address in ("ROSA@example.org", "rosa@example.org", "left@example.org", "nobody@example.org"):
        assert (
            "If an account has this address" in client.post("/password/forgotten/", {"email": address}).text
        )
    (email,) = mailoutbox
    assert email.to == [rosa.email]
    use(re.search(r"https://verbatim\.example\.com(/\S+)", email.body)[1])
    assert log_in(client, NEW).status_code == 302


def test_a_link_ends_after_its_time(client, rosa, admin, settings):
    client.force_login(admin)
    link = client.post(f"/admin/auth/user/{rosa.pk}/reset-link/").context["link"]
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert use(link).status_code == 404
