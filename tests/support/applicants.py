"""Applicants whose resumes say what a test needs, and the pages read back as a recruiter reads them."""

import lxml.html
from django.urls import reverse

from recruiter.models import Application
from tests.support.steps import answer_columns, send, work_off

RESUME = """{name}
{email}@example.org | {city}

EXPERIENCE

{title}
{employer}
March 2020 - Present
- {duty}

Junior Analyst
Pinefield Foods Ltd
2016 - 2019
- {earlier_duty}

EDUCATION

{degree}
University of Leeds
2012 - 2015

SKILLS

{skills}

LANGUAGES

{languages}
"""
USUAL = {
    "city": "Bristol, United Kingdom",
    "title": "Logistics Manager",
    "employer": "Harlow Freight Ltd",
    "duty": "Planned the routes of forty lorries.",
    "earlier_duty": "Ran the yearly stocktaking.",
    "degree": "Diploma in Logistics",
    "skills": "Negotiation, Budgeting, Forecasting",
    "languages": "English",
}


def resume_text(name, **parts):
    return RESUME.format(name=name, email=".".join(name.lower().split()), **USUAL | parts).encode()


def apply(opening, name, **parts):
    return apply_with(opening, resume_text(name, **parts), f"{name}.txt")


def apply_with(opening, data, file_name="cv.txt"):
    upload = send(opening, {file_name: data}).uploads.get()
    work_off()
    return Application.objects.get(pk=upload.application_id)


def page(client, address, **query):
    response = client.get(address, query or None)
    assert response.status_code == 200
    return lxml.html.fromstring(response.text)


def texts(element, selector):
    return [" ".join(" ".join(each.itertext()).split()) for each in element.cssselect(selector)]


def listed(client, opening, **query):
    return texts(page(client, opening.get_absolute_url(), **query), "a.name")


def searched(client, query):
    return sorted(texts(page(client, reverse("search"), q=query), "a.name"))


def add_column(client, opening, kind, text, **more):
    """The problem or the warning, or nothing once it is added."""
    response = client.post(reverse("columns", args=[opening.pk]), {"kind": kind, "text": text, **more})
    return "" if response.status_code == 204 else lxml.html.fromstring(response.text).text_content().strip()


def ask(client, opening, text):
    """Adds a column in plain words, and lets the workers fill it."""
    assert add_column(client, opening, "question", text) == ""
    answer_columns()
    return opening.columns.get(text=text)


def shown_cells(client, column, **query):
    """Each row's finding in the column, with the cell's text."""
    cells = page(client, column.opening.get_absolute_url(), **query).cssselect(f".cell[id$='-{column.pk}']")
    return [(cell.get("class").split()[1], " ".join(cell.text_content().split())) for cell in cells]


def findings(client, column, **query):
    return [finding for finding, _ in shown_cells(client, column, **query)]


def counts(client, column, **query):
    """Found, needs a look, not found and not read, as the heading has them."""
    grid = page(client, column.opening.get_absolute_url(), **query)
    return [int(text) for text in texts(grid, f".counts a[id^='c{column.pk}-'] b")]
