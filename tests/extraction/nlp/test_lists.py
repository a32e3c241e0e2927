import pytest

from extraction.claims import Kind
from tests.support.pages import one_column, values
from tests.support.rules import claims_of


def test_every_kind_of_fact_is_read():
    pdf = one_column("""
        !Ada Okafor
        Leeds, UK | +44 113 496 0000 | ada@example.org | example.org/ada
        #Experience
        *Analyst\t2019 - 2023
        Elm Ltd
        - Wrote reports in SQL
        #Education
        *BSc Physics\t2015 - 2018
        Leeds University
        #Skills
        Excel, Python
        #Languages
        Igbo (native)
        #Certifications
        Certified Scrum Master, 2020
        #Awards
        Analyst of the Year, 2021
        #Projects
        *Tide tables
        #Publications
        Okafor, A. Tides of the Humber
    """)
    assert {claim.kind for claim in claims_of(pdf)} == set(Kind)


def test_a_section_of_one_line_is_read():
    assert values(claims_of("Ada Okafor\nCertifications: Registered Nurse"), "certification") == [
        "Registered Nurse"
    ]


@pytest.mark.parametrize(
    ("listed", "skills"),
    [
        ("Butchery, Sauces, and Health and safety", ["Butchery", "Sauces", "Health and safety"]),
        ("Kitchen: Butchery | Sauces\nOther: Rotas", ["Butchery", "Sauces", "Rotas"]),
        ("- Butchery (expert)\n- Sauces – 5 years", ["Butchery", "Sauces"]),
        ("Python (NumPy, pandas), C++, C#, .NET", ["Python", "NumPy", "pandas", "C++", "C#", ".NET"]),
        ("Rotas // Stock control // Menus", ["Rotas", "Stock control", "Menus"]),
        (
            "Rotas, Menus, Costing, Wine, Pricing of set menus for weddings and wakes",
            ["Rotas", "Menus", "Costing", "Wine", "Pricing of set menus for weddings and wakes"],
        ),
        ("Proficient in Excel and Word.", ["Excel", "Word"]),
        ("Butchery\nLanguages: French, Igbo\nHobbies: Chess, Running", ["Butchery"]),
    ],
)
def test_listed_skills_come_from_the_list_itself(listed, skills):
    assert values(claims_of(f"Ada Okafor\n\nSkills\n{listed}"), "skill") == skills


def mentions(*lines):
    bullets = "\n".join(f"- {line}" for line in lines)
    claims = claims_of(f"Ada Okafor\n\nExperience\nAnalyst, Elm Ltd, 2019 - 2023\n{bullets}")
    return [claim.canonical for claim in claims if claim.kind == "skill.mention"]


def test_short_skills_are_not_found_in_other_words():
    assert (
        mentions(
            "Led R&D for Grade C stock and the go-to-market plan", "Go live was on time", "Made it excel"
        )
        == []
    )


def test_short_skills_are_found_in_company():
    assert mentions("Wrote services in Go", "Ported C, R and JavaScript code to k8s") == [
        "Go",
        "C",
        "R",
        "JavaScript",
        "Kubernetes",
    ]


def test_a_denied_skill_is_not_a_mention():
    assert mentions("No experience with Java, but shipped Kotlin", "Had no downtime using Docker") == [
        "Kotlin",
        "Docker",
    ]


def test_a_skill_named_in_two_jobs_is_a_mention_in_each():
    claims = claims_of(
        "Ada Okafor\n\nExperience\nAnalyst, Elm, 2021\n- Used SQL\nClerk, Oak, 2019\n- Used SQL"
    )
    assert [(claim.entry, claim.value) for claim in claims if claim.kind == "skill.mention"] == [
        ("job-1", "SQL"),
        ("job-2", "SQL"),
    ]


@pytest.mark.parametrize(
    ("listed", "names"),
    [
        (
            "Crane Operator Licence, Ridge Training, Erie, PA\nFire Marshal, Red Cross, York",
            ["Crane Operator Licence", "Fire Marshal"],
        ),
        ("Food Hygiene (2021); Fire Marshal (2022)", ["Food Hygiene", "Fire Marshal"]),
        ("Ohio Nursing License No. 482910", ["Ohio Nursing License"]),
        ("Certified Welder (CW) | Welding Society | 2020", ["Certified Welder (CW)"]),
    ],
)
def test_a_certificate_is_named_without_its_issuer_town_or_number(listed, names):
    assert values(claims_of(f"Ada Okafor\n\nCertifications\n{listed}"), "certification") == names


def test_a_spoken_language_is_found_outside_a_list_of_them():
    claims = claims_of("Ada Okafor\n\nProfile\nCook trained in French cuisine. Fluent in Polish and Czech.")
    assert values(claims, "language") == ["Polish", "Czech"]
