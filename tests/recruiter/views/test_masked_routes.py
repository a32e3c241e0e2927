"""Every route of a masked opening, in each role. Whatever says who an applicant is must log a reveal."""

import math
import re
from dataclasses import dataclass
from email.message import EmailMessage
from itertools import product

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import get_resolver, reverse

from recruiter.accounts import teams
from recruiter.answering import filling, stale
from recruiter.applicants import masking, replies, triage
from recruiter.grid import overrides
from recruiter.intake.apply_link import links
from recruiter.intake.mailbox import delivery
from recruiter.models import Column, Event, Mail, ManagerAnswer, Resume, Stage, log
from recruiter.review import decisions
from tests.recruiter.views.test_routes import fields, parameters, readable, routes
from tests.support.files import resume_pdf
from tests.support.masking import has_photo, mask, telling_pdf
from tests.support.steps import HTMX, answer_columns, send, work_off

SECRETS = {
    "given name": "zenobia",
    "surname": "quillfeather",
    "email": "postbox.example",
    "phone": "7946 0958",
    "birth date": "february 1988",
    "file name": "marmalade",
    "refused file's name": "gooseberry",
    "sender": "wrenfield",
    "subject": "kumquat",
    "typed name": "thistlewood",
    "typed email": "inkwell",
    "original": "%pdf-",
}
NAMING = "Zenobia Quillfeather knows SQL: zq@postbox.example, +44 20 7946 0958"


@dataclass(frozen=True)
class Answer:
    route: str
    request: str
    told: frozenset
    logged: bool
    is_numbered: bool


@pytest.fixture
def walks(client, settings, opening, recruiter, manager, admin):
    """For an applicant by mail and one by the form: the ids to put into addresses, and the fields to send.

    All is made before masking is switched on, so that anything stored until then has the names in it.
    """
    settings.ENCODER_DIR = settings.MEDIA_ROOT / "no encoder"
    message = EmailMessage()
    message["From"], message["Subject"] = "Z. Wrenfield <wrenfield@example.org>", "Kumquat"
    message.set_content("My resume is attached.\nZenobia")
    message.add_attachment(telling_pdf(), "application", "pdf", filename="Marmalade.pdf")
    mail = Mail.objects.create(sender="wrenfield@example.org", content=message.as_bytes())
    delivery.assign(admin, mail.pk, opening)
    links.write_texts(recruiter, opening, advert="Run our depot.", notice="We keep it for a year.")
    typed = {"name": "Zed Thistlewood", "email": "inkwell@example.org"}
    file = SimpleUploadedFile("Marmalade 2.pdf", telling_pdf(email="zq2@postbox.example"))
    links.turn_on(recruiter, opening)
    opening.refresh_from_db()
    client.post(reverse("apply", args=[opening.apply_token]), typed | {"resume": file, "notice": 1})
    client.cookies.clear()
    work_off()

    both = list(opening.applications.order_by("pk"))
    column = opening.columns.create(kind=Column.Kind.SKILL, text="SQL")
    filling.catch_up(opening, [column], math.inf)
    triage.set_stage(recruiter, opening.applications.all(), Stage.ON_HOLD)
    for application in both:
        overrides.decide(recruiter, application, column, stated=True)
        application.notes.create(text=NAMING, for_managers=True, written_by=recruiter)
    teams.share(recruiter, both, teams.managers(opening), NAMING)
    walks = [(parameters(each), fields(each, recruiter)) for each in both]

    for kind, text in [
        (Column.Kind.SEARCH, '"is a logistics manager"'),
        (Column.Kind.EMPLOYER, "Haulage"),
        (Column.Kind.QUESTION, "Has planned routes"),
    ]:
        opening.columns.create(kind=kind, text=text)
    stale.check_new_columns()
    answer_columns()
    replies.answer(manager, both[0], ManagerAnswer.DISCUSS, NAMING)
    employer = both[0].uploads.get().resume.facts.filter(kind="job.employer").earliest("start")
    decisions.report(recruiter, employer, note=NAMING, version=employer.version)
    refused = send(opening, {"Gooseberry.pdf": resume_pdf(password="x"), "Gooseberry/empty.pdf": b""})
    work_off()

    (values, query), (by_form, _) = walks
    values["fact_id"] += [employer.pk]
    for each in (values, by_form):
        each["batch_id"] += [refused.pk]
    for name, column in (("upload_id", "pk"), ("application_id", "application")):
        values[name] += filter(None, refused.uploads.values_list(column, flat=True))
    query["application"] = [each.pk for each in both]
    mask(opening)
    answer_columns()
    return walks


def requests(values, query, in_admin):
    for route, address, names in routes(get_resolver().url_patterns):
        # The API has a walk of its own, with tokens, and test_routes.py has the admin refuse everyone else.
        if route.startswith("api:") or (route.startswith("admin:") and not in_admin):
            continue
        choices = [admin_ids(route, name) if route.startswith("admin:") else values[name] for name in names]
        for chosen in product(*choices):
            path = address % dict(zip(names, chosen, strict=True))
            yield from ((route, path, *way) for way in ways(route, values, query))


def admin_ids(route, name):
    """Those of the page's own table, and of the resumes."""
    if name == "app_label":
        return ["recruiter"]
    tables = [each for each in apps.get_models() if route.startswith(f"admin:{each._meta.db_table}_")]
    own = {pk for table in tables for pk in table.objects.order_by("pk").values_list("pk", flat=True)[:2]}
    return sorted(own | {Resume.objects.earliest("pk").pk}) if own else [1]


def ways(route, values, query):
    if route.startswith("admin:"):
        return [("get", {}, {})]
    query = query | {"q": "SQL OR Haulage", "find": "a"}
    parts = [("get", query, HTMX)] if route in ("batch", "batches") else []
    if route == "evidence":
        columns = Column.objects.filter(opening=values["opening_id"][0])
        parts += [("get", {"column": each.pk}, HTMX) for each in columns]
    if route == "resume-changes":
        query |= {"extraction": Resume.objects.get(pk=values["resume_id"][0]).extraction_id}
        query |= {"application": values["application_id"][0]}
    return [("get", query, {}), ("post", query | {"stage": "hired"}, {}), *parts]


def walk(client, user, values, query, *, posts):
    if user:
        client.force_login(user)
    cookies, answers, files = client.cookies.output(attrs=[], header=""), [], set()
    secrets = SECRETS | {"hash": Resume.objects.earliest("pk").sha256[:16]}
    reveals = Event.objects.filter(action__in=[log.Action.REVEALED, log.Action.SAW_FILE_NAME])
    before = reveals.count()
    for route, path, method, data, headers in requests(values, query, user and user.is_staff):
        if method == "post" and (not posts or path in files or route == "load-samples"):
            continue  # the last two are slow, and tell nothing more
        with transaction.atomic():
            client.cookies.load(cookies)
            response = getattr(client, method)(path, data, headers=headers)
            is_picture = response.get("Content-Type") == "image/webp"
            # A message is shown on the next page.
            said = " ".join(map(str, getattr(response.wsgi_request, "_messages", ()))).lower().encode()
            content = response.getvalue() if is_picture else readable(response) + said
            told = {name for name, secret in secrets.items() if secret.encode() in content}
            told |= {"photo"} if is_picture and has_photo(content) else set()
            logged = bool(told) and reveals.count() > before
            transaction.set_rollback(True)
        files |= {path} if response.streaming else set()
        numbered = bool(re.search(rb"applicant \d", content))
        answers.append(Answer(route, f"{method} {path}", frozenset(told), logged, numbered))
    return answers


def test_nobody_learns_who_a_masked_applicant_is_without_a_logged_reveal(
    client, walks, opening, recruiter, manager, admin, outsider
):
    by_mail, by_form = walks
    reading = {"opening", "application", "resume", "search", "evidence", "export", "shared"}
    recruiting = reading | {"batch", "merges", "personal-data"}
    # An admin's pages hold all that a recruiter's do, so the two share the work.
    for user, walked, posts, reads, reveals in [
        (recruiter, by_mail, True, recruiting | {"compare"}, {"reveal", "reveal-file-name"}),
        (admin, by_form, False, recruiting | {"admin:recruiter_batch_change"}, set()),
        (manager, by_mail, True, reading, set()),
        (outsider, by_form, False, set(), set()),
        (None, by_form, False, set(), set()),
    ]:
        client.logout()
        answers = walk(client, user, *walked, posts=posts)
        leaks = [f"{each.request}: {sorted(each.told)}" for each in answers if each.told and not each.logged]
        assert not leaks, "\n".join([str(user), *leaks])
        assert {each.route for each in answers if each.told} == reveals, user
        assert {each.route for each in answers if each.is_numbered} >= reads, user

    # The same walk finds every one of these once nothing is masked.
    masking.switch(recruiter, opening, "")
    answer_columns()
    answers = walk(client, admin, *by_mail, posts=False)
    assert {name for each in answers for name in each.told} == {*SECRETS, "hash", "photo"}
    assert {each.route for each in answers if each.told} >= reading | {
        *("picture", "original", "fact", "notes", "resume-changes", "batch", "batches", "merges", "bundle"),
        *(f"admin:recruiter_{table}_change" for table in ("resume", "extraction", "decision", "batch")),
    }
