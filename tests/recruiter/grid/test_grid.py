import pytest
from django.db import connection
from django.http import QueryDict
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from recruiter.accounts import teams
from recruiter.applicants import triage
from recruiter.grid import columns, controls
from recruiter.grid.filters import application_ids
from recruiter.models import Application, Job, Stage, Upload
from tests.support.applicants import add_column, apply, apply_with, listed, page, resume_text, texts
from tests.support.files import resume_pdf
from tests.support.steps import send


def cells(client, opening, kind, text):
    opening.columns.all().delete()
    assert add_column(client, opening, kind, text) == ""
    return texts(page(client, opening.get_absolute_url()), "tbody .cell")


def test_a_cell_holds_the_quote_and_where_it_stands(client, opening):
    apply(opening, "Ana Silva", duty="Built reports in Postgres.", earlier_duty="Learnt PostgreSQL.")
    apply(opening, "Ben Cole", skills="PostgreSQL, Budgeting", degree="BSc Geography")
    apply(opening, "Cleo Marsh", skills="Stocktaking, Budgeting", city="Leeds, United Kingdom")
    assert cells(client, opening, "skill", "PostgreSQL") == [
        "Built reports in Postgres . used at Harlow Freight Ltd, Mar 2020 to present",
        "PostgreSQL listed only",
        "Not found in the resume",
    ]
    assert cells(client, opening, "skill", "stocktaking")[2] == "Stocktaking in the skills list"
    assert (
        cells(client, opening, "title", "analyst")[0] == "Junior Analyst at Pinefield Foods Ltd, 2016 to 2019"
    )
    assert cells(client, opening, "employer", "Tesco OR Pinefield")[0] == (
        "Pinefield Foods Ltd as Junior Analyst, 2016 to 2019"
    )
    assert (
        cells(client, opening, "degree", "Bachelor")[1]
        == "BSc Geography at University of Leeds, 2012 to 2015"
    )
    elsewhere, _, there = cells(client, opening, "location", "Leeds")
    assert "Needs a look: not read as their location" in elsewhere
    assert there == "Leeds, United Kingdom in the contact details"
    assert cells(client, opening, "search", "NOT postgres")[1:] == [
        "Ruled out by “PostgreSQL”",
        "No mention of “postgres”",
    ]
    assert not Job.objects.exists()


def test_the_four_findings_add_up_and_each_is_a_filter(client, opening, disputed, settings):
    settings.ENDPOINT = None
    apply(opening, "Ana Silva")
    apply(opening, "Ben Cole", title="Staff Nurse", degree="Diploma in Nursing")
    apply_with(opening, resume_pdf(password="x"), "locked.pdf")
    send(opening, {"late.txt": resume_text("Cleo Marsh")})
    add_column(client, opening, "title", "Logistics Manager")
    address = opening.get_absolute_url()
    links = page(client, address).cssselect(".counts a")
    assert [link.text_content() for link in links] == [
        "1 found",
        "1 needs a look",
        "1 not found",
        "2 not read",
    ]
    filtered = [page(client, address + link.get("href")) for link in links]
    assert [texts(each, "a.name") for each in filtered] == [
        ["Ana Silva"],
        ["Maren Okafor"],
        ["Ben Cole"],
        ["locked.pdf", "late.txt"],
    ]
    assert texts(filtered[3], ".cell") == ["Unreadable", "Not read yet"]
    both = page(client, address + filtered[0].cssselect(".counts a")[1].get("href"))
    assert texts(both, "a.name") == ["Maren Okafor", "Ana Silva"]
    assert "Not searched: 2 applicants" in page(client, address, q="lorries").text_content()


def test_nothing_is_called_absent_while_one_of_the_applicants_files_is_unread(client, opening):
    ana, locked = apply(opening, "Ana Silva"), apply_with(opening, resume_pdf(password="x"), "locked.pdf")
    Upload.objects.filter(application=locked).update(application=ana)
    locked.delete()
    assert cells(client, opening, "skill", "Python") == ["One file is unreadable"]
    assert cells(client, opening, "skill", "Budgeting") == ["Budgeting listed only"]


def test_rows_are_in_order_of_arrival_or_name_and_filters_combine(client, opening, recruiter):
    zoe, emile, _ = (apply(opening, name) for name in ("Zoe Hart", "Émile Roux", "Fay Wong"))
    assert (
        listed(client, opening)
        == listed(client, opening, order="fit")
        == ["Zoe Hart", "Émile Roux", "Fay Wong"]
    )
    assert listed(client, opening, order="name") == ["Émile Roux", "Fay Wong", "Zoe Hart"]
    triage.set_stage(recruiter, Application.objects.filter(pk=zoe.pk), Stage.SHORTLISTED)
    triage.mark_seen(recruiter, emile)
    assert listed(client, opening, stage="new", seen="no", c999="found") == ["Fay Wong"]
    assert application_ids(recruiter, opening, QueryDict("stage=shortlisted"), keep=emile.pk) == [
        zoe.pk,
        emile.pk,
    ]


def test_the_next_page_skips_nobody_when_rows_have_left_the_filter(client, opening, recruiter, monkeypatch):
    monkeypatch.setattr(controls, "ROWS_A_PAGE", 2)
    ana, *_ = (apply(opening, name) for name in ("Ana Silva", "Ben Cole", "Cleo Marsh", "Dev Patel"))
    address = opening.get_absolute_url()
    (following,) = page(client, address, stage="new").cssselect("#pager a")
    triage.set_stage(recruiter, Application.objects.filter(pk=ana.pk), Stage.DECLINED)
    assert texts(page(client, address + following.get("href")), "a.name") == ["Cleo Marsh", "Dev Patel"]


def test_pages_go_forward_and_back_in_either_order(client, opening, monkeypatch):
    monkeypatch.setattr(controls, "ROWS_A_PAGE", 2)
    names = ["Eva Lund", "Ben Cole", "Åsa Berg", "Dev Patel", "Cleo Marsh"]
    for name in names:
        apply(opening, name)
    address = opening.get_absolute_url()
    for query, (a, b, c, d, e) in {"?": names, "?order=name": [names[at] for at in (2, 1, 4, 3, 0)]}.items():
        shown = [page(client, address + query)]
        for key in "nnpp":
            shown.append(
                page(client, address + shown[-1].cssselect(f"#pager [data-key={key}]")[0].get("href"))
            )
        assert [texts(each, "a.name") for each in shown] == [[a, b], [c, d], [e], [c, d], [a, b]]
        assert texts(shown[1], "#pager span") == ["3–4 of 5 applicants"]


def test_a_column_that_cannot_be_added_says_why(client, opening, monkeypatch):
    monkeypatch.setattr(columns, "MOST_COLUMNS", 2)
    assert add_column(client, opening, "skill", "SQL") == ""
    assert "has this column already" in add_column(client, opening, "skill", " sql ")
    assert "should look for" in add_column(client, opening, "skill", " ")
    assert "no letter or digit" in add_column(client, opening, "title", "?!")
    assert "not closed" in add_column(client, opening, "search", "(a OR b")
    assert add_column(client, opening, "employer", "Smith (Holdings) and Sons") == ""
    assert "at most 2 columns" in add_column(client, opening, "skill", "Excel")
    assert opening.columns.count() == 2


def test_a_column_about_a_protected_trait_needs_a_second_yes_and_keeps_its_warning(client, opening, resume):
    assert "may ask about age" in add_column(client, opening, "search", '"date of birth"')
    assert not opening.columns.exists()
    assert add_column(client, opening, "search", '"date of birth"', warned="yes") == ""
    assert texts(page(client, opening.get_absolute_url()), "thead .trait") == [
        "May ask about a protected trait"
    ]


def test_columns_move_and_go_and_take_their_filter_with_them(client, opening):
    for text in ("SQL", "Excel", "Python"):
        add_column(client, opening, "skill", text)
    sql, _, python = opening.columns.all()
    client.post(reverse("column", args=[opening.pk, python.pk]), {"action": "left"})
    address = reverse("column", args=[opening.pk, sql.pk], query={f"c{sql.pk}": "found", "order": "name"})
    assert client.post(address, {"action": "remove"}).url == f"{opening.get_absolute_url()}?order=name"
    assert [column.text for column in opening.columns.all()] == ["Python", "Excel"]


def test_the_side_panel_highlights_the_quote_where_its_box_is(client, opening, resume):
    add_column(client, opening, "skill", "SQL")
    (cell,) = page(client, opening.get_absolute_url()).cssselect(".cell")
    first, second = page(client, cell.get("data-evidence")).cssselect(".paper")
    (highlight,) = second.cssselect("rect:not(.unquoted)")
    (box,) = resume.facts.get(value="SQL").evidence.boxes
    assert not first.cssselect("rect:not(.unquoted)")
    assert float(highlight.get("x")) == pytest.approx(box.x0 * 595, abs=2)
    assert listed(client, opening, seen="no") == []


def test_two_to_five_applicants_are_compared_in_order_of_arrival(client, opening, outsider):
    ana, ben = (
        apply(opening, "Ana Silva", skills="SQL, Excel, Git"),
        apply(opening, "Ben Cole", title="Staff Nurse"),
    )
    add_column(client, opening, "skill", "SQL")
    address = reverse("compare", args=[opening.pk])
    compared = page(client, address, application=[ben.pk, ana.pk])
    assert texts(compared, "a.name") == ["Ana Silva", "Ben Cole"]
    asked, jobs, *_ = compared.cssselect("tbody tr")
    assert texts(asked, "td") == ["SQL listed only", "Not found in the resume"]
    nurse = jobs.cssselect("td")[1].cssselect("button")[0]
    assert texts(page(client, nurse.get("data-evidence")), ".source mark") == ["Staff Nurse"]

    assert "Select 2 to 5 applicants, not 1" in client.get(address, {"application": ana.pk}).text
    more = [apply_with(opening, resume_text(f"Cleo {name}")).pk for name in ("Ash", "Birch", "Elm", "Oak")]
    assert client.get(address, {"application": [ana.pk, ben.pk, *more]}).status_code == 400
    elsewhere = apply(outsider.memberships.get().opening, "Otto Berg")
    assert client.get(address, {"application": [ana.pk, elsewhere.pk]}).status_code == 404


def test_a_manager_gets_counts_of_those_shared_and_no_controls(client, opening, recruiter, manager):
    ana, _ = apply(opening, "Ana Silva"), apply(opening, "Ben Cole")
    add_column(client, opening, "skill", "Budgeting")
    teams.share(recruiter, Application.objects.filter(pk=ana.pk), opening.memberships.filter(user=manager))
    client.force_login(manager)
    grid = page(client, opening.get_absolute_url())
    assert texts(grid, "a.name") == ["Ana Silva"]
    assert texts(grid, ".counts a")[0] == "1 found"
    assert not grid.cssselect("#add-column, [data-stage-of], [data-upload], [name=action]")
    assert texts(page(client, "/"), "tbody .strong, tbody .count, tbody .stage") == [
        "Depot manager",
        "1 applicant",
        "New 1",
    ]


def test_no_page_makes_more_queries_for_more_rows_or_columns(client, opening):
    first = apply(opening, "Ana Silva")
    apply(opening, "Ben Cole")
    add_column(client, opening, "skill", "Budgeting")
    query = {f"c{opening.columns.get().pk}": "found", "q": "lorries"}
    add_column(client, opening, "skill", "SQL")
    addresses = [opening.get_absolute_url(), "/search/", first.uploads.get().get_absolute_url()]
    addresses += [reverse("export", args=[opening.pk, "xlsx"]), "/"]

    def counts():
        found = []
        for address in addresses:
            assert client.get(address, query).status_code == 200  # the first visit marks a resume as seen
            with CaptureQueriesContext(connection) as captured:
                client.get(address, query)
            found.append(len(captured))
        return found

    few = counts()
    for name in ("Cleo", "Dev", "Eva", "Finn", "Gus", "Hana"):
        apply(opening, f"{name} Marsh")
        add_column(client, opening, "search", f"{name} OR title:analyst")
    assert len(listed(client, opening, **query)) == 8
    assert counts() == few
