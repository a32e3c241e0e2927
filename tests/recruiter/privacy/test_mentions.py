"""Erasure offers every possible mention, and takes out the ticked ones alone."""

import lxml.html
import pytest

from recruiter.models import Note, Person, Upload
from recruiter.privacy import erasing
from tests.support.applicants import texts
from tests.support.built_facts import applicant, person
from tests.support.files import zip_of
from tests.support.steps import send


@pytest.fixture
def write(admin, opening):
    other = applicant(
        opening, "Good at problem solving and as a backend developer here.", file_name="other.txt"
    )
    return lambda text: other.notes.create(text=text, written_by=admin)


def offered(application):
    return {each.excerpt[1]: each.hit.sure for each in erasing.mentions_of(None, [application.person_id])}


def form_of(client, application):
    address = f"/applications/{application.pk}/personal-data/"
    form = lxml.html.fromstring(client.get(address).text).cssselect("form.card")[0]
    fields = {"sure": ["on"]}
    for name, value in form.form_values():
        fields.setdefault(name, []).append(value)
    return address, form, fields


def test_whole_identifiers_are_sure_and_parts_of_them_are_only_offered(opening, write):
    ann = person(opening, "Ann Young", "ayoung84@example.org", "+44 20 7946 0123")
    write("Knows ann young. Ann rang from (020) 7946-0123, then 946 0123. Won the Young Engineer award.")
    write("Try ayoung84@example.org, ann.young@work.example or ayoung84 on chat. Planned 79460123999.")
    assert offered(ann) == {
        "ann young": True,
        "(020) 7946-0123": True,
        "ayoung84@example.org": True,
        "ann.young@work.example": True,
        "ayoung84": True,
        "Ann": False,
        "946 0123": False,
        "Young": False,
    }


def test_the_ticked_words_go_and_the_others_stay(client, admin, opening, write):
    ann, note = person(opening, "Ann Young"), write("Ann Young agrees. Ann won the Young Engineer award.")
    client.force_login(admin)
    address, form, fields = form_of(client, ann)
    assert texts(form, ".mentions mark") == ["Ann Young", "Ann", "Young"]
    fields["mention"].append(form.cssselect("[name=mention]")[1].get("value"))
    assert "1 possible mention was left" in client.post(address, fields, follow=True).text
    note.refresh_from_db()
    assert note.text == "[erased] agrees. [erased] won the Young Engineer award."

    second_click = client.post(address, fields, follow=True)
    assert second_click.redirect_chain == [(opening.get_absolute_url(), 302)]
    assert "The person was erased" in second_click.text


def test_a_mention_that_came_after_the_page_is_shown_before_anything_is_erased(client, admin, opening, write):
    ann = person(opening, "Ann Young")
    client.force_login(admin)
    address, _, fields = form_of(client, ann)
    write("Ann Young rang.")
    assert "did not list" in client.post(address, fields).text
    assert Person.objects.count() == 2


@pytest.mark.parametrize("misread", ["Problem solving", "Problem Solving"])
def test_a_misread_name_takes_no_words_from_others(opening, write, misread):
    write("Strong at Problem Solving.")
    wrong = person(opening, misread, file_name="cv.txt")
    assert offered(wrong) == {"Problem Solving": False}
    erasing.erase(None, [wrong.person_id])
    assert Note.objects.get().text == "Strong at Problem Solving."


@pytest.mark.parametrize(
    ("file_name", "expected"),
    [
        ("CV_Noor_Haddad (2).pdf", {"Noor Haddad": True}),
        ("Backend Developer.pdf", {"Backend Developer": False}),
    ],
)
def test_an_unreadable_file_gives_its_own_name(opening, write, file_name, expected):
    write("Referred by Noor Haddad, as a Backend Developer.")
    assert offered(send(opening, {file_name: b"%PDF-1.7 cut off"}).uploads.get().application) == expected


def test_a_zip_with_the_surname_in_its_name_is_one_line_and_asks_about_nobody(client, admin, opening):
    west = person(opening, "Dana West")
    files = {f"{number}.txt": f"Resume {number}".encode() for number in range(12)}
    send(opening, {"South West applicants.zip": zip_of(files)})
    client.force_login(admin)
    address, form, fields = form_of(client, west)
    assert (texts(form, "[type=radio]"), len(form.cssselect("[name=mention]"))) == ([], 1)

    fields["mention"] = [form.cssselect("[name=mention]")[0].get("value"), *["stale"] * 1500]
    client.post(address, fields)
    assert Upload.objects.filter(name__startswith="South [erased] applicants.zip/").count() == 12
    assert Person.objects.count() == 12
