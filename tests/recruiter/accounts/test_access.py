import pytest
from django.contrib.auth.models import User

from recruiter.accounts import first_admin
from recruiter.models import Role

NEW_ADMIN = {"username": "ada", "password1": "a long phrase", "password2": "a long phrase"}


@pytest.fixture
def admin_pages(disputed):
    resume = disputed.resume
    upload = resume.uploads.get()
    pages = ["", "batch/add/", "opening/add/", f"fact/{disputed.pk}/", f"fact/missed/{resume.pk}/"]
    pages += [f"{name}/" for name in ("batch", "decision", "extraction", "opening", "resume")]
    pages += [f"batch/{upload.batch_id}/change/", f"extraction/{resume.extraction_id}/change/"]
    pages += [f"resume/{resume.pk}/change/", "resume/?q=Maren"]
    return [f"/admin/recruiter/{page}" for page in pages]


def test_the_admin_opens_for_admins_only(client, recruiter, admin, admin_pages):
    client.force_login(recruiter)
    for address in admin_pages:
        assert client.post(address).url.startswith("/admin/login/"), address
    client.force_login(admin)
    assert [address for address in admin_pages if client.get(address).status_code != 200] == []


def test_an_expired_session_sends_htmx_to_the_login_page(client, db):
    assert client.get("/", headers={"HX-Request": "true"})["HX-Redirect"] == "/login/?ended=view"


def test_the_link_creates_the_first_admin_once(client, db):
    link = f"/setup/{first_admin.token()}/"
    assert first_admin.token() not in client.get("/", follow=True).text
    assert client.post("/setup/guess/", NEW_ADMIN).status_code == 404
    assert "too short" in client.post(link, NEW_ADMIN | {"password1": "x", "password2": "x"}).text

    assert client.post(link, NEW_ADMIN).url == "/"
    assert client.get("/admin/auth/user/").status_code == 200
    assert client.post(link, NEW_ADMIN | {"username": "eve"}).status_code == 404
    assert User.objects.get().username == "ada"


def test_an_admin_creates_an_account_with_its_team(client, admin, opening):
    client.force_login(admin)
    team = {"TOTAL_FORMS": 1, "INITIAL_FORMS": 0, "0-opening": opening.pk, "0-role": Role.MANAGER}
    fields = NEW_ADMIN | {"username": "milo"} | {f"memberships-{key}": value for key, value in team.items()}
    assert client.post("/admin/auth/user/add/", fields).status_code == 302

    assert client.login(username="milo", password="a long phrase")
    assert opening.name in client.get("/").text
    assert client.get("/admin/").status_code == 302


def test_an_admin_deactivates_anyone_but_themselves_and_deletes_nobody(client, admin, other_admin):
    client.force_login(admin)
    no_teams = {"memberships-TOTAL_FORMS": 0, "memberships-INITIAL_FORMS": 0}
    for account in (admin, other_admin):
        address = f"/admin/auth/user/{account.pk}"
        assert (
            client.post(f"{address}/change/", {"username": account.username, **no_teams}).status_code == 302
        )
        assert client.post(f"{address}/delete/", {"post": "yes"}).status_code == 403
    assert list(User.objects.filter(is_active=True, is_staff=True)) == [admin]
