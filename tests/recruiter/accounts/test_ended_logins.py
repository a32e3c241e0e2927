from urllib.parse import parse_qs, urlsplit

import pytest
from django.test import Client

from tests.support.steps import HTMX

PAGE = "/openings/1/?stage=new"


@pytest.mark.parametrize("with_token", [True, False])
@pytest.mark.parametrize(
    ("address", "headers", "said"),
    [
        ("/openings/1/upload/", {}, "the files were not stored"),
        ("/admin/recruiter/batch/add/", {}, "the files were not stored"),
        ("/applications/1/notes/", HTMX, "the note was not saved"),
        ("/stage/", HTMX, "the stage was not changed"),
        ("/logout/", {}, "you are logged out"),
        ("/openings/1/merge/", {}, "your last change was not saved"),
    ],
)
def test_it_says_what_was_not_saved_and_leads_back_to_the_page(recruiter, address, headers, said, with_token):
    recruiter.set_password("a long phrase")
    recruiter.save()
    refused = Client(enforce_csrf_checks=not with_token).post(
        address, headers=headers | {"Referer": f"http://testserver{PAGE}"}
    )
    login, client = refused.get("HX-Redirect") or refused.url, Client()
    assert said in client.get(login).text
    assert parse_qs(urlsplit(login).query)["next"] == [PAGE]
    assert client.post(login, {"username": "rosa", "password": "a long phrase"}).url == PAGE


def test_a_page_from_an_earlier_login_says_that_nothing_was_saved(recruiter):
    client = Client(enforce_csrf_checks=True)
    client.force_login(recruiter)
    refused = client.post("/stage/")
    assert (refused.status_code, "Nothing was saved" in refused.text) == (403, True)
