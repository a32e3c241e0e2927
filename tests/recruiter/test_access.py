import re

import pytest
from django.contrib.auth.models import User
from django.urls import get_resolver

from recruiter import first_admin, permissions
from recruiter.models import Opening

PUBLIC = {"login", "first-admin", "healthz"}
NO_OBJECT = {"home", "load-samples", "logout"}
NEW_ADMIN = {"username": "ada", "password1": "a long phrase", "password2": "a long phrase"}


@pytest.fixture
def routes(resume, opening):
    """Every route outside the admin, filled in with objects that exist."""
    upload = resume.uploads.get()
    ids = {
        "opening_id": opening.pk,
        "resume_id": resume.pk,
        "batch_id": upload.batch_id,
        "upload_id": upload.pk,
        "fact_id": resume.facts.first().pk,
        "page": 1,
    }
    named = [route for route in get_resolver().url_patterns if getattr(route, "name", "login") not in PUBLIC]
    return {
        route.name: "/" + re.sub(r"<int:(\w+)>", lambda match: str(ids[match[1]]), str(route.pattern))
        for route in named
    }


@pytest.fixture
def admin_pages(disputed):
    resume = disputed.resume
    upload = resume.uploads.get()
    pages = ["", "batch/add/", "opening/add/", f"fact/{disputed.pk}/", f"fact/missed/{resume.pk}/"]
    pages += [f"{name}/" for name in ("batch", "decision", "extraction", "opening", "resume")]
    pages += [f"batch/{upload.batch_id}/change/", f"extraction/{resume.extraction_id}/change/"]
    pages += [f"resume/{resume.pk}/change/", "resume/?q=Maren"]
    return [f"/admin/recruiter/{page}" for page in pages]


def test_every_page_original_and_picture_needs_a_login(client, routes):
    assert {"original", "picture", "resume"} < set(routes)
    for address in routes.values():
        for response in (client.get(address), client.post(address)):
            assert response.url.startswith("/login/"), address


def test_every_object_is_reached_through_the_permission_rule(client, recruiter, routes, monkeypatch):
    client.force_login(recruiter)

    def not_found():
        addresses = {name: address for name, address in routes.items() if name not in NO_OBJECT}
        return [
            404 in (client.get(each).status_code, client.post(each).status_code)
            for each in addresses.values()
        ]

    assert not any(not_found())
    monkeypatch.setattr(permissions, "openings", lambda user: Opening.objects.none())
    assert all(not_found())


def test_the_admin_opens_for_admins_only(client, recruiter, admin, admin_pages):
    client.force_login(recruiter)
    for address in admin_pages:
        assert client.post(address).url.startswith("/admin/login/"), address
    client.force_login(admin)
    assert [address for address in admin_pages if client.get(address).status_code != 200] == []


def test_an_expired_session_sends_htmx_to_the_login_page(client, db):
    assert client.get("/", headers={"HX-Request": "true"})["HX-Redirect"] == "/login/"


def test_the_link_creates_the_first_admin_once(client, db):
    link = f"/setup/{first_admin.token()}/"
    assert first_admin.token() not in client.get("/", follow=True).text
    assert client.post("/setup/guess/", NEW_ADMIN).status_code == 404
    assert "too short" in client.post(link, NEW_ADMIN | {"password1": "x", "password2": "x"}).text

    assert client.post(link, NEW_ADMIN).url == "/"
    assert client.get("/admin/auth/user/").status_code == 200
    assert client.post(link, NEW_ADMIN | {"username": "eve"}).status_code == 404
    assert User.objects.get().username == "ada"
