"""Every route, found from the URL configuration, as an anonymous visitor, an outsider and a hiring manager.

Each is asked for an applicant who is not shared, by GET and by POST, with every id and field that any view
takes. A new route is walked without being listed; a new URL parameter needs its line in `parameters`.
"""

import math
from dataclasses import dataclass
from itertools import product

import pytest
from django.apps import apps
from django.db import transaction
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from recruiter.accounts import teams
from recruiter.answering import filling
from recruiter.applicants import triage
from recruiter.grid import overrides
from recruiter.models import Application, Column, Stage, Token
from tests.support.downloads import unpacked
from tests.support.steps import HTMX, apply

SECRET = b"quillfeather"  # the applicant's surname, and so in their facts, file name and notes
PUBLIC = {"login", "first-admin", "healthz", "admin:login", "admin:logout", "admin-login"}
PUBLIC |= {"apply", "forgotten-password", "reset-password", "invitation"}
PUBLIC |= {"sign-on", "sign-on-callback", "connect-sign-on"}
LOGGING_OUT = {"logout", "admin-logout"}
# Parameters that name nothing of an applicant's.
OPENING_WIDE = {"opening_id", "format", "user_id", "column_id"}


@dataclass(frozen=True)
class Answer:
    route: str
    parameters: frozenset
    method: str
    status: int
    location: str
    content: bytes
    changed: frozenset

    def __repr__(self):
        return f"{self.method} {self.route}: {self.status}, changed {sorted(self.changed)}"


def routes(patterns, prefix="", namespace=""):
    """Each route's name, its address as a format string, and the names of its parameters."""
    for each in patterns:
        regex = prefix + each.pattern.regex.pattern.removeprefix("^")
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, regex, f"{each.namespace}:" if each.namespace else namespace)
        else:
            address, names = normalize(regex)[0]
            yield f"{namespace}{each.name}", f"/{address}", names


@pytest.fixture
def applicants(opening, recruiter, manager):
    secret, shared = (
        apply(opening, "Ines Quillfeather"),
        apply(opening, "Tomas Lind", email="ines@example.org"),
    )
    column = opening.columns.create(kind=Column.Kind.SKILL, text="SQL")
    filling.catch_up(opening, [column], math.inf)
    triage.set_stage(recruiter, Application.objects.all(), Stage.ON_HOLD)
    for application in (secret, shared):
        overrides.decide(recruiter, application, column, stated=True)
        application.notes.create(text="Better than Quillfeather?", written_by=recruiter)
    teams.share(recruiter, [shared], teams.managers(opening))
    return secret, shared


def parameters(application):
    upload, opening = application.uploads.get(), application.opening
    return {
        "opening_id": [opening.pk],
        "application_id": [application.pk],
        "resume_id": [upload.resume_id],
        "upload_id": [upload.pk],
        "batch_id": [upload.batch_id],
        "fact_id": [upload.resume.facts.get(kind="name").pk],
        "note_id": [application.notes.get().pk],
        "column_id": [opening.columns.get().pk],
        "user_id": [teams.managers(opening).get().user_id],
        "move": [application.stage_changes.get().move],
        "format": ["csv", "xlsx", "json", "zip", "greenhouse"],
        "page": [1],
        "token": ["guess"],
        "uidb64": ["MQ"],
    }


def fields(application, asker):
    both = list(application.opening.applications.all())
    return {
        "application": [application.pk],
        "person": [each.person_id for each in both],
        "version": application.uploads.get().resume.facts.get(kind="name").version,
        "user": asker.pk if asker else "",
        "role": "recruiter",
        "stage": "on_hold",
        "decision": "same",
        "name": both[0].person_id,
        f"share-{teams.managers(application.opening).get().pk}": "no",
        "action": "remove",
        "kind": "skill",
        "text": "Excel",
        "advert": "Excel",
        "stated": "no",
        "choice": "discuss",
        "answer": application.overrides.get().pk,
        "q": "Harlow",
        "sure": "on",
        "resume": [each.uploads.get().resume_id for each in both],
        **{f"person-{each.person_id}": "different" for each in both},
    }


def walk(client, user, application):
    values, query = parameters(application), fields(application, user)
    posted, before, answers = query | {"stage": "hired"}, rows(), []
    if user:
        client.force_login(user)
    cookies = client.cookies.output(attrs=[], header="")
    for route, address, names in routes(get_resolver().url_patterns):
        if route.startswith("api:"):  # it takes no cookie, and api/test_roles.py walks it with tokens
            continue
        in_admin = route.startswith("admin:")
        choices = [["auth" if name == "app_label" else 1] if in_admin else values[name] for name in names]
        ways = [("get", {}), ("post", {})] + ([] if in_admin else [("get", HTMX)])
        for chosen, (method, headers) in product(product(*choices), ways):
            # Each request is rolled back, so none depends on what an earlier one did.
            with transaction.atomic():
                client.cookies.load(cookies)
                path = address % dict(zip(names, chosen, strict=True))
                response = getattr(client, method)(
                    path, posted if method == "post" else query, headers=headers
                )
                after = rows() if method == "post" and not in_admin else before
                transaction.set_rollback(True)
            changed = frozenset(label for label in before if before[label] != after[label])
            location = response.get("Location") or response.get("HX-Redirect", "")
            content = readable(response)
            answers.append(
                Answer(route, frozenset(names), method, response.status_code, location, content, changed)
            )
    return answers


def rows():
    models = apps.get_app_config("recruiter").get_models()
    # Anyone who is logged in may make a token of their own.
    models = (model for model in models if model is not Token)
    return {model._meta.label: list(model.objects.order_by("pk").values_list()) for model in models}


def readable(response):
    """The headers and the body, unpacked where it is a ZIP or a workbook."""
    body = b"".join(name.encode() + data for name, data in unpacked(response.getvalue()))
    return (response.serialize_headers() + body).lower()


def leaks(answers):
    return [each for each in answers if SECRET in each.content]


def let_in(answers):
    return [each for each in answers if each.status not in (403, 404, 405) and "login/" not in each.location]


def test_the_walk_reaches_everything_when_a_recruiter_does_it(client, recruiter, applicants):
    """Otherwise a wrong id would pass the tests below as a refusal."""
    answers = [each for each in walk(client, recruiter, applicants[0]) if not each.route.startswith("admin:")]
    assert {each.route for each in answers} - {each.route for each in let_in(answers)} <= PUBLIC | LOGGING_OUT
    showing = {each.route for each in leaks(answers)}
    assert showing >= {"opening", "application", "fact", "notes", "search", "evidence", "original", "merges"}
    assert showing >= {"personal-data", "bundle"}
    assert sum(each.route == "export" for each in leaks(answers)) == sum(
        each.route == "export" for each in answers
    )
    changing = {each.route for each in answers if each.changed}
    assert changing >= {"stage", "undo-stage", "merge", "column", "personal-data", "answer", "undo-answer"}


def test_an_anonymous_visitor_is_sent_to_log_in(client, applicants):
    answers = walk(client, None, applicants[0])
    assert [each for each in answers if "login/" not in each.location and each.route not in PUBLIC] == []
    assert leaks(answers) == []
    assert [each for each in answers if each.changed] == []


def test_an_outsider_finds_nothing_and_changes_nothing(client, outsider, opening, applicants):
    answers = [each for each in walk(client, outsider, applicants[0]) if each.route not in PUBLIC]
    assert [each for each in let_in(answers) if each.parameters] == []
    assert leaks(answers) == []
    assert [each for each in answers if opening.name.lower().encode() in each.content] == []
    # Both make an opening of their own.
    assert {each.route for each in answers if each.changed} == {"home", "load-samples"}


def test_a_manager_finds_nothing_of_an_applicant_who_is_not_shared(client, manager, applicants):
    answers = [each for each in walk(client, manager, applicants[0]) if each.route not in PUBLIC]
    assert [each for each in let_in(answers) if each.parameters - OPENING_WIDE] == []
    assert leaks(answers) == []
    assert [each for each in answers if each.changed] == []


def test_a_manager_reads_and_comments_on_a_shared_applicant_and_no_more(client, manager, applicants):
    answers = walk(client, manager, applicants[1])
    reading = {each.route for each in answers if b"tomas" in each.content}
    assert reading >= {"opening", "application", "fact", "search", "evidence", "original", "export"}
    assert leaks(answers) == []
    # Looking is noted, and may make a mask.
    changing = {each.route for each in answers if each.changed - {"recruiter.Seen", "recruiter.Mask"}}
    assert changing == {"notes", "report", "manager-answer"}
