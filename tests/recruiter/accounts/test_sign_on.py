"""Single sign-on, against a real provider."""

import socket
from dataclasses import replace

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.test import Client
from lxml import html

from recruiter.accounts import invitations, openid, reset_links
from recruiter.models import Event, Identity, Role
from recruiter.views import sign_on as views
from tests.recruiter.views.test_accessibility import DESK, PHONE, problems
from tests.support.applicants import page, texts
from tests.support.sign_on import LOGIN, SignOnServer
from tests.support.traces import tables_with

PASSWORD = "a long phrase"
ROSA = {"sub": "r-1", "email": "Rosa@kestrel.example", "email_verified": True}
NOOR = {"sub": "n-1", "email": "noor@kestrel.example", "email_verified": True, "given_name": "Noor"}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with SignOnServer(tmp_path_factory.mktemp("sign-on") / "provider") as server:
        yield server


@pytest.fixture
def server(running, settings, admin, recruiter):
    settings.SINGLE_SIGN_ON = running.provider
    for user in (admin, recruiter):
        user.email = f"{user.username}@kestrel.example"
        user.set_password(PASSWORD)
        user.save()
    return running


@pytest.fixture
def configure(server, settings):
    return lambda **changes: setattr(settings, "SINGLE_SIGN_ON", replace(server.provider, **changes))


def way_back(server, client, claims, then=""):
    server.says(**claims)
    return server.log_in(client.get("/sign-on/", {"next": then})["Location"])


def sign_on(server, claims, client=None, then=""):
    """The page on which it ends."""
    client = client or Client()
    return client.get(way_back(server, client, claims, then), follow=True)


def connect(asked, username, password=PASSWORD):
    form = dict(html.fromstring(asked.text).cssselect("main form")[0].fields)
    return asked.client.post(where(asked), form | {"username": username, "password": password}, follow=True)


def who(response):
    return get_user(response.client).get_username()


def where(response):
    return response.request["PATH_INFO"]


def said(response):
    return " ".join(texts(html.fromstring(response.text), ".banner, .problem"))


def test_it_is_off_until_a_provider_is_named(client, admin):
    assert not page(client, "/login/").cssselect(".sign-on")
    for address in ("/sign-on/", "/sign-on/callback/", "/sign-on/connect/"):
        assert client.get(address).status_code == 404


def test_a_verified_email_finds_the_account_and_the_subject_keeps_it(server, recruiter, opening):
    ended = sign_on(server, ROSA, then=opening.get_absolute_url())
    assert (who(ended), where(ended)) == ("rosa", opening.get_absolute_url())
    assert Event.objects.get(action="login.connected").user == recruiter
    assert Event.objects.filter(user=recruiter, details={"by": "single-sign-on"}).exists()
    assert who(sign_on(server, ROSA | {"email": "ada@kestrel.example"})) == "rosa"

    successor = sign_on(server, ROSA | {"sub": "r-2"})
    assert (who(successor), "connected to someone else" in said(successor)) == ("", True)

    User.objects.filter(pk=recruiter.pk).update(is_active=False)
    left = sign_on(server, ROSA)
    assert ("_auth_user_id" in left.client.session, "deactivated" in said(left)) == (False, True)


def test_an_unverified_email_takes_no_account_without_its_password(server, configure):
    configure(signup_domains=("*",))
    unmarked = {"sub": "r-1", "email": ROSA["email"]}
    for claims in (
        unmarked,
        unmarked | {"email_verified": "false"},
        {"sub": "r-1", "userinfo": unmarked | {"email_verified": False}},
    ):
        asked = sign_on(server, claims)
        assert (who(asked), where(asked)) == ("", "/sign-on/connect/")
        assert "has not verified" in asked.text
    assert who(connect(asked, "rosa", "a guess")) == ""
    assert (Identity.objects.count(), User.objects.count()) == (0, 2)

    assert who(connect(asked, "rosa")) == "rosa"
    assert who(sign_on(server, unmarked)) == "rosa"
    # A mark counts only for the address that came with it.
    other = {"sub": "x-1", "email": "ada@kestrel.example", "userinfo": NOOR | {"sub": "x-1"}}
    assert who(sign_on(server, other)) == "noor@kestrel.example"


def test_it_makes_no_admin_and_an_admin_connects_by_password(server, configure):
    configure(signup_domains=("kestrel.example",))
    boasts = {"is_staff": True, "is_superuser": True, "groups": ["admin"], "roles": ["admin"]}
    made = sign_on(server, NOOR | boasts)
    user = get_user(made.client)
    assert (user.first_name, user.email, user.has_usable_password()) == ("Noor", NOOR["email"], False)
    assert (user.is_staff, user.is_superuser, user.memberships.count()) == (False, False, 0)
    assert made.client.get("/admin/").status_code == 302

    ada = ROSA | {"sub": "a-1", "email": "ada@kestrel.example"}
    asked = sign_on(server, ada, then="/admin/")
    assert who(asked) == ""
    assert where(connect(asked, "ada")) == "/admin/"
    assert who(sign_on(server, ada)) == "ada"
    assert Client().post("/login/", {"username": "ada", "password": PASSWORD})["Location"] == "/"


def test_it_does_not_make_the_first_account(running, settings, db):
    settings.SINGLE_SIGN_ON = replace(running.provider, signup_domains=("*",))
    assert "no admin yet" in said(sign_on(running, NOOR))
    assert not User.objects.exists()


def test_a_stranger_gets_an_account_only_where_the_operator_says_so(server, configure):
    assert "ask an admin for one" in sign_on(server, NOOR).text
    configure(signup_domains=("kestrel.example",))
    for change in ({"email_verified": False}, {"email": "noor@notkestrel.example"}):
        assert where(sign_on(server, NOOR | change)) == "/sign-on/connect/"
    assert User.objects.count() == 2

    configure(signup_domains=("*",))
    user = get_user(sign_on(server, NOOR | {"email_verified": False, "preferred_username": "ROSA"}).client)
    assert (user.username, user.email) == ("ROSA-2", "")


def test_an_invitation_makes_one_account(server, recruiter, opening):
    link = invitations.path(invitations.invite(recruiter, opening, Role.MANAGER)[1])
    assert page(Client(), link).cssselect(".sign-on a")[0].get("href") == f"/sign-on/?next={link}"
    joined = sign_on(server, NOOR, then=link)
    assert where(joined) == f"/openings/{opening.pk}/shared/"
    assert opening.memberships.get(user__email=NOOR["email"]).role == Role.MANAGER

    second = sign_on(server, {"sub": "x-1"}, then=link)
    assert (who(second), "used already" in said(second), User.objects.count()) == ("", True, 3)


def test_someone_who_is_logged_in_connects_with_their_password(server, configure, client, recruiter):
    configure(signup_domains=("*",))
    client.force_login(recruiter)
    assert texts(page(client, "/password/"), ".sign-on a") == ["Connect Kestrel ID"]
    earlier = sign_on(server, {"sub": "x-1"}, client)
    asked = sign_on(server, NOOR, client)
    assert "Nothing was connected" in said(connect(earlier, "rosa"))
    assert not Identity.objects.exists()

    assert "From now on" in said(connect(asked, "rosa"))
    assert (who(sign_on(server, NOOR)), User.objects.count()) == ("rosa", 2)
    assert not page(client, "/password/").cssselect(".sign-on a")


def test_connecting_is_throttled_and_ends(server, monkeypatch):
    asked = sign_on(server, NOOR)
    assert [connect(asked, "rosa", "a guess").status_code for _ in range(6)][-1] == 429
    monkeypatch.setattr(views, "CONNECT_WITHIN", -1)
    assert "This login is over" in said(sign_on(server, NOOR))


def test_an_admin_disconnects_an_account_or_gives_it_a_password(server, configure, client, admin, mailoutbox):
    configure(signup_domains=("*",))
    theirs = sign_on(server, NOOR).client
    noor = get_user(theirs)
    assert texts(page(theirs, "/password/"), "h1") == ["You have no password"]
    reset_links.send(noor.email)
    assert mailoutbox == []

    client.force_login(admin)
    address = f"/admin/auth/user/{noor.pk}/"
    form = {"username": noor.username, "email": noor.email, "is_active": "on", "disconnect": "on"}
    client.post(f"{address}change/", form | {"memberships-TOTAL_FORMS": 0, "memberships-INITIAL_FORMS": 0})
    assert who(sign_on(server, NOOR | {"sub": "n-2"})) == noor.username
    assert noor.identities.get().subject == "n-2"
    client.post(f"{address}password/", {"password1": PASSWORD, "password2": PASSWORD})
    assert Client().login(username=noor.username, password=PASSWORD)


def test_a_way_back_works_once_in_its_own_browser_and_stays_on_the_site(server, client):
    address = way_back(server, client, ROSA, then="https://elsewhere.example/")
    foreign = Client().get(address, follow=True)
    assert (who(foreign), "another browser" in said(foreign)) == ("", True)
    assert client.get(address)["Location"] == "/"
    client.post("/logout/")
    assert who(client.get(address, follow=True)) == ""

    address = way_back(server, client, ROSA, then="/search/?q=Zoë Quillfeather")
    assert tables_with("quillfeather") == set()
    assert client.get(address)["Location"] == "/search/?q=Zo%C3%AB%20Quillfeather"


def test_what_goes_wrong_at_the_provider_is_named(server, configure, client):
    for wrong in ({"aud": "another client"}, {"nonce": "another login"}):
        refused = sign_on(server, ROSA | wrong)
        assert (who(refused), "did not pass the checks" in said(refused)) == ("", True)
    for error, shown in [("access_denied", "cancelled"), ("Ring 555 0100", "(no reason given)")]:
        assert shown in said(client.get("/sign-on/callback/", {"error": error}, follow=True))
    configure(client_secret="an old secret")
    assert "client id and secret" in said(sign_on(server, ROSA))
    configure(issuer=f"{server.url}/wrong")
    assert "error 404" in said(client.get("/sign-on/", follow=True))


def test_while_the_provider_is_down_a_password_works(server, configure, client, monkeypatch):
    monkeypatch.setattr(openid, "TIMEOUT", 0.1)
    with socket.socket() as down:
        down.bind(("127.0.0.1", 0))
        configure(issuer=f"http://127.0.0.1:{down.getsockname()[1]}")
        refused = client.get("/sign-on/", follow=True)
        down.listen()
        silent = client.get("/sign-on/", {"next": "/admin/"}, follow=True)
    for each in (refused, silent):
        assert (where(each), "cannot be reached" in said(each)) == ("/login/", True)
    assert where(connect(silent, "ada")) == "/admin/"


def test_in_a_browser(server, browser_for, live_server):
    # A page of its own, because the fixture's fails the test when it leaves the site.
    page = browser_for(None).context.browser.new_page(base_url=live_server.url, viewport=PHONE)
    server.says(sub="a-1", email="ada@kestrel.example")
    page.goto("/admin/recruiter/webhook/add/")
    found = problems(page)
    page.get_by_role("link", name="Log in with Kestrel ID").click()
    page.wait_for_url(f"{server.url}/**")
    for name, value in LOGIN.items():
        page.fill(f"[name={name}]", value)
    page.get_by_role("button", name="Go on").click()
    page.wait_for_url("**/sign-on/connect/")
    found += problems(page)
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Connect").click()

    # The admin's pages for webhooks are checked here too, which saves starting a second browser.
    page.set_viewport_size(DESK)
    page.get_by_label("Address").fill(f"{server.url}/hook")
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_text("Show the secret").click()
    found += problems(page)
    with page.expect_navigation():
        page.get_by_role("button", name="Send a test").click()
    found += problems(page)
    page.goto("/admin/recruiter/webhook/")
    assert found + problems(page) == []
