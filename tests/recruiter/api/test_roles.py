"""Every route of the API in each role, with and without masking. A new route needs its line in `ROUTES`."""

from typing import NamedTuple

import pytest
from django.db import connection, transaction

from recruiter.accounts import teams, tokens
from recruiter.api import urls
from recruiter.applicants import replies
from recruiter.models import Column, Event, ManagerAnswer
from tests.support.api import Caller
from tests.support.applicants import apply, resume_text
from tests.support.masking import mask

SECRET = b"quillfeather"  # the applicant's surname, and so in their email, file name and notes


class Route(NamedTuple):
    method: str
    path: str
    body: dict | None
    logged: str | None
    # The status that each gets.
    recruiter: int
    masked: int  # a recruiter, while the applicant is masked
    shared: int  # a hiring manager with whom the applicant is shared
    unshared: int
    outsider: int


OPENING, APPLICATION, NOTE = "/openings/{opening}", "/applications/{application}", "/notes/{note}"
EDIT = {"text": "Call", "was": "Ask Ines Quillfeather"}
# fmt: off
ROUTES = {
    "list_openings": Route("GET", "/openings", None, None, 200, 200, 200, 200, 200),
    "create_opening": Route(
        "POST", "/openings", {"name": "Cook"}, "setting.opening", 201, 201, 403, 403, 201),
    "get_opening": Route("GET", OPENING, None, None, 200, 200, 200, 200, 404),
    "edit_opening": Route("PATCH", OPENING, {"status": "closed"}, "setting.opening", 200, 200, 403, 403, 404),
    "upload_files": Route("POST", f"{OPENING}/uploads", None, "intake.upload", 202, 202, 403, 403, 404),
    "list_batches": Route("GET", f"{OPENING}/uploads", None, "view.ledger", 200, 200, 403, 403, 404),
    "get_batch": Route("GET", "/batches/{batch}", None, None, 200, 200, 404, 404, 404),
    "get_ledger": Route("GET", "/batches/{batch}/ledger", None, "view.ledger", 200, 200, 404, 404, 404),
    "get_original": Route(
        "GET", "/uploads/{upload}/original", None, "export.original", 200, 403, 200, 404, 404),
    "list_applications": Route("GET", f"{OPENING}/applications", None, "view.grid", 200, 200, 200, 200, 404),
    "get_application": Route("GET", APPLICATION, None, "view.resume", 200, 200, 200, 404, 404),
    "set_stage": Route(
        "PUT", f"{APPLICATION}/stage", {"stage": "on_hold"}, "decision.stage", 200, 200, 403, 404, 404),
    "reveal_applicant": Route("POST", f"{APPLICATION}/reveal", None, None, 200, 200, 403, 404, 404),
    "search": Route("GET", "/search", {"q": "lorries OR example"}, "view.search", 200, 200, 200, 200, 200),
    "list_notes": Route("GET", f"{APPLICATION}/notes", None, None, 200, 200, 200, 404, 404),
    "write_note": Route(
        "POST", f"{APPLICATION}/notes", {"text": "Call"}, "decision.note", 201, 201, 201, 404, 404),
    "edit_note": Route("PATCH", NOTE, EDIT, "decision.note-edited", 200, 403, 404, 404, 404),
    "delete_note": Route("DELETE", NOTE, None, "decision.note-deleted", 204, 204, 404, 404, 404),
    "preview_erasure": Route("GET", f"{APPLICATION}/erasure", None, "view.person", 200, 403, 403, 404, 404),
    "erase_person": Route(
        "POST", f"{APPLICATION}/erasure", {"sure": True}, "decision.erasure", 200, 403, 403, 404, 404),
}
# fmt: on
WITHOUT_DATA = {"openapi-json", "api-root", "no-route"}


class Answer(NamedTuple):
    status: int
    content: bytes
    written: set  # tables
    logged: list


@pytest.fixture
def applicant(opening, recruiter, manager):
    application = apply(opening, "Ines Quillfeather", duty="Planned the routes of Quillfeather's lorries.")
    opening.columns.create(kind=Column.Kind.SEARCH, text="lorries")
    application.notes.create(text=EDIT["was"], for_managers=True, written_by=recruiter)
    replies.answer(manager, application, ManagerAnswer.DISCUSS, "Is Ines Quillfeather free?")
    return application


def walk(caller, application):
    upload, note = application.uploads.get(), application.notes.get(answer="")
    names = {"opening": application.opening_id, "application": application.pk, "note": note.pk}
    names |= {"upload": upload.pk, "batch": upload.batch_id}
    answers, earlier, before = {}, Event.objects.first().pk, writes()
    for name, route in ROUTES.items():
        # Each request is rolled back, so none depends on what an earlier one did.
        with transaction.atomic():
            if name == "upload_files":
                response = caller.upload(application.opening_id, {"cv.txt": resume_text("Tomas Lind")})
            else:
                response = caller.send(route.method, route.path.format(**names), route.body)
            content = (response.serialize_headers() + response.getvalue()).lower()
            logged = list(Event.objects.filter(pk__gt=earlier).values_list("action", "user"))
            transaction.set_rollback(True)
        after = writes()
        written = {table for table, _ in after - before} - {"recruiter_token"}  # its day of last use
        answers[name], before = Answer(response.status_code, content, written, logged), after
    assert [name for name, each in answers.items() if each.status >= 400 and each.written] == []
    return answers


def writes():
    """How many rows this transaction has written to each table, whether or not they were rolled back."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT relname, n_tup_ins + n_tup_upd + n_tup_del FROM pg_stat_xact_user_tables")
        return set(cursor.fetchall())


def statuses(answers):
    return {name: each.status for name, each in answers.items()}


def expected(role):
    return {name: getattr(route, role) for name, route in ROUTES.items()}


def naming(answers):
    return {name for name, each in answers.items() if SECRET in each.content}


def test_every_route_is_listed():
    assert {each.name for each in urls.urlpatterns} == ROUTES.keys() | WITHOUT_DATA


def test_without_a_token_that_works_nothing_is_reached(applicant, recruiter, admin):
    with_a_cookie, revoked, deactivated = Caller(), Caller(recruiter), Caller(admin)
    with_a_cookie.client.force_login(recruiter)
    tokens.revoke(recruiter.tokens.all(), by=recruiter)
    admin.is_active = False
    admin.save()
    tokens.make(recruiter)
    stored_hash = Caller(token=recruiter.tokens.get().sha256)
    for caller in (
        Caller(),
        with_a_cookie,
        Caller(token="verbatim_wrong"),
        stored_hash,
        revoked,
        deactivated,
    ):
        answers = walk(caller, applicant)
        assert set(statuses(answers).values()) == {401}
        assert all(b"www-authenticate: bearer" in each.content for each in answers.values())


def test_each_role_gets_what_the_pages_give_it(applicant, opening, recruiter, manager, outsider, admin):
    answers = walk(Caller(recruiter), applicant)
    assert statuses(answers) == expected("recruiter")
    assert {name: each.logged for name, each in answers.items()} == {
        name: [(route.logged, recruiter.pk)] if route.logged else [] for name, route in ROUTES.items()
    }
    assert "recruiter_application" in answers["set_stage"].written
    shown = {"list_applications", "get_application", "get_original", "search", "list_notes"}
    assert naming(answers) == shown | {"get_ledger", "preview_erasure"}

    reading = {name: route.recruiter if route.method == "GET" else 403 for name, route in ROUTES.items()}
    assert statuses(walk(Caller(recruiter, read_only=True), applicant)) == reading
    not_their_note = {"edit_note": 404, "delete_note": 404}
    assert statuses(walk(Caller(admin), applicant)) == expected("recruiter") | not_their_note

    answers = walk(Caller(outsider), applicant)
    assert (statuses(answers), naming(answers)) == (expected("outsider"), set())
    assert [name for name, each in answers.items() if opening.name.lower().encode() in each.content] == []

    answers = walk(Caller(manager), applicant)
    assert (statuses(answers), naming(answers)) == (expected("unshared"), set())
    teams.share(recruiter, [applicant], teams.managers(opening))
    answers = walk(Caller(manager), applicant)
    assert (statuses(answers), naming(answers)) == (expected("shared"), shown)


def test_no_role_learns_who_a_masked_applicant_is(applicant, opening, recruiter, manager, admin):
    teams.share(recruiter, [applicant], teams.managers(opening))
    api = Caller(recruiter)
    api.get(f"/openings/{opening.pk}/applications")  # so that there are cells from before the mask
    mask(opening)
    for user, wanted in [
        (recruiter, expected("masked")),
        (admin, expected("masked") | {"edit_note": 404, "delete_note": 404}),
        (manager, expected("shared") | {"get_original": 403}),
    ]:
        answers = walk(Caller(user), applicant)
        assert (statuses(answers), naming(answers)) == (wanted, set())
        for name in ("list_applications", "get_application", "search"):
            assert f'"applicant {applicant.pk}"'.encode() in answers[name].content
            assert b"lorries" in answers[name].content
    assert api.get("/search", q="Quillfeather")["items"] == []

    address = f"/applications/{applicant.pk}"
    assert [api.call("POST", f"{address}/reveal")["changed"] for _ in range(2)] == [True, False]
    assert Event.objects.get(action="decision.reveal").user == recruiter
    assert (api.get(address)["name"], api.get(address)["masked"]) == ("Ines Quillfeather", False)
