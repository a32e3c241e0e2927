from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from recruiter.models import Fact, Skill
from recruiter.processing import vocabulary
from tests.support.steps import send, work_off

LIST, ADD, IMPORT = (f"/admin/recruiter/skill/{page}" for page in ("", "add/", "import/"))
RESUME = (
    b"Ada Okafor\n\nExperience\nPorter, Elm Lodge Ltd, 2019 - 2021\n- Ran the Rotamatic and k8s every day\n"
)
ESCO = 'conceptType,preferredLabel,altLabels\nskill,operate hoists,"use hoists\nhoist operation"\n'
ONET = (
    "O*NET-SOC Code\tExample\tCommodity Title\n"
    "11-1011.00\tChef\tConfiguration software\n"
    "11-1021.00\tChef\tConfiguration software\n"
    "11-1021.00\tPython\tLanguages\n"
)


@pytest.fixture
def browser(client, admin):
    client.force_login(admin)
    return client


def mentions(opening):
    send(opening, {"cv.txt": RESUME})
    work_off()
    return [(fact.value, fact.evidence.canonical) for fact in Fact.objects.filter(kind="skill.mention")]


def upload(browser, data):
    return browser.post(IMPORT, {"file": SimpleUploadedFile("skills.csv", data)}, follow=True).text


def test_a_skill_that_an_admin_adds_is_found_in_prose_by_its_alias(browser, opening):
    browser.post(ADD, {"name": "Rota planning", "aliases": "Rotamatic", "in_use": "on"})
    assert mentions(opening) == [("Rotamatic", "Rota planning"), ("k8s", "Kubernetes")]


def test_a_built_in_skill_can_be_taken_out_of_use_and_stays_out(browser, opening):
    browser.get(LIST)
    browser.post(
        f"{LIST}{Skill.objects.get(name='Kubernetes').pk}/change/", {"name": "Kubernetes", "aliases": "k8s"}
    )
    browser.get(LIST)
    assert mentions(opening) == []


def test_a_name_that_is_there_already_is_refused(browser):
    browser.get(LIST)
    assert "Node.js is in the vocabulary already" in browser.post(ADD, {"name": "NODE.JS"}).text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_esco_file_adds_skills_with_their_aliases(browser, encoding):
    assert "Skills added: 1." in upload(browser, ESCO.encode(encoding))
    assert vocabulary.current().spellings("Hoist operation") == (
        "operate hoists",
        "use hoists",
        "hoist operation",
    )


def test_an_onet_file_adds_each_new_skill_once_and_distrusts_single_words(browser):
    assert "Skills added: 1. Known already: 1." in upload(browser, ONET.encode())
    assert "Chef" in vocabulary.current().exact
    assert "Skills added: 0." in upload(browser, ONET.encode())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"a,b\n1,2\n", "names no column of skills"),
        (b"PK\x03\x04", "ZIP or an Excel file"),
        (b"name\n", "no skills"),
    ],
)
def test_a_file_that_is_no_list_of_skills_is_refused_with_the_cause(browser, data, cause):
    assert cause in upload(browser, data)
    assert not Skill.objects.exists()


def test_only_admins_change_the_vocabulary(client, recruiter):
    client.force_login(recruiter)
    upload(client, ESCO.encode())
    assert not Skill.objects.exists()


RIVALS = (
    "preferredLabel,skillType,altLabels\n"
    "hotel software,knowledge,Roomwise | Keydesk | legacy software | software hotel\n"
    "use rota tools,skill/competence,use Shiftly tools | operate rota tools\n"
)


def test_an_import_makes_nobody_match_a_rival_product(browser, opening):
    send(opening, {"Ada Okafor.txt": b"Ada Okafor\n\nSkills\nKeydesk, Excel, SQL"})
    work_off()
    upload(browser, RIVALS.encode())
    assert "Ada Okafor" in browser.get("/search/?q=skill:Keydesk").text
    assert "Ada Okafor" not in browser.get("/search/?q=skill:Roomwise").text
    assert vocabulary.current().spellings("hotel software") == ("hotel software", "software hotel")
    assert vocabulary.current().spellings("use rota tools") == ("use rota tools", "operate rota tools")


@pytest.mark.parametrize(("name", "is_escos"), [("hotel software", True), ("Hotel software", False)])
def test_an_upgrade_corrects_what_was_imported_from_esco(db, name, is_escos):
    Skill.objects.create(
        name=name, key="hotelsoftware", aliases="!Keydesk\nhotels software", origin="imported"
    )
    import_module("recruiter.migrations.0006_related_skills").mark_related(apps, None)
    assert vocabulary.current().spellings(name) == (name, *["Keydesk"] * (not is_escos), "hotels software")
    assert "Keydesk" in Skill.objects.get().aliases


def test_rows_that_are_left_out_are_counted_and_named(browser):
    said = upload(browser, f"name,aliases\nRotas,\n,orphan\n{'x' * 201},\n\nrotas,shifts\n".encode())
    assert "Rows left out: 3. Row 3 has no name. Row 4 is longer than 200 characters." in said
    assert "Row 6, “rotas”, repeats “Rotas”." in said
