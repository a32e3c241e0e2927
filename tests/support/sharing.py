"""Sharing, inviting and answering, through the pages' own requests."""

import lxml.html
from django.test import Client
from django.urls import reverse

from tests.support.applicants import page, texts
from tests.support.steps import HTMX

PASSWORD = "a long walk by the canal"


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


def post(user, route, *ids, **form):
    """What the answer says."""
    response = client_of(user).post(reverse(route, args=ids), form, headers=HTMX)
    assert response.status_code == 200
    return " ".join(lxml.html.fromstring(response.text).text_content().split())


def share(user, applications, **form):
    return post(user, "share", application=[each.pk for each in applications], **form)


def answer(user, application, choice, comment=""):
    return post(user, "manager-answer", application.pk, choice=choice, comment=comment)


def invite(user, opening, applications=(), route="invite", **form):
    """The path of the link to copy."""
    form = {"role": "manager", "by": "link", "application": [each.pk for each in applications]} | form
    response = client_of(user).post(reverse(route, args=[opening.pk]), form, headers=HTMX)
    (link,) = lxml.html.fromstring(response.text).xpath("//input[@id='invitation-link']/@value")
    return link[link.index("/invitations/") :]


def join(link, username="nora", client=None, **form):
    form = {"username": username, "password1": PASSWORD, "password2": PASSWORD} | form
    return (client or Client()).post(link, form, follow=True)


def shared_page(user, opening, **query):
    return page(client_of(user), reverse("shared", args=[opening.pk]), **query)


def marks(user, opening, **query):
    """For each row of the grid, what it says of shares, answers and notes."""
    rows = page(client_of(user), opening.get_absolute_url(), **query).cssselect("tbody tr")
    return [texts(row, ".team-mark") for row in rows]
