import pytest

from tests.support.pages import Pages, entries, one_column, values
from tests.support.rules import claims_of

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
    claims = claims_of(f"Ada Okafor\n\nExperience\n{head}\n- Cared for twelve patients a shift")
    assert entries(claims, "job") == [NURSE]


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
    assert entries(claims_of(pdf), "job") == [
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
    assert entries(claims_of(text), "job")[1:] == [
        ("Acme", "Dev", "2021", None),
        ("Bolt", "Tester", "2020", None),
    ]


def test_jobs_under_a_heading_that_no_list_has_are_found_by_their_content():
    pdf = one_column(
        "!Ada Okafor\n#So far\nPorter, Elm Ltd\t2016 - 2018\n#Education\nBSc Nursing\n#Skills\nTriage"
    )
    assert entries(claims_of(pdf), "job") == [("Elm Ltd", "Porter", "2016", "2018")]


def test_an_undated_job_has_no_dates_made_up():
    assert entries(claims_of("Ada Okafor\n\nCareer path\nPorter, Elm Ltd"), "job") == [
        ("Elm Ltd", "Porter", None, None)
    ]


def test_a_labelled_employer_is_not_taken_for_a_sentence_and_replaced_by_the_one_before():
    claims = claims_of("""Esperienza
        Belvedere Informatica S.r.l.
        Responsabile IT
        Ago 2022 - Ott 2024

        Datore di lavoro: Campofiore Sistemi S.p.A.
        Mansione: Programmatore
        Periodo: Mar 2019 - Lug 2022""")
    assert [job[0] for job in entries(claims, "job")] == [
        "Belvedere Informatica S.r.l.",
        "Campofiore Sistemi S.p.A.",
    ]


def test_the_greeting_of_a_letter_is_no_name():
    claims = claims_of(
        "To whom it may concern,\n\nI would like to apply for the post that you advertised in May."
    )
    assert [claim.value for claim in claims if claim.kind == "name"] == []


def test_volunteering_and_a_cover_letter_give_no_jobs_name_or_location():
    claims = claims_of("""Northgate Foods Ltd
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
    assert (values(claims, "name"), values(claims, "location")) == (["Owen Baker"], ["Leeds, UK"])
    assert entries(claims, "job") == [("Elm Ltd", "Cook", "2022", "2023")]


def test_one_date_starts_a_job_and_ends_a_degree():
    claims = claims_of(
        "Ada Okafor\n\nExperience\nIntern, Elm Ltd, 2017\n\nEducation\nBSc Nursing, Leeds University, 2018"
    )
    assert entries(claims, "job") == [("Elm Ltd", "Intern", "2017", None)]
    assert entries(claims, "education") == [("Leeds University", "BSc Nursing", None, "2018")]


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
        ("Werkervaring", "Boekhouder bij Visser B.V., maart 2019 – heden", ("Visser B.V.", "Boekhouder")),
        (
            "Doświadczenie",
            "Kierowca, Wisła Sp. z o.o.\nmarzec 2019 – obecnie",
            ("Wisła Sp. z o.o.", "Kierowca"),
        ),
        (
            "İŞ DENEYİMİ",
            "Toros Tekstil A.Ş. | Satış Müdürü | Mart 2019 – Halen",
            ("Toros Tekstil A.Ş.", "Satış Müdürü"),
        ),
        ("경력 사항", "2019년 3월 ~ 현재\t(주)새봄\t간호사", ("(주)새봄", "간호사")),
        ("工作经历", "2019.03-至今 青山科技有限公司 会计", ("青山科技有限公司", "会计")),
    ],
)
def test_a_job_is_read_in_each_language(heading, line, job):
    assert entries(claims_of(f"Ada Okafor\n\n{heading}\n{line}"), "job") == [(*job, "2019-03", "present")]


def test_the_rows_of_a_japanese_form_pair_into_entries():
    claims = claims_of("""履歴書
        氏名\t青木 春
        年\t月\t学歴・職歴
        平成22\t4\t北山大学工学部 入学
        平成26\t3\t同 卒業
        平成26\t4\t株式会社青葉 入社
        令和2\t9\t一身上の都合により退職
        令和2\t10\t若葉株式会社 入社
        現在に至る""")
    assert values(claims, "name") == ["青木 春"]
    assert entries(claims, "education") == [("北山大学", "工学部", "2010-04", "2014-03")]
    assert entries(claims, "job") == [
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
    assert entries(claims_of(pages.pdf()), "job") == [
        ("Elm Ltd", "Cook", "2019", "2023"),
        ("Oak Ltd", "Porter", "2016", "2019"),
    ]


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
    claims = claims_of(pdf)
    assert entries(claims, "job") == [("Elm Ltd", "Staff Nurse", "2016", "2018")]
    assert entries(claims, "education") == [("Leeds University", "BSc Nursing", "2012", "2015")]
    assert values(claims, "skill") == ["Venous access", "Rotas", "Handover"]


def test_a_form_with_a_row_for_each_date_is_read():
    rows = "Post\tPorter\nCompany\tElm\nSector\tCare\nFrom\t04/2019\nTo\tCurrent"
    assert entries(claims_of(f"Ada Okafor\n\nExperience\n{rows}"), "job") == [
        ("Elm", "Porter", "2019-04", "present")
    ]


def test_a_dated_employer_row_is_the_employer_of_the_roles_within_its_years():
    rows = "FENWICKS, Leeds\t2015 - 2023\nDirector, North (2019 - 2023)\n- Led it\nBuyer (2015 - 2019)"
    assert entries(claims_of(f"Ada Okafor\n\nExperience\n{rows}"), "job") == [
        ("FENWICKS", "Director, North", "2019", "2023"),
        ("FENWICKS", "Buyer", "2015", "2019"),
    ]


def test_a_career_break_is_no_job():
    rows = "Cook, Elm Ltd, 2021 - 2023\nMaternity leave, 2020 - 2021\nCook, Oak Ltd, 2018 - 2020"
    assert [job[0] for job in entries(claims_of(f"Ada Okafor\n\nExperience\n{rows}"), "job")] == [
        "Elm Ltd",
        "Oak Ltd",
    ]


@pytest.mark.parametrize(
    ("head", "employer", "title"),
    [
        ("Quarry Lane Foods Spokane, WA\nBuyer", "Quarry Lane Foods", "Buyer"),
        ("Quarry Lane Foods-Spokane, WA\nBuyer", "Quarry Lane Foods", "Buyer"),
        ("Quarry Lane Foods Spokane, WA Senior Buyer", "Quarry Lane Foods", "Senior Buyer"),
        ("Buyer at Quarry Ltd in Kendal", "Quarry Ltd", "Buyer"),
        ("Senior Buyer Quarry Lane Foods", "Quarry Lane Foods", "Senior Buyer"),
        ("Quarry Ltd Senior Buyer", "Quarry Ltd", "Senior Buyer"),
        ("Delivery Driver Zoomo", "Zoomo", "Delivery Driver"),
        ("Buyer\nQuarry, Inc. (a family firm)", "Quarry, Inc.", "Buyer"),
        ("Buyer · Oakdene, Kendal · Fresh Produce", "Oakdene", "Buyer"),
        ("Client: Harbour Mutual, Toledo, OH\nRole: Data Engineer", "Harbour Mutual", "Data Engineer"),
    ],
)
def test_a_title_an_employer_and_a_town_are_told_apart(head, employer, title):
    claims = claims_of(f"Ada Okafor\n\nExperience\n2019 - 2023\n{head}\n- Kept the shelves full")
    assert entries(claims, "job") == [(employer, title, "2019", "2023")]


def test_an_employer_with_a_titles_word_is_known_by_its_place_in_the_other_entries():
    rows = "Buyer\nOakdene Ltd\n2021 - 2023\n- Bought\nClerk\nPocket Tutor, Apps\n2018 - 2021"
    assert entries(claims_of(f"Ada Okafor\n\nExperience\n{rows}"), "job")[1][:2] == ("Pocket Tutor", "Clerk")


def test_a_period_may_head_a_bullet_that_names_the_job():
    pdf = one_column("""
        !Ada Okafor
        #Experience
        *2021 - 2023
        • Buyer, Oakdene Ltd
        *2018 - 2021
        • Clerk, Fenwicks
    """)
    assert entries(claims_of(pdf), "job") == [
        ("Oakdene Ltd", "Buyer", "2021", "2023"),
        ("Fenwicks", "Clerk", "2018", "2021"),
    ]


@pytest.mark.parametrize(
    ("head", "school", "degree"),
    [
        (
            "Westmere Institute of Technology Spokane, WA\nB.S. in Botany",
            "Westmere Institute of Technology",
            "B.S. in Botany",
        ),
        (
            "Bachelor of Arts : History Westmere State University",
            "Westmere State University",
            "Bachelor of Arts : History",
        ),
        ("MSc Physics, University of Texas at Austin", "University of Texas at Austin", "MSc Physics"),
        (
            "Senior Management Programme: Leading Small Teams\nWestmere College",
            "Westmere College",
            "Senior Management Programme: Leading Small Teams",
        ),
    ],
)
def test_a_degree_a_school_and_a_town_are_told_apart(head, school, degree):
    claims = claims_of(f"Ada Okafor\n\nEducation\n{head}\n2015 - 2018")
    assert entries(claims, "education") == [(school, degree, "2015", "2018")]


def test_a_programmes_subtitle_is_no_school():
    rows = (
        "Clinical Programme: Caring for Wounds\t2021\nWestmere Continuing Studies\nBSc Botany\nElm University"
    )
    assert entries(claims_of(one_column(f"!Ada Okafor\n#Education\n{rows}")), "education") == [
        ("Westmere Continuing Studies", "Clinical Programme: Caring for Wounds", None, "2021"),
        ("Elm University", "BSc Botany", None, None),
    ]


def test_a_certificate_among_degrees_is_no_degree():
    pdf = one_column("""
        !Ada Okafor
        #Education & Certifications
        *BSc Botany\t2012 - 2015
        Westmere University
        *Allergen Awareness Supervisor\t2019
        Caterers Association
    """)
    claims = claims_of(pdf)
    assert entries(claims, "education") == [("Westmere University", "BSc Botany", "2012", "2015")]
    assert values(claims, "certification") == ["Allergen Awareness Supervisor"]


def test_jobs_and_degrees_with_no_heading_are_known_by_their_words():
    claims = claims_of(
        "Ada Okafor\n\nBuyer, Oakdene Ltd, 2019 - 2023\n\nBSc Botany, Westmere University, 2018"
    )
    assert entries(claims, "job") == [("Oakdene Ltd", "Buyer", "2019", "2023")]
    assert entries(claims, "education") == [("Westmere University", "BSc Botany", None, "2018")]
