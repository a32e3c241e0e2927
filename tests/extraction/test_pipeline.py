"""Resumes through both readers and the cross-check."""

import pytest

from extraction.pipeline import extract
from tests.support.pages import entries, facts_of, values


def test_what_is_wished_for_or_denied_is_no_fact_for_either_reader():
    facts = facts_of("""Tomas Lindqvist
        tomas@example.org
        Hoping to relocate to: Madrid
        Experience
        Baker, Millstone Foods Ltd, 2018 - 2023
        - Kept the stock in Excel. Never used SAP.
        Languages
        Swedish
        Would like to learn: Italian""")
    found = {kind: values(facts, kind) for kind in ("location", "language", "skill.mention")}
    assert found == {"location": [], "language": ["Swedish"], "skill.mention": ["Excel"]}


def test_a_language_that_we_do_not_read_gets_a_notice_and_no_verified_job():
    text = """Aino Virtanen
aino@example.org
Työkokemus
Data Analyst, Nokia Oy, 2019 - 2023
Vastasin kuukausittaisesta raportoinnista ja kehitin yrityksen sisäisiä työkaluja yhdessä muiden kanssa.
Koulutin uusia työntekijöitä ja suunnittelin varaston työvuorot koko vuodelle.
Koulutus
Master of Science, Aalto University, 2014 - 2019"""
    checked = extract(text.encode()).checked
    assert "Finnish" in checked.notices[0].message
    assert {fact.state for fact in checked.facts if fact.kind.entry_type} == {"unstable"}
    assert [fact.state for fact in checked.facts if fact.kind == "email"] == ["verified"]


@pytest.mark.parametrize(
    ("text", "kind", "verified"),
    [
        (
            "Experience\nClient: Oakhaven Insurance\tJan 2020 - Present\nRole: Test Analyst",
            "job.employer",
            ["Oakhaven Insurance"],
        ),
        (
            "Education\nRidgeway Institute of Technology Spokane, WA\nB.S. in Biology, 2019",
            "education.institution",
            ["Ridgeway Institute of Technology"],
        ),
        (
            "Certifications\nCrane Operator Licence, Keystone Training Ltd, Erie, PA, 2021",
            "certification",
            ["Crane Operator Licence"],
        ),
        (
            "Experience\n2019 - 2023\n- Store Manager, Alder Foods\n2015 - 2019\n- Cashier, Birch Market",
            "job.title",
            ["Store Manager", "Cashier"],
        ),
    ],
)
def test_both_readers_agree_on_awkward_layouts(text, kind, verified):
    facts = facts_of(f"Tomas Lindqvist\ntomas@example.org\n{text}")
    assert [(fact.value, fact.state) for fact in facts if fact.kind == kind] == [
        (v, "verified") for v in verified
    ]


def test_a_japanese_form_gives_one_entry_for_the_rows_of_joining_and_leaving():
    facts = facts_of("""履歴書
        氏名\t森川 直人
        学歴
        2012\t4\t北浜工業大学 工学部 入学
        2016\t3\t北浜工業大学 工学部 卒業
        職歴
        2016\t4\t青空交通 入社
        2021\t8\t同社 退社""")
    assert entries(facts, "education") == [("北浜工業大学", "工学部", "2012-04", "2016-03")]
    assert entries(facts, "job") == [("青空交通", None, "2016-04", "2021-08")]
