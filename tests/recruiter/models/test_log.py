from unittest.mock import patch

import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from lxml import html

from recruiter.models import Event, Opening, Skill, log
from recruiter.privacy import variables
from tests.support.steps import HTMX, apply, send
from tests.support.traces import tables_with


def logged(act):
    before = list(Event.objects.values_list("pk", flat=True))
    assert act().status_code < 400
    return [event.action for event in Event.objects.exclude(pk__in=before)]


def test_each_view_decision_and_export_is_one_event_with_no_words_of_the_applicant(
    client, admin, manager, opening
):
    ines, twin = apply(opening, "Ines Quillfeather"), apply(opening, "Ines Quillfeather", phone="")
    upload, grid, own = ines.uploads.get(), opening.get_absolute_url(), ines.get_absolute_url()
    fact, chosen = upload.resume.facts.get(kind="name"), {"application": ines.pk}
    pair = {"person": [ines.person_id, twin.person_id]}
    client.force_login(admin)
    for action, address in [
        ("view.grid", f"{grid}?q=Quillfeather"),
        ("view.search", "/search/?q=Quillfeather"),
        ("view.resume", own),
        ("view.evidence", f"{own}evidence/?q=Quillfeather"),
        ("view.comparison", f"{grid}compare/?application={ines.pk}&application={twin.pk}"),
        ("view.merges", f"{grid}merges/"),
        ("view.ledger", f"/batches/{upload.batch_id}/"),
        ("view.ledger", f"/admin/recruiter/batch/{upload.batch_id}/change/"),
        ("view.person", f"{own}personal-data/"),
        ("view.admin", "/admin/recruiter/resume/?q=Quillfeather"),
        ("view.admin", f"/admin/recruiter/resume/{upload.resume_id}/change/"),
        ("view.admin", f"/admin/recruiter/extraction/{upload.resume.extraction_id}/change/"),
        ("view.admin", f"/admin/recruiter/fact/{fact.pk}/"),
        ("export.opening", f"{grid}export/csv/?q=Quillfeather"),
        ("export.original", f"/uploads/{upload.pk}/original"),
        ("export.bundle", f"{own}personal-data.zip"),
    ]:
        assert logged(lambda address=address: client.get(address)) == [action], address
    for action, address, fields in [
        ("decision.stage", "/stage/", chosen | {"stage": "offer"}),
        ("decision.stage-undone", lambda: f"/stage/{ines.stage_changes.get().move}/undo/", {}),
        ("decision.share", "/share/", chosen),
        ("decision.unshare", "/unshare/", chosen),
        ("decision.note", f"{own}notes/", {"text": "Quillfeather rang"}),
        (
            "decision.note-edited",
            lambda: f"/notes/{ines.notes.get().pk}/edit/",
            {"was": "Quillfeather rang", "text": "Rang"},
        ),
        ("decision.note-deleted", lambda: f"/notes/{ines.notes.get().pk}/delete/", {}),
        ("decision.fact", f"/admin/recruiter/fact/{fact.pk}/", {"accept": 0, "version": fact.version}),
        ("intake.again", f"/admin/recruiter/extraction/{upload.resume.extraction_id}/change/", {}),
        ("decision.distinction", f"{grid}merge/", pair | {"decision": "different"}),
        ("decision.distinction-undone", f"{grid}merge/", pair | {"decision": "unsure"}),
        ("decision.merge", f"{grid}merge/", pair | {"decision": "same"}),
        ("decision.separation", f"/uploads/{upload.pk}/separate/", {}),
        ("setting.columns", f"{grid}columns/", {"kind": "search", "text": "Quillfeather"}),
        ("setting.columns", lambda: f"{grid}columns/{opening.columns.get().pk}/", {"action": "remove"}),
    ]:
        address = address() if callable(address) else address
        assert logged(lambda address=address, fields=fields: client.post(address, fields)) == [action], (
            address
        )

    assert {event.user for event in Event.objects.exclude(action="intake.upload")} == {admin}
    assert Event.objects.get(action="export.opening").applications == [ines.pk, twin.pk]
    assert tables_with("quillfeather") & {"privacy_event", "recruiter_fact"} == {"recruiter_fact"}


def test_each_change_of_a_setting_is_one_event(client, admin, manager, recruiter, opening):
    client.force_login(admin)
    team, account = f"{opening.get_absolute_url()}team/", f"/admin/auth/user/{manager.pk}"
    no_teams = {"memberships-TOTAL_FORMS": 0, "memberships-INITIAL_FORMS": 0}
    password = {"password1": "a long phrase", "password2": "a long phrase"}
    skill = Skill.objects.create(name="Yodelling", key="yodelling")
    for action, address, fields in [
        ("setting.opening", "/", {"name": "Night porter"}),
        ("setting.opening", f"/admin/recruiter/opening/{opening.pk}/change/", {"name": "Depot lead"}),
        ("setting.team", team, {"user": manager.pk, "role": "recruiter"}),
        ("setting.team", f"{team}{manager.pk}/remove/", {}),
        ("setting.retention", f"/admin/privacy/retention/{opening.pk}/", {"legal_hold": "on"}),
        ("setting.skills", "/admin/recruiter/skill/add/", {"name": "Thatching"}),
        ("setting.skills", f"/admin/recruiter/skill/{skill.pk}/delete/", {"post": "yes"}),
        ("setting.account", "/admin/auth/user/add/", {"username": "eva"} | password | no_teams),
        ("setting.account", f"{account}/password/", password | {"usable_password": "true"}),
        ("setting.account", f"{account}/change/", {"username": "milo", "is_staff": "on"} | no_teams),
    ]:
        assert logged(lambda address=address, fields=fields: client.post(address, fields)) == [action], (
            address
        )
    changed = {"account": manager.pk, "fields": ["is_active", "is_staff"], "admin": True, "active": False}
    assert Event.objects.first().details == changed


def test_commands_and_the_admins_forms_log_who_gets_access(
    client, admin, recruiter, manager, opening, tmp_path
):
    def events():
        found = Event.objects.filter(pk__gt=start).exclude(action__startswith="login").order_by("pk")
        return [(each.action, each.opening_id, each.details.get("role")) for each in found]

    start = 0
    (tmp_path / "cv.txt").write_text("Ines Lind")
    for _ in range(2):
        call_command("import_resumes", "--opening=Nights", f"--recruiter={recruiter}", tmp_path / "cv.txt")
    nights = Opening.objects.get(name="Nights")
    assert events() == [
        ("setting.opening", nights.pk, None),
        ("setting.team", nights.pk, "recruiter"),
        *[("intake.upload", nights.pk, None)] * 2,
    ]

    start = Event.objects.first().pk
    client.force_login(admin)
    team = {"TOTAL_FORMS": 1, "INITIAL_FORMS": 1, "0-id": manager.memberships.get().pk, "0-user": manager.pk}
    team |= {"0-opening": nights.pk, "0-role": "recruiter"}
    fields = {f"memberships-{name}": value for name, value in team.items()}
    client.post(f"/admin/auth/user/{manager.pk}/change/", {"username": "milo", "is_active": "on"} | fields)
    with patch("getpass.getpass", return_value="a long phrase"):
        call_command("changepassword", "milo")
    assert events() == [
        ("setting.team", opening.pk, "none"),
        ("setting.team", nights.pk, "recruiter"),
        *[("setting.account", None, None)] * 2,
    ]


def test_an_export_by_command_and_an_audit_name_their_applicants(client, admin, opening):
    ines = apply(opening, "Ines Lind")
    call_command("export_facts", "--opening", opening.name)
    client.force_login(admin)
    audit = client.post("/admin/stability/audit/add/", {"opening": opening.pk, "number": 1}).url
    client.post(audit, {"stop": ""})
    client.post(audit)
    about = Event.objects.filter(applications=[ines.pk]).order_by("pk")
    assert [each.action for each in about] == ["export.opening", "export.audit", "export.audit-resumed"]


def test_a_page_costs_one_insert_and_polling_none(client, recruiter, opening):
    upload, grid = send(opening, {"cv.txt": b"Ines Lind"}).uploads.get(), opening.get_absolute_url()
    client.force_login(recruiter)
    with CaptureQueriesContext(connection) as queries:
        client.get(grid)
        for part in ("progress", "stages", "merges"):
            client.get(grid, headers=HTMX | {"HX-Target": part})
        for address in (f"/batches/{upload.batch_id}/", reverse("resume-changes", args=[upload.resume_id])):
            client.get(address, headers=HTMX)
    assert [each["sql"][:6] for each in queries if "privacy_event" in each["sql"]] == ["INSERT"]


@pytest.mark.parametrize("statement", ["UPDATE privacy_event SET action = ''", "DELETE FROM privacy_event"])
def test_the_database_refuses_to_change_the_log(db, statement):
    log.record(log.Action.BACKED_UP)
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        connection.cursor().execute(statement)
    assert Event.objects.get().action == "export.backup"


@pytest.mark.parametrize("text", ["Ines", "ines lind", ["ines@example.org"]])
def test_the_log_refuses_text(db, text):
    with pytest.raises(ValueError, match="ids and codes"):
        log.record(log.Action.SEARCHED, query=text)


def test_a_changed_variable_is_logged_once_and_without_its_value(db, monkeypatch):
    variables.log_changes()
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    for _ in range(2):
        variables.log_changes()
    assert tables_with("made-up-key") == set()
    monkeypatch.delenv("OPENAI_API_KEY")
    variables.log_changes()
    changed = [event.details["variables"] for event in Event.objects.order_by("pk")]
    assert changed == [["VERBATIM_DATA_DIR"], ["OPENAI_API_KEY"], ["OPENAI_API_KEY"]]


def test_an_admin_filters_the_log(client, admin, recruiter, opening):
    log.record(log.Action.VIEWED_RESUME, recruiter, opening=opening.pk, applications=[12], resume=7)
    log.record(log.Action.ERASED, admin, applications=[12, 13], person=3)
    client.force_login(admin)
    viewed, erased = ["Viewed a resume"], ["Erased a person"]
    for query, listed in [
        ("q=12", erased + viewed),
        ("q=resume+7", viewed),
        ("q=Person+3", erased),
        ("q=Ines", []),
        ("category=decision", erased),
        ("action=view.resume", viewed),
        (f"user__id__exact={recruiter.pk}", viewed),
        (f"opening__id__exact={opening.pk}", viewed),
    ]:
        page = html.fromstring(client.get(f"/admin/privacy/event/?{query}").text)
        assert [each.text for each in page.cssselect(".field-did")] == listed, query
    assert "12, 13" in client.get(f"/admin/privacy/event/{Event.objects.first().pk}/change/").text
