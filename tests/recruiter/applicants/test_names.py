import csv
import io
import json
import zipfile
from importlib import import_module

import pytest
from django.db import connection

from recruiter.models import Person
from recruiter.review import decisions
from tests.support.applicants import listed, page, texts
from tests.support.built_facts import Said, applicant, person, resume_of


@pytest.fixture
def doubtful(client, recruiter, opening):
    client.force_login(recruiter)
    facts = [Said("name", "Energetic", flag="one-reading")]
    return applicant(opening, "Energetic\nand reliable cook", facts, file_name="cook 17.txt")


def test_a_doubtful_name_gives_way_to_the_files_name_on_pages_and_in_exports(client, opening, doubtful):
    assert listed(client, opening) == ["cook 17.txt"]
    for address in (doubtful.get_absolute_url(), f"/applications/{doubtful.pk}/personal-data/"):
        assert texts(page(client, address), "h1") == ["cook 17.txt"]
    moved = client.post("/stage/", {"stage": "offer", "application": doubtful.pk}, follow=True)
    assert "Moved cook 17.txt to Offer" in moved.text

    sheet = client.get(f"/openings/{opening.pk}/export/csv/").getvalue().decode("utf-8-sig")
    assert [row["Applicant"] for row in csv.DictReader(io.StringIO(sheet))] == ["cook 17.txt"]
    archive = zipfile.ZipFile(io.BytesIO(client.get(f"/openings/{opening.pk}/export/json/").getvalue()))
    assert "name" not in json.loads(archive.read(f"{doubtful.pk} cook 17.json"))["basics"]


def test_a_confirmed_name_is_shown(client, admin, opening, doubtful):
    name = resume_of(doubtful).facts.get()
    decisions.accept(admin, name, name.version)
    assert listed(client, opening) == ["Energetic"]


def test_the_order_by_name_follows_what_is_shown(client, opening, doubtful):
    person(opening, "Dara Quinn")
    person(opening, "Ben Cole")
    assert listed(client, opening, order="name") == ["Ben Cole", "cook 17.txt", "Dara Quinn"]


def test_an_upgrade_takes_back_the_doubtful_names_that_were_stored(opening, doubtful):
    person(opening, "Ben Cole")
    Person.objects.filter(name="").update(name="Energetic")
    with connection.cursor() as cursor:
        cursor.execute(import_module("recruiter.migrations.0005_trusted_names").NAMES)
    assert sorted(Person.objects.values_list("name", flat=True)) == ["", "Ben Cole"]
