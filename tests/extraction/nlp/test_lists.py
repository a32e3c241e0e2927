import pytest

from extraction.claims import Kind
from tests.support.pages import facts_of, one_column, values

BODY = """
mail@example.org
#Experience
*Staff Nurse\t2019 - 2023
Harlow General Hospital
#Skills
Triage, Wound care
"""


@pytest.mark.parametrize(
    "name", ["Emily Baker", "R. V. Meenakshi", "Wulandari", "José-María Núñez", "ANA DE LA CRUZ", "May Cook"]
)
def test_names_from_any_culture_are_read_alike_and_change_no_other_fact(name):
    def read(name):
        return [(fact.kind, fact.value, fact.state) for fact in facts_of(one_column(f"!{name}{BODY}"))]

    assert read(name) == [("name", name, "verified"), *read("John Smith")[1:]]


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
    assert {fact.kind for fact in facts_of(pdf)} == set(Kind)


def test_only_the_applicants_own_phone_and_email_are_facts():
    facts = facts_of("""Ada Okafor
        ID 001 1995
        Tel: 0113 496 0000   Fax: 0113 496 0001
        2014 - 2018 | ada@example.org

        References
        Dr Ian Reid, 0113 496 0999, reid@example.org""")
    assert (values(facts, "phone"), values(facts, "email")) == (["0113 496 0000"], ["ada@example.org"])


def test_personal_details_are_never_facts():
    facts = facts_of("Ada Okafor\nBorn: 3 May 1990, Lagos\nNationality: French\nGender: female")
    assert [fact.value for fact in facts] == ["Ada Okafor"]


def test_a_section_of_one_line_is_read():
    assert values(facts_of("Ada Okafor\nCertifications: Registered Nurse"), "certification") == [
        "Registered Nurse"
    ]


@pytest.mark.parametrize(
    ("listed", "skills"),
    [
        ("Butchery, Sauces, and Health and safety", ["Butchery", "Sauces", "Health and safety"]),
        ("Kitchen: Butchery | Sauces\nOther: Rotas", ["Butchery", "Sauces", "Rotas"]),
        ("- Butchery (expert)\n- Sauces – 5 years", ["Butchery", "Sauces"]),
        ("Python (NumPy, pandas), C++, C#, .NET", ["Python (NumPy, pandas)", "C++", "C#", ".NET"]),
        ("Proficient in Excel and Word.", ["Excel", "Word"]),
        ("Butchery\nLanguages: French, Igbo\nHobbies: Chess, Running", ["Butchery"]),
    ],
)
def test_listed_skills_come_from_the_list_itself(listed, skills):
    assert values(facts_of(f"Ada Okafor\n\nSkills\n{listed}"), "skill") == skills


def mentions(*lines):
    bullets = "\n".join(f"- {line}" for line in lines)
    facts = facts_of(f"Ada Okafor\n\nExperience\nAnalyst, Elm Ltd, 2019 - 2023\n{bullets}")
    return [fact.canonical for fact in facts if fact.kind == "skill.mention"]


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
    facts = facts_of("Ada Okafor\n\nExperience\nAnalyst, Elm, 2021\n- Used SQL\nClerk, Oak, 2019\n- Used SQL")
    assert [(fact.entry, fact.value) for fact in facts if fact.kind == "skill.mention"] == [
        ("job-1", "SQL"),
        ("job-2", "SQL"),
    ]
