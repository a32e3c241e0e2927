import lxml.html
from django.urls import reverse

from recruiter.accounts import teams
from recruiter.grid import filters
from recruiter.models import Application, Credential, Skill
from recruiter.queues import COLUMNS, attempt_next
from tests.support.applicants import add_column, apply, ask, counts, findings, page, texts
from tests.support.steps import answer_columns

ADVERT = """Assistant Accountant

Requirements
- Experience of month-end close
- At least 3 years in accounting
- CPA or ACCA
- A team player

Benefits
- Health insurance
"""


def submit(client, html, **changes):
    (form,) = lxml.html.fromstring(f"<div>{html}</div>").cssselect("form")
    fields = {}
    for name, value in form.form_values():
        fields.setdefault(name, []).append(value)
    return client.post(form.get("hx-post"), fields | changes)


def test_an_advert_is_kept_and_gives_a_column_to_edit_for_each_requirement(client, opening):
    offered = client.post(reverse("suggest-columns", args=[opening.pk]), {"advert": ADVERT}).text
    assert texts(lxml.html.fromstring(offered), ".unused li") == ["A team player"]
    assert "insurance" not in offered
    assert "no maximum" in submit(client, offered, **{"text-2": "At most 3 years in accounting"}).text
    assert submit(client, offered, **{"label-1": "Close"}).status_code == 204
    assert [each.kind for each in opening.columns.all()] == ["question", "time", "credential"]
    assert opening.columns.first().heading == "Close"
    assert page(client, opening.get_absolute_url()).cssselect("#advert")[0].text == ADVERT.strip()


def test_columns_are_reused_only_from_ones_own_openings(client, opening, recruiter, outsider):
    earlier, foreign = teams.create_opening(recruiter, "Earlier"), outsider.memberships.get().opening
    earlier.columns.create(
        kind="question", text="Has run payroll", label="Pay", for_managers=False, model_use="everyone"
    )
    foreign.columns.create(kind="skill", text="SQL")
    address = reverse("reuse-columns", args=[opening.pk])
    assert texts(page(client, address), "option[value]") == ["Earlier"]
    assert client.get(address, {"from": foreign.pk}).status_code == 404
    submit(client, client.get(address, {"from": earlier.pk}).text)
    copied = opening.columns.values_list("text", "label", "for_managers", "model_use")
    assert list(copied) == [("Has run payroll", "Pay", False, "nobody")]


def test_a_column_hidden_from_managers_is_on_none_of_their_pages(client, opening, recruiter, manager):
    ana, ben = apply(opening, "Ana Silva", duty="Ran the payroll."), apply(opening, "Ben Cole")
    column = ask(client, opening, "Has run payroll")
    form = {"kind": "question", "text": column.text, "label": "Confidential"}
    client.post(reverse("edit-column", args=[opening.pk, column.pk]), form)
    teams.share(recruiter, Application.objects.all(), teams.managers(opening))
    addresses = [
        opening.get_absolute_url(),
        ana.get_absolute_url(),
        reverse("export", args=[opening.pk, "csv"]),
    ]
    addresses.append(reverse("compare", args=[opening.pk], query={"application": [ana.pk, ben.pk]}))
    assert all(b"Confidential" in client.get(each).getvalue() for each in addresses)

    client.force_login(manager)
    assert not any(b"Confidential" in client.get(each).getvalue() for each in addresses)
    assert len(texts(page(client, addresses[0], **{f"c{column.pk}": "found"}), "a.name")) == 2
    assert client.get(reverse("evidence", args=[ana.pk]), {"column": column.pk}).status_code == 404


def test_the_resume_page_lists_the_questions_and_highlights_their_passages(client, opening):
    ana = apply(opening, "Ana Silva", duty="Ran the payroll.")
    ask(client, opening, "Has run payroll")
    ask(client, opening, "Has baked bread")
    resume = page(client, ana.get_absolute_url())
    assert texts(resume, ".asked-cell") == [
        "Has run payroll Ran the payroll.",
        "Has baked bread Not found in the resume",
    ]
    target = resume.cssselect("[data-passage]")[0].get("id")
    assert (
        "".join(each.text_content() for each in resume.cssselect(f"mark[data-for={target}]"))
        == "Ran the payroll."
    )


def test_stored_cells_follow_the_skills_and_credentials_that_admins_edit(client, opening, admin):
    apply(opening, "Ana Silva", skills="Routemaster, Budgeting, Forecasting", duty="Earned my Zorbex ticket.")
    add_column(client, opening, "skill", "Route planning software")
    skill = opening.columns.get()
    certificate = ask(client, opening, "Food safety certificate")
    assert findings(client, skill) == findings(client, certificate) == ["absent"]

    Skill.objects.create(name="Route planning software", key="routeplanningsoftware", aliases="Routemaster")
    client.force_login(admin)
    assert "ServSafe" in client.get(reverse("admin:recruiter_credential_changelist"), {"q": "servsafe"}).text
    assert ">ACA</a>" in client.get(reverse("admin:recruiter_credential_changelist")).text  # without its ?
    added = {"name": "Zorbex ticket", "families": "food safety certificate", "in_use": "on"}
    assert (
        "no letter" in client.post(reverse("admin:recruiter_credential_add"), added | {"aliases": "?"}).text
    )
    client.post(reverse("admin:recruiter_credential_add"), added)
    assert Credential.objects.exclude(changed_at=None).count() == 1
    assert findings(client, skill) == ["found"]
    answer_columns()
    assert findings(client, certificate) != ["absent"]


def test_what_a_page_has_no_time_for_is_left_to_a_worker(client, opening, monkeypatch):
    apply(opening, "Ana Silva")
    monkeypatch.setitem(filters.Filter.__init__.__kwdefaults__, "patience", 0)
    add_column(client, opening, "skill", "Budgeting")
    column = opening.columns.get()
    assert counts(client, column) == [0, 0, 0, 1]
    attempt_next(COLUMNS)
    assert counts(client, column) == [1, 0, 0, 0]
