import pytest

from extraction.questions.asking import read_question
from extraction.questions.credentials import Credential, CredentialQuestion, Credentials


def studied(degree, when="2012 - 2015"):
    return f"EDUCATION\n{degree}, University of York\n{when}\n"


def certified(line):
    return f"CERTIFICATIONS\n{line}\n"


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("CPA", certified("Certified Public Accountant, Ohio")),
        ("Is a Certified Public Accountant", "SUMMARY\nLicensed C.P.A. with a love of ledgers.\n"),
        ("Has a food hygiene certificate", certified("ServSafe Manager, 2022")),
        ("Valid driver's license", certified("Drivers licence (clean)")),
        ("Holds a crane licence", "SKILLS\nLicensed crane operator\n"),
        ("PMP or PRINCE2 certification", certified("Project Management Professional")),
        ("bachelor's or higher", studied("M. Sc. Physics")),
        ("Has a bachelor's degree or higher", studied("B.A. History")),
        ("Has a master's degree", studied("MA History")),
        ("Master's degree in physics or chemistry", studied("Master of Science in Chemistry")),
    ],
)
def test_a_credential_that_is_held_is_found(ask, question, text):
    answer = ask(question, text)

    assert (answer.finding, answer.quotes[0].standing) == ("found", "held")


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("CPA", certified("CPA candidate")),
        ("CPA", "SUMMARY\nCurrently working towards the CPA license.\n"),
        ("CPA", certified("Passed two sections of the CPA exam")),
        ("MBA", studied("MBA", "2024 - 2027")),
    ],
)
def test_studying_counts_only_where_the_question_says_so(ask, question, text):
    strict, lenient = ask(question, text), ask(f"{question} or working towards it", text)

    assert (strict.finding, strict.quotes[0].standing, lenient.finding) == (
        "needs-a-look",
        "studying",
        "found",
    )


@pytest.mark.parametrize(
    "line",
    ["Prepared files for the outside CPA.", "Kept the books at a CPA firm.", "CPA license expired in 2019."],
)
def test_a_mention_is_not_a_credential(ask, job, line):
    answer = ask("CPA or working towards it", job(line))

    assert (answer.finding, answer.quotes[0].standing) == ("needs-a-look", "mentioned")


@pytest.mark.parametrize(
    "text",
    [
        "EDUCATION\nBSc Physics, Tufts University, Boston, MA\n2012 - 2015\n",
        "SKILLS\nMS Access, MS Office\n",
        certified("Certified Scrum Master"),
        "EXPERIENCE\nMaster Baker, Tern Ltd\n2019 - 2022\n- Kept the master schedule.\n",
    ],
)
def test_a_masters_is_not_a_state_a_program_or_a_title(ask, text):
    assert ask("Has a master's degree", text).finding == "not-found"


def test_a_level_does_not_answer_for_a_higher_one_or_for_another_subject(ask):
    assert ask("Master's or higher", studied("BSc Physics")).finding == "not-found"
    assert ask("MBA", studied("MSc Physics")).finding == "not-found"
    assert ask("Bachelor's degree in nursing", studied("BSc Physics")).finding == "needs-a-look"


def test_admins_own_aliases_and_families_are_used(ask):
    own = Credentials([Credential("Gas Safe", ("CORGI",), ("gas ticket",))])

    assert ask("Has a gas ticket", certified("CORGI, 2004"), credentials=own).finding == "found"


@pytest.mark.parametrize(
    "text", ["Has managed software licenses", "Has issued building permits", "Has taught CPR"]
)
def test_work_with_credentials_is_an_ordinary_question(text):
    assert not isinstance(read_question(text), CredentialQuestion)
