import pytest

from extraction.questions.advert import LONGEST_LABEL, read_advert

ADVERT = """Senior Accountant

About Harlow Freight
We move parcels across the north, and run on SAP and strong coffee.

What you'll do
- Post journal entries and own the monthly close.

Requirements:
• Bachelor's degree in Accounting, Finance or a related field and 4+ years of accounting experience
• Advanced Excel skills
• Experience with Python or SQL
• Has prepared VAT returns
• Must hold a valid driver's license.
• Fluent in German or Dutch
• A team player with great attention to detail

Nice to have
• CPA or working towards it
• Experience supervising a team is a plus

Benefits
• Health insurance and a 401(k)
• Paid study for the CPA, and Excel training
"""


def columns(text):
    return [(each.kind, each.text) for each in read_advert(text).requirements]


def test_each_requirement_gives_one_column_and_nothing_else_does():
    assert columns(ADVERT) == [
        ("credential", "Bachelor's degree in Accounting, Finance"),
        ("time", "4+ years of accounting experience"),
        ("skill", "Microsoft Excel"),
        ("skill", "Python OR SQL"),
        ("question", "Has prepared VAT returns"),
        ("credential", "Valid driver's license"),
        ("language", "German OR Dutch"),
        ("credential", "CPA or working towards it"),
        ("question", "Experience supervising a team"),
    ]


def test_what_a_resume_cannot_settle_is_listed():
    assert [ADVERT[slice(*span)] for span in read_advert(ADVERT).unused] == [
        "A team player with great attention to detail"
    ]


def test_columns_have_short_labels_their_source_and_whether_they_are_optional():
    wanted = read_advert(ADVERT).requirements

    assert [each.label for each in wanted if each.optional] == [
        "CPA or working towards it",
        "Supervising a team",
    ]
    assert max(len(each.label) for each in wanted) <= LONGEST_LABEL + 1
    assert ADVERT[slice(*wanted[2].span)] == "Advanced Excel skills"


def test_an_advert_in_prose_is_read_by_its_wording():
    prose = (
        "We are a busy bistro. You will need at least two years as a chef. A food hygiene certificate "
        "is essential. Experience with pastry would be a bonus. We offer at least 28 days of holiday."
    )

    assert columns(prose) == [
        ("time", "At least two years as a chef"),
        ("credential", "A food hygiene certificate"),
        ("question", "Experience with pastry"),
    ]


def test_a_bare_list_is_taken_for_requirements():
    assert columns("Docker and Kubernetes\r\nForklift licence") == [
        ("skill", "Docker"),
        ("skill", "Kubernetes"),
        ("credential", "Forklift licence"),
    ]


@pytest.mark.parametrize(
    "text", ["", " \n:\n- \n***", "Requirements:\n- required\n- No more than 3 years of experience"]
)
def test_an_advert_with_nothing_usable_gives_no_columns(text):
    assert columns(text) == []
