import pytest

from tests.support.pages import one_column, values
from tests.support.rules import claims_of

BODY = """
mail@example.org
#Experience
*Staff Nurse\t2019 - 2023
Harlow General Hospital
#Skills
Triage, Wound care
"""


@pytest.mark.parametrize(
    "name",
    [
        "Emily Baker",
        "R. V. Meenakshi",
        "Wulandari",
        "José-María Núñez",
        "ANA DE LA CRUZ",
        "May Cook",
        "Ruby Singer",
        "Victoria French",
    ],
)
def test_names_from_any_culture_are_read_alike_and_change_no_other_fact(name):
    def read(name):
        return [(claim.kind, claim.value) for claim in claims_of(one_column(f"!{name}{BODY}"))]

    assert read(name) == [("name", name), *read("John Smith")[1:]]


def test_only_the_applicants_own_phone_and_email_are_facts():
    claims = claims_of("""Ada Okafor
        ID 001 1995
        Tel: 0113 496 0000   Fax: 0113 496 0001
        2014 - 2018 | ada@example.org

        References
        Dr Ian Reid, 0113 496 0999, reid@example.org""")
    assert (values(claims, "phone"), values(claims, "email")) == (["0113 496 0000"], ["ada@example.org"])


def test_personal_details_are_never_facts():
    claims = claims_of("Ada Okafor\nBorn: 3 May 1990, Lagos\nNationality: French\nGender: female")
    assert [claim.value for claim in claims] == ["Ada Okafor"]


@pytest.mark.parametrize(
    "top",
    [
        "SALES\n\nSummary\nCheerful and punctual\n\nSkills\n- Cash Handling\n- Rotas",
        "Ward Clerk\n\nProfile\nEnergetic, tidy and kind",
        "Experience\nCook, Elm Ltd, 2022 - 2023\n\nReferences\nIan Reid\nian.reid@example.org",
    ],
)
def test_a_resume_with_no_name_is_given_none(top):
    assert values(claims_of(top), "name") == []


@pytest.mark.parametrize(
    ("address", "location"),
    [
        ("12 Mill Road, Spokane, WA 99201", "Spokane, WA"),
        ("4410 Mill Road Spokane WA 99201", "Spokane WA"),
        ("Mühlweg 3, 34587 Felsberg", "Felsberg"),
        ("Kendal | ada@example.org", "Kendal"),
        ("Campinas/SP", "Campinas/SP"),
        ("주소: 부산광역시 해운대구 달맞이길 12", "부산광역시 해운대구"),
    ],
)
def test_the_location_is_the_town_without_the_street(address, location):
    assert values(claims_of(f"Ada Okafor\n{address}"), "location") == [location]
