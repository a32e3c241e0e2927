"""An opening's apply link, turned on as a recruiter would and used as an applicant would."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from recruiter.intake.apply_link import links
from tests.support.applicants import resume_text
from tests.support.steps import work_off

ADVERT = "We need someone to run our Leeds depot.\n\nYou have led a team."
NOTICE = "Harlow Freight keeps your application for six months."


def turn_on(user, opening):
    """Returns the link's path."""
    links.write_texts(user, opening, advert=ADVERT, notice=NOTICE)
    links.turn_on(user, opening)
    opening.refresh_from_db()
    return reverse("apply", args=[opening.apply_token])


def send_form(link, name="Ines Lind", email="ines@example.org", data=None, *, browser=None, notice=1, **meta):
    file = SimpleUploadedFile("cv.txt", resume_text(name) if data is None else data)
    form = {"name": name, "email": email, "resume": file, "notice": notice}
    return (browser or Client(enforce_csrf_checks=True)).post(link, form, **meta)


def apply_by_link(opening, name, email, data=None, **more):
    """A read application."""
    response = send_form(reverse("apply", args=[opening.apply_token]), name, email, data, **more)
    assert response.status_code == 200
    work_off()
    return opening.applications.latest("pk")
