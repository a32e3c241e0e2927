"""What comes with a share: the cover message, and the columns."""

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from recruiter.grid import columns
from recruiter.models import Role, Share
from recruiter.views.exports import FORMATS
from tests.support.applicants import listed, page, texts
from tests.support.built_facts import person
from tests.support.downloads import unpacked
from tests.support.masking import mask
from tests.support.sharing import answer, client_of, share, shared_page


@pytest.fixture
def two(opening):
    return [person(opening, name) for name in ("Ines Quillfeather", "Tomas Thistlewood")]


def pages_of(user, applications):
    """Each page and export that shows these applicants, by route."""
    client, opening, first = client_of(user), applications[0].opening, applications[0]
    addresses = {route: reverse(route, args=[opening.pk]) for route in ("opening", "shared", "compare")}
    addresses |= {route: reverse(route, args=[first.pk]) for route in ("application", "evidence", "notes")}
    addresses |= {format: reverse("export", args=[opening.pk, format]) for format in FORMATS}
    found = {}
    for name, address in addresses.items():
        body = client.get(
            address, {"application": [each.pk for each in applications]}, follow=True
        ).getvalue()
        found[name] = b"".join(data for _, data in unpacked(body)).decode(errors="replace")
    return found


def having(word, pages):
    return {name for name, text in pages.items() if word in text}


def ticks(manager, *chosen):
    return {"manager": manager.pk, "columns-for": manager.pk, f"columns-{manager.pk}": [c.pk for c in chosen]}


def test_a_column_that_was_not_chosen_is_on_no_page_and_in_no_export(recruiter, manager, opening, two):
    shown, kept_back = (opening.columns.create(kind="skill", text=text) for text in ("Zymurgy", "Falconry"))
    hidden = opening.columns.create(kind="skill", text="Lepidoptery", for_managers=False)
    share(recruiter, two, **ticks(manager, shown, hidden))
    share(recruiter, two)
    opening.columns.create(kind="skill", text="Campanology")

    pages, client = pages_of(manager, two), client_of(manager)
    assert having("Zymurgy", pages) >= {"opening", "shared", "compare", "csv", "xlsx", "json", "zip"}
    assert [having(word, pages) for word in ("Falconry", "Lepidoptery", "Campanology")] == [set()] * 3
    assert client.get(reverse("evidence", args=[two[0].pk]), {"column": kept_back.pk}).status_code == 404
    # Nor does a filter tell what is in it.
    assert [len(listed(client, opening, **{f"c{each.pk}": "found"})) for each in (shown, kept_back)] == [0, 2]


def test_each_manager_keeps_their_own_choice_when_columns_change(recruiter, manager, opening, two):
    def headings(user):
        return sorted(set(texts(shared_page(user, opening), "dt")))

    mona = opening.memberships.create(user=User.objects.create(username="mona"), role=Role.MANAGER).user
    sql, excel = (opening.columns.create(kind="skill", text=text) for text in ("SQL", "Excel"))
    share(recruiter, two, **ticks(manager, sql))
    share(recruiter, two, **ticks(mona, sql, excel))
    columns.edit(sql, columns.typed("skill", "Python"), keep_answers=False)
    opening.columns.create(kind="skill", text="Docker")
    assert (headings(manager), headings(mona)) == (["Python"], ["Docker", "Excel", "Python"])
    share(recruiter, two, **ticks(manager))
    assert headings(manager) == []


def test_a_cover_message_is_text_and_for_its_manager_alone(recruiter, manager, opening, two):
    mona = opening.memberships.create(user=User.objects.create(username="mona"), role=Role.MANAGER).user
    assert "Shorten it to 2000" in share(recruiter, two, manager=manager.pk, message="x" * 2001)
    assert not Share.objects.exists()
    share(recruiter, two, manager=manager.pk, message="<i>Urgent</i> & short")
    share(recruiter, two, manager=[manager.pk, mona.pk])

    for address in (
        opening.get_absolute_url(),
        reverse("shared", args=[opening.pk]),
        two[0].get_absolute_url(),
    ):
        assert texts(page(client_of(manager), address), ".cover .written") == ["<i>Urgent</i> & short"]
    assert having("Urgent", pages_of(recruiter, two)) >= {"notes"}
    assert having("Urgent", pages_of(mona, two)) == set()


def test_a_message_and_a_comment_name_no_masked_applicant(recruiter, manager, opening, two):
    words = "Quillfeather is calmer than Thistlewood"
    share(recruiter, two, message=words)
    answer(manager, two[0], "discuss", "Ring Quillfeather on +44 20 7946 0001")
    assert having("Quillfeather", pages_of(manager, two)) >= {"opening", "shared", "application", "notes"}
    mask(opening)

    for user in (recruiter, manager):
        pages = pages_of(user, two)
        assert having("is calmer than", pages) >= {"application"}
        assert having("Ring ", pages) >= {"shared", "notes"}
        assert [having(word, pages) for word in ("Quillfeather", "Thistlewood", "7946")] == [set()] * 3
    said = share(recruiter, two[:1]) + answer(manager, two[0], "pass", "Not Quillfeather")
    assert f"Applicant {two[0].pk}" in said
    assert "Quillfeather" not in said
