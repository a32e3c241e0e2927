from extraction.output import fact_json
from recruiter.accounts import teams
from recruiter.grid import overrides
from recruiter.intake.apply_link import links
from recruiter.models import Column, Submission
from recruiter.privacy import retention
from recruiter.processing.facts import update_name
from tests.support.api import Caller, ids
from tests.support.applicants import apply, apply_with
from tests.support.files import resume_pdf
from tests.support.masking import mask
from tests.support.steps import merge


def test_an_application_has_its_facts_quotes_and_findings(api, opening, recruiter, manager):
    application = apply_with(opening, resume_pdf(hidden="Kubernetes"), "cv.pdf")
    address, resume = f"/applications/{application.pk}", application.uploads.get().resume
    sql, docker = (opening.columns.create(kind=Column.Kind.SKILL, text=each) for each in ("SQL", "Docker"))

    whole = api.get(address)
    (file,) = whole["files"]
    assert (whole["name"], whole["stage"], file["file"]) == ("Maren Okafor", "new", "cv.pdf")
    assert whole["emails"] == [{"value": "maren@example.org", "doubt": None, "typed": False}]
    assert [each["code"] for each in file["notices"]] == ["hidden-text"]
    assert "Kubernetes" not in str(whole)
    added = {"resume_id": resume.pk, "reported": False}
    assert whole["facts"] == [fact_json(each.evidence) | added for each in resume.facts.all()]
    employer = next(each for each in whole["facts"] if each["kind"] == "job.employer")
    assert (employer["value"], employer["boxes"][0]["page"]) == ("Harlow Freight Ltd", 1)
    found, absent = whole["findings"]
    assert (found["finding"], absent["finding"], absent["quotes"]) == ("found", "not-found", [])
    (result,) = api.get("/search", q='"forty lorries"', opening_id=opening.pk)["items"]
    assert [each["quotes"][0]["quote"] for each in (found, result)] == ["SQL", "forty lorries"]
    for each in (*whole["facts"], *found["quotes"], *result["quotes"]):
        assert each["quote"] == file["text"][each["start"] : each["end"]]

    overrides.decide(recruiter, application, docker, stated=True)
    (brief,) = api.get(f"/openings/{opening.pk}/applications")["items"]
    assert (brief["findings"][1]["finding"], brief["findings"][1]["decided_by"]["name"]) == ("found", "rosa")

    teams.share(recruiter, [application], teams.managers(opening))
    teams.choose_columns(teams.managers(opening).get(), [sql.pk])
    theirs = Caller(manager)
    assert [each["heading"] for each in theirs.get(address)["findings"]] == ["SQL"]
    assert ids(theirs.get(f"/openings/{opening.pk}")["columns"]) == [sql.pk]

    links.write_notice(recruiter, opening, "We keep it for a year.")
    typed = {"name": "Mar Okafor", "email": "mar@example.com", "notice": opening.privacy_notices.get()}
    Submission.objects.create(resume=resume, **typed)
    update_name(resume.person_id)
    whole = api.get(address)
    assert (whole["name"], whole["name_is_typed"]) == ("Mar Okafor", True)
    assert [(each["value"], each["typed"]) for each in whole["emails"]] == [
        ("mar@example.com", True),
        ("maren@example.org", False),
    ]
    mask(opening)
    whole = api.get(address)
    assert (whole["emails"], whole["phones"], whole["masked"]) == ([], [], True)
    assert [each for each in ("Okafor", "mar@", "maren@", "7946") if each in str(whole)] == []


def test_stages_and_notes(api, opening, recruiter, manager):
    first, second = apply(opening, "Ana Silva"), apply(opening, "Ben Cole")
    address, listed = f"/applications/{second.pk}", f"/openings/{opening.pk}/applications"
    changed = [api.call("PUT", f"{address}/stage", {"stage": "offer"})["changed"] for _ in range(2)]
    assert (changed, second.stage_changes.get().changed_by) == ([True, False], recruiter)
    assert ids(api.get(listed, stage="offer")["items"]) == [second.pk]
    assert ids(api.get(listed, stage=["offer", "new"])["items"]) == [first.pk, second.pk]

    page = api.get("/search", q="lorries", limit=1)
    last = api.get(page["next"])
    assert (ids(page["items"]), ids(last["items"]), last["next"]) == ([first.pk], [second.pk], None)

    teams.share(recruiter, [second], teams.managers(opening))
    theirs = Caller(manager)
    private = api.call("POST", f"{address}/notes", {"text": "Asks for 50k"}, 201)
    comment = theirs.call("POST", f"{address}/notes", {"text": "Friday?"}, 201)
    assert ids(api.get(f"{address}/notes")["items"]) == [private["id"], comment["id"]]
    assert theirs.get(f"{address}/notes")["items"] == [comment]
    note, edit = f"/notes/{private['id']}", {"text": "Asks for 55k", "was": "Asks for 50k"}
    assert api.call("PATCH", note, edit)["text"] == "Asks for 55k"
    assert api.refusal("PATCH", note, edit).startswith("409 not-changed")
    retention.change(recruiter, opening, days=None, legal_hold=True)
    assert "legal hold" in api.refusal("DELETE", note)

    merge(recruiter, first.person_id, second.person_id)
    assert api.get(address)["id"] == first.pk
    assert api.refusal("PUT", f"{address}/stage", {"stage": "declined"}).startswith("409 merged")


def test_an_opening_is_made_renamed_and_closed(api, opening):
    made = api.call("POST", "/openings", {"name": " Cook "}, 201)
    assert (made["name"], made["role"], made["status"]) == ("Cook", "recruiter", "open")
    address = f"/openings/{made['id']}"
    assert "this name already" in api.refusal("PATCH", address, {"name": "depot MANAGER", "status": "closed"})
    assert api.get(address) == made
    edit = {"name": "Chef", "status": "archived"}
    assert api.call("PATCH", address, edit) == made | edit
    assert ids(api.get("/openings")["items"]) == [opening.pk, made["id"]]


def test_a_mistake_is_named_in_json(api, opening, monkeypatch):
    listed = f"/openings/{opening.pk}/applications"
    bookmark = api.get(listed, stage="offer")["bookmark"]
    for request, said in [
        (("GET", listed, {"limit": 201}), "422 invalid limit: Input should be less than or equal to 200."),
        (("GET", listed, {"stage": "best"}), "422 invalid stage.0: Input should be 'new', "),
        (("GET", listed, {"stages": "offer"}), "422 invalid stages: This list has no such parameter."),
        (("GET", listed, {"cursor": "2"}), "422 invalid cursor: It must come from the `next`"),
        (("GET", listed, {"changed_since": "2026-01-01"}), "422 invalid changed_since: It must come from"),
        (("GET", listed, {"changed_since": bookmark}), "422 invalid changed_since: It must come from"),
        (("GET", "/search", {"q": "(sql"}), "422 invalid q: "),
        (("POST", "/openings", {"name": "a\0"}), "422 invalid name: Null characters"),
        (("POST", "/openings", {"name": "Cook", "nmae": 1}), "422 invalid nmae: Extra inputs"),
        (("POST", "/openings", '{"name": '), "400 unreadable The body is not valid JSON."),
        (("POST", "/openings", {"name": "a" * 3_000_000}), "400 too-large"),
        (("POST", f"/openings/{opening.pk}/uploads"), "422 invalid files: Field required."),
        (("GET", f"/openings/{10**30}"), "404 not-found"),
        (("GET", "/openings/"), "404 no-route"),
        (("GET", "/"), "404 no-route"),
        (("DELETE", "/openings"), "405 wrong-method"),
    ]:
        assert api.refusal(*request).startswith(said)

    monkeypatch.setattr("recruiter.grid.columns.visible", lambda *_: {}["Ines Lind"])
    said = api.refusal("GET", "/openings")
    assert (said.startswith("500 fault"), "Ines" in said) == (True, False)
