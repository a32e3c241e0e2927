import pytest

from extraction.nlp.reader import read_with_spacy
from extraction.pipeline import extract
from extraction.reading.formats import read_document
from tests.support.pages import Pages, entries, facts_of, one_column, values

NURSE = ("Harlow General Hospital", "Staff Nurse", "2019-06", "present")


@pytest.mark.parametrize(
    "head",
    [
        "Staff Nurse\nHarlow General Hospital, Leeds\nJune 2019 - Present",
        "Harlow General Hospital | Staff Nurse | 06/2019 - now",
        "Staff Nurse at Harlow General Hospital (since June 2019)",
        "June 2019 - Present\tHarlow General Hospital, Otley, UK\nStaff Nurse",
        "Employer: Harlow General Hospital\nPosition: Staff Nurse\nDates: Jun 2019 to date",
    ],
)
def test_a_job_is_read_however_its_head_is_set(head):
    facts = facts_of(f"Ada Okafor\n\nExperience\n{head}\n- Cared for twelve patients a shift")
    assert entries(facts, "job") == [NURSE]
    assert {fact.state for fact in facts if fact.entry} == {"verified"}


def test_several_roles_share_the_employer_above_them():
    pdf = one_column("""
        !Ada Okafor
        #Experience
        *Elm Lodge
        Care Manager\t2021 - 2023
        - Ran the home
        Care Assistant\t2018 - 2021
        - Helped residents
        *Oak House
        Porter\t2016 - 2018
    """)
    assert entries(facts_of(pdf), "job") == [
        ("Elm Lodge", "Care Manager", "2021", "2023"),
        ("Elm Lodge", "Care Assistant", "2018", "2021"),
        ("Oak House", "Porter", "2016", "2018"),
    ]


def test_jobs_squeezed_into_one_line_are_each_read():
    text = """Ada Okafor

        Experience
        Cook, Elm Ltd, 2022 - 2023
        - Fed sixty
        Also: Dev, Acme (2021); Tester, Bolt (2020)"""
    assert entries(facts_of(text), "job")[1:] == [
        ("Acme", "Dev", "2021", None),
        ("Bolt", "Tester", "2020", None),
    ]


def test_jobs_under_a_heading_that_no_list_has_are_found_by_their_content():
    pdf = one_column(
        "!Ada Okafor\n#So far\nPorter, Elm Ltd\t2016 - 2018\n#Education\nBSc Nursing\n#Skills\nTriage"
    )
    assert entries(facts_of(pdf), "job") == [("Elm Ltd", "Porter", "2016", "2018")]


def test_an_undated_job_has_no_dates_made_up():
    assert entries(facts_of("Ada Okafor\n\nCareer path\nPorter, Elm Ltd"), "job") == [
        ("Elm Ltd", "Porter", None, None)
    ]


def test_a_labelled_employer_is_not_taken_for_a_sentence_and_replaced_by_the_one_before():
    facts = facts_of("""Esperienza
        Belvedere Informatica S.r.l.
        Responsabile IT
        Ago 2022 - Ott 2024

        Datore di lavoro: Campofiore Sistemi S.p.A.
        Mansione: Programmatore
        Periodo: Mar 2019 - Lug 2022""")
    assert [job[0] for job in entries(facts, "job")] == [
        "Belvedere Informatica S.r.l.",
        "Campofiore Sistemi S.p.A.",
    ]


def test_the_greeting_of_a_letter_is_no_name():
    facts = facts_of(
        "To whom it may concern,\n\nI would like to apply for the post that you advertised in May."
    )
    assert [fact.value for fact in facts if fact.kind == "name"] == []


def test_volunteering_and_a_cover_letter_give_no_jobs_name_or_location():
    facts = facts_of("""Northgate Foods Ltd
        Glasgow

        Dear Ms Reid,

        I am writing to apply for the post of Head Chef at Northgate Foods Ltd, which I saw in May 2024.

        Yours sincerely,
        Owen Baker

        Owen Baker
        Leeds, UK

        Experience
        Cook, Elm Ltd, 2022 - 2023

        Volunteering
        Driver, Food Bank Trust, 2020 - 2021""")
    assert (values(facts, "name"), values(facts, "location")) == (["Owen Baker"], ["Leeds, UK"])
    assert entries(facts, "job") == [("Elm Ltd", "Cook", "2022", "2023")]


def test_a_field_that_only_its_position_suggests_is_unstable():
    facts = facts_of("Ada Okafor\n\nExperience\nCook, Banquets, Fenwicks, 2022 - 2023")
    states = {fact.kind: fact.state for fact in facts}
    assert (states["job.title"], states["job.employer"]) == ("verified", "unstable")


def test_one_date_starts_a_job_and_ends_a_degree():
    facts = facts_of(
        "Ada Okafor\n\nExperience\nIntern, Elm Ltd, 2017\n\nEducation\nBSc Nursing, Leeds University, 2018"
    )
    assert entries(facts, "job") == [("Elm Ltd", "Intern", "2017", None)]
    assert entries(facts, "education") == [("Leeds University", "BSc Nursing", None, "2018")]


@pytest.mark.parametrize(
    ("heading", "line", "job"),
    [
        (
            "Berufserfahrung",
            "03/2019 – heute  Pflegefachkraft, Lindner GmbH",
            ("Lindner GmbH", "Pflegefachkraft"),
        ),
        ("Expériences", "Cuisinière chez Roux SARL, depuis mars 2019", ("Roux SARL", "Cuisinière")),
        (
            "Experiencia laboral",
            "Ibarra S.L. | Conductora | marzo 2019 - actualidad",
            ("Ibarra S.L.", "Conductora"),
        ),
        ("Esperienze", "Contabile presso Neri S.r.l., marzo 2019 - oggi", ("Neri S.r.l.", "Contabile")),
        ("Experiência", "Professora – Lima Ltda – março de 2019 até o momento", ("Lima Ltda", "Professora")),
        ("Опыт работы", "Март 2019 — настоящее время\nООО «Север»\nВодитель", ("ООО «Север»", "Водитель")),
        ("■職務経歴", "2019年3月～現在 株式会社青葉\n職種：経理担当", ("株式会社青葉", "経理担当")),
        ("工作经历", "2019.03-至今 青山科技有限公司 会计", ("青山科技有限公司", "会计")),
    ],
)
def test_a_job_is_read_in_each_language(heading, line, job):
    assert entries(facts_of(f"Ada Okafor\n\n{heading}\n{line}"), "job") == [(*job, "2019-03", "present")]


def test_the_rows_of_a_japanese_form_pair_into_entries():
    facts = facts_of("""履歴書
        氏名\t青木 春
        年\t月\t学歴・職歴
        平成22\t4\t北山大学工学部 入学
        平成26\t3\t同 卒業
        平成26\t4\t株式会社青葉 入社
        令和2\t9\t一身上の都合により退職
        令和2\t10\t若葉株式会社 入社
        現在に至る""")
    assert values(facts, "name") == ["青木 春"]
    assert entries(facts, "education") == [("北山大学", "工学部", "2010-04", "2014-03")]
    assert entries(facts, "job") == [
        ("株式会社青葉", None, "2014-04", "2020-09"),
        ("若葉株式会社", None, "2020-10", "present"),
    ]


def test_a_ruled_table_is_read_box_by_box():
    pages = Pages().column(40, 50, "!Ada Okafor\n#Experience")
    for row, (start, end, employer, title) in enumerate(
        [(2019, 2023, "Elm Ltd", "Cook"), (2016, 2019, "Oak Ltd", "Porter")]
    ):
        top = 120 + 70 * row
        pages.text(45, top + 38, f"{start} - {end}").column(
            155, top + 14, f"*{employer}\n{title}\n- Worked hard\n- Came early"
        )
        for x, width in ((40, 110), (150, 400)):
            pages.canvas.rect(x, 842 - top - 70, width, 70)
    assert entries(facts_of(pages.pdf()), "job") == [
        ("Elm Ltd", "Cook", "2019", "2023"),
        ("Oak Ltd", "Porter", "2016", "2019"),
    ]


def test_a_cue_that_a_resume_does_not_have_gives_no_reading_of_its_entries():
    document = read_document(b"Ada Okafor\n\nExperience\nCook, Elm Ltd, 2022 - 2023")
    assert [reading.name for reading in read_with_spacy(document) if reading.entries] == [
        "page geometry",
        "vocabulary",
    ]


def test_the_order_in_the_file_is_a_reading_where_it_differs_from_the_page():
    pages = Pages().column(40, 50, "!Ada Okafor\n#Experience")
    pages.text(440, 120, "2019 - 2023").column(40, 120, "*Cook\nElm Ltd")
    (start,) = (fact for fact in extract(pages.pdf()).checked.facts if fact.kind == "job.start")
    assert "file order" in [vote.reading for vote in start.votes if vote.agrees]


def test_a_resume_none_of_whose_headings_is_known_is_read_by_their_style_and_content():
    pdf = one_column("""
        !Ada Okafor
        #On the wards
        *Staff Nurse, Elm Ltd\t2016 - 2018
        #Alma mater
        *BSc Nursing\t2012 - 2015
        Leeds University
        #Good at
        Venous access
        Rotas
        Handover
    """)
    facts = facts_of(pdf)
    assert entries(facts, "job") == [("Elm Ltd", "Staff Nurse", "2016", "2018")]
    assert entries(facts, "education") == [("Leeds University", "BSc Nursing", "2012", "2015")]
    assert {fact.value: fact.state for fact in facts if fact.kind == "skill"} == dict.fromkeys(
        ["Venous access", "Rotas", "Handover"], "unstable"
    )


def test_a_form_with_a_row_for_each_date_is_read():
    rows = "Post\tPorter\nCompany\tElm\nSector\tCare\nFrom\t04/2019\nTo\tCurrent"
    assert entries(facts_of(f"Ada Okafor\n\nExperience\n{rows}"), "job") == [
        ("Elm", "Porter", "2019-04", "present")
    ]


def test_a_dated_employer_row_is_the_employer_of_the_roles_within_its_years():
    rows = "FENWICKS, Leeds\t2015 - 2023\nDirector, North (2019 - 2023)\n- Led it\nBuyer (2015 - 2019)"
    assert entries(facts_of(f"Ada Okafor\n\nExperience\n{rows}"), "job") == [
        ("FENWICKS", "Director, North", "2019", "2023"),
        ("FENWICKS", "Buyer", "2015", "2019"),
    ]


def test_a_career_break_is_no_job():
    rows = "Cook, Elm Ltd, 2021 - 2023\nMaternity leave, 2020 - 2021\nCook, Oak Ltd, 2018 - 2020"
    assert [job[0] for job in entries(facts_of(f"Ada Okafor\n\nExperience\n{rows}"), "job")] == [
        "Elm Ltd",
        "Oak Ltd",
    ]


def test_an_exam_on_a_row_of_its_own_belongs_to_its_years_of_study():
    rows = "06/2010\tAbitur\n2002 - 2010\tGoethe-Gymnasium"
    assert entries(facts_of(f"Ada Okafor\n\nAusbildung\n{rows}"), "education") == [
        ("Goethe-Gymnasium", "Abitur", "2002", "2010-06")
    ]
