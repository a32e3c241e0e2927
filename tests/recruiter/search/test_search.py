import pytest
from django.db import connection
from django.urls import reverse

from extraction.skills import built_in
from recruiter.accounts import teams
from recruiter.indexing import store
from recruiter.models import Application, Fact, IndexedResume, Skill, Upload
from recruiter.review import decisions
from recruiter.search import lookup
from recruiter.search.query import Query
from recruiter.search.syntax import parse
from tests.support.applicants import apply, listed, page, searched, texts

SEARCH = "/search/"


@pytest.fixture
def first_names(client, opening):
    """Searches everywhere and in the opening, which have to agree."""

    def find(query):
        everywhere = searched(client, query)
        assert sorted(listed(client, opening, q=query)) == everywhere
        return " ".join(name.split()[0] for name in everywhere)

    return find


def test_languages_with_like_names_are_told_apart(opening, first_names):
    apply(opening, "Ana Silva", skills="C, Java, R")
    apply(opening, "Ben Cole", skills="C++, JavaScript, Golang")
    apply(opening, "Cleo Marsh", skills="C#, ASP.NET, Objective-C", duty="Wrote services in Go for payroll.")
    apply(opening, "Dev Patel", duty="Helped R&D and C-level staff go to market, for a net gain at Google.")
    expected = {"c": "Ana", "C++": "Ben", "c#": "Cleo", ".NET": "Cleo", "R": "Ana", "go": "Ben Cleo"}
    expected |= {"java": "Ana", "JAVASCRIPT": "Ben", "js": "Ben", '"go to market"': "Dev", "net": "Dev"}
    assert {query: first_names(query) for query in expected} == expected


def test_phrases_fields_and_operators_narrow_a_search(opening, first_names):
    apply(opening, "Ana Silva", title="Senior Software Engineer", skills="Python, SQL, Docker")
    apply(
        opening, "Ben Cole", title="Senior Software Architect", duty="Hired a software engineer for Python."
    )
    apply(
        opening, "Cleo Marsh", employer="Leeds Bakery Ltd", degree="B.Sc. in Geography", languages="Deutsch"
    )
    expected = {
        '"software engineer"': "Ana Ben",
        '"senior software engineer"': "Ana",
        '"engineer software"': "",
        "title:engineer": "Ana",
        "employer:leeds": "Cleo",
        "school:leeds": "Ana Ben Cleo",
        "(docker OR bakery) AND NOT sql": "Cleo",
        "NOT python": "Cleo",
        "archit*": "Ben",
        "degree:bachelor": "Cleo",
        "language:german": "Cleo",
        "ben.cole@example.org": "Ben",
    }
    assert {query: first_names(query) for query in expected} == expected


def test_accents_russian_endings_and_japanese_without_spaces_do_not_matter(client, opening, first_names):
    apply(opening, "Ana Silva", duty="Opened the Zürich café.")
    apply(opening, "Ben Cole", duty="Руководил разработчиками в Москве.")
    apply(opening, "Cleo Marsh", duty="東京都でPythonによる機械学習システムの開発を担当")
    expected = {"ZURICH cafe": "Ana", "москва разработчик": "Ben", "開発": "Cleo", "東京": "Cleo", "発開": ""}
    expected |= {"python システム": "Cleo", '"machine learning"': "Cleo", "システム開発": ""}
    assert {query: first_names(query) for query in expected} == expected
    assert texts(page(client, SEARCH, q="москва OR 東京"), ".result-list mark") == ["東京", "Москве"]


def test_aliases_are_applied_and_shown_and_follow_the_admins_vocabulary(client, opening):
    apply(opening, "Ana Silva", duty="Moved the depot's systems to Kubernetes and Lorrymaster.")
    results = page(client, SEARCH, q="k8s")
    assert "k8s also finds Kubernetes" in texts(results, ".read-as")[0]
    assert texts(results, ".result-list mark") == ["Kubernetes"]
    assert texts(results, ".place") == ["used at Harlow Freight Ltd, Mar 2020 to present"]
    assert searched(client, "LMX") == []
    Skill.objects.create(name="Lorrymaster", key="lorrymaster", aliases="LMX")
    assert searched(client, "LMX") == ["Ana Silva"]


def test_an_unstable_fact_and_its_rival_are_found_and_exclude_nobody(client, disputed, first_names):
    assert first_names("title:logistics") == first_names("title:supervisor") == "Maren"
    assert first_names("NOT title:supervisor") == "Maren"
    assert "Needs a look" in texts(page(client, SEARCH, q="title:logistics"), ".place")[0]


def test_search_follows_a_reviewers_decision_and_its_undoing(admin, resume, first_names):
    fact = resume.facts.get(value="Transport Planner")
    decision = decisions.reject(admin, fact, fact.version)
    assert (first_names("title:planner"), first_names("planner")) == ("", "Maren")
    decisions.undo(admin, decision)
    assert first_names("title:planner") == "Maren"


def test_one_applicants_files_are_searched_together(opening, first_names):
    ana, second = (
        apply(opening, "Ana Silva", skills="Python, SQL"),
        apply(opening, "Ana Silva", skills="Docker, Git"),
    )
    Upload.objects.filter(application=second).update(application=ana)
    second.delete()
    assert (first_names("python docker"), first_names("python NOT docker")) == ("Ana", "")


def test_a_text_with_too_many_words_for_the_index_is_still_found(opening, first_names, monkeypatch):
    monkeypatch.setattr(store, "MOST_LEXEME_BYTES", 100)
    apply(opening, "Ana Silva")
    assert IndexedResume.objects.get().lexemes == "'!overlong'"
    assert (first_names("lorries"), first_names("tractors")) == ("Ana", "")


def test_results_come_latest_first_or_by_name(client, opening, recruiter):
    for name in ("Ben Cole", "Cy Young", "Ana Silva"):
        apply(opening, name)
    client.force_login(recruiter)
    assert texts(page(client, SEARCH, q="lorries"), "a.name") == ["Ana Silva", "Cy Young", "Ben Cole"]
    by_name = page(client, SEARCH, q="lorries", order="name")
    assert texts(by_name, "a.name") == ["Ana Silva", "Ben Cole", "Cy Young"]


def test_alternatives_share_one_lookup_in_the_gin_index(resume):
    found = lookup.select(Query(parse('skill:sql OR "fleet of forty"'), built_in()))
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off")
        cursor.execute(f"EXPLAIN {found.text}", found.parameters)
        plan = "\n".join(line for (line,) in cursor.fetchall())
    assert plan.count("Index Scan on resume_lexemes") == plan.count("on recruiter_indexedresume") == 2


def test_people_find_only_whom_they_may_see(client, opening, recruiter, manager, outsider):
    ana, _ = apply(opening, "Ana Silva"), apply(opening, "Ben Cole")
    teams.share(recruiter, Application.objects.filter(pk=ana.pk), opening.memberships.filter(user=manager))
    for user, names in [(recruiter, ["Ana Silva", "Ben Cole"]), (manager, ["Ana Silva"]), (outsider, [])]:
        client.force_login(user)
        assert searched(client, "lorries") == searched(client, "NOT tractors") == names


def test_a_malformed_query_is_explained_and_lists_nobody(client, opening, resume):
    for address in (SEARCH, opening.get_absolute_url()):
        results = page(client, address, q="(sql")
        assert "is not closed" in texts(results, "#query-problem")[0]
        assert not results.cssselect("a.name")
    assert client.get(reverse("export", args=[opening.pk, "csv"]), {"q": "(sql"}).status_code == 400


def test_markup_in_a_resume_or_a_query_stays_text(client, opening):
    apply(opening, "Ana Silva", duty="Fixed <img src=x> faults")
    results = page(client, SEARCH, q='"<img src=x>"')
    assert "< img src=x > faults" in texts(results, ".quote")[0]
    assert not results.cssselect("main img")
    opening.columns.create(kind="skill", text='"><img src=x> OR faults')
    grid = page(client, opening.get_absolute_url())
    assert "< img src=x > faults" in texts(grid, ".quote")[0]
    assert not grid.cssselect("main img")


def test_deleting_a_person_takes_their_words_out_of_the_index(resume):
    assert "okafor" in IndexedResume.objects.get().words
    resume.person.delete()
    assert not IndexedResume.objects.exists()
    assert not Fact.objects.exists()
