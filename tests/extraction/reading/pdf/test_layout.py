from extraction.reading.formats import read_document
from tests.support.pages import Pages, entries, facts_of, values

SIDEBAR = """
#Contact
ada@example.org
#Skills
Triage
Wound care
Phlebotomy
#Languages
Igbo
"""
MAIN = """
!Ada Okafor
#Experience
*Staff Nurse
Harlow General
2019 - 2023
- Cared for twelve patients a shift on an acute ward
*Care Assistant
Elm Lodge
2016 - 2019
"""
JOBS = [("Harlow General", "Staff Nurse", "2019", "2023"), ("Elm Lodge", "Care Assistant", "2016", "2019")]


def check_sidebar_resume(pages):
    facts = facts_of(pages.pdf())
    assert values(facts, "name") == ["Ada Okafor"]
    assert values(facts, "skill") == ["Triage", "Wound care", "Phlebotomy"]
    assert entries(facts, "job") == JOBS


def test_a_sidebar_before_the_name_is_read_apart_from_the_main_column():
    check_sidebar_resume(Pages().column(40, 50, SIDEBAR).column(220, 50, MAIN))


def test_a_sidebar_on_the_right_is_read_apart():
    check_sidebar_resume(Pages().column(40, 50, MAIN).column(420, 50, SIDEBAR))


def test_a_photo_above_one_column_does_not_mix_the_columns():
    check_sidebar_resume(
        Pages().box(40, 40, 100, 70, (0.5, 0.4, 0.3)).column(40, 130, SIDEBAR).column(220, 50, MAIN)
    )


def test_columns_with_a_narrow_gutter_are_read_apart():
    check_sidebar_resume(Pages().column(40, 50, SIDEBAR).column(133, 50, MAIN))


def test_columns_that_the_file_stores_row_by_row_are_read_apart():
    left = ["#Skills", "Triage", "Wound care", "Phlebotomy", "Audit"]
    right = ["#Experience", "*Staff Nurse", "Harlow General", "2019 - 2023", "- Ran the ward"]
    pages = Pages().column(40, 40, "!Ada Okafor")
    for row, cells in enumerate(zip(left, right, strict=True)):
        pages.column(40, 100 + 24 * row, cells[0]).column(220, 100 + 24 * row, cells[1])
    assert "Triage\nWound care\nPhlebotomy\nAudit\nExperience" in read_document(pages.pdf()).text


def test_a_rail_of_dates_stays_with_its_rows():
    pages = Pages().column(40, 50, "!Ada Okafor\n#Experience")
    for row, (employer, title, start, end) in enumerate([*JOBS, ("Oak House", "Porter", "2014", "2016")]):
        y = 130 + 60 * row
        pages.text(40, y, f"{start} -").text(40, y + 14, end)
        pages.column(150, y, f"*{title}\n{employer}\n- Looked after people")
    assert entries(facts_of(pages.pdf()), "job") == [*JOBS, ("Oak House", "Porter", "2014", "2016")]


def test_a_rail_of_headings_stays_with_its_rows():
    pages = Pages().column(40, 50, "!Ada Okafor")
    sections = {
        "Experience": "*Staff Nurse\nHarlow General\n2019 - 2023",
        "Skills": "Triage, Audit",
        "Languages": "Igbo",
    }
    for row, (heading, text) in enumerate(sections.items()):
        pages.text(40, 120 + 70 * row, heading, 13, "Helvetica-Bold").column(170, 120 + 70 * row, text)
    facts = facts_of(pages.pdf())
    assert (entries(facts, "job"), values(facts, "skill")) == (JOBS[:1], ["Triage", "Audit"])


def test_a_column_that_runs_over_a_page_is_read_to_its_end():
    pages = (
        Pages()
        .column(40, 600, "#Languages\nIgbo\n#Skills\nTriage")
        .column(220, 600, MAIN.partition("*Care")[0])
    )
    pages.turn().column(40, 100, "Wound care\nPhlebotomy").column(
        220, 100, "*Care" + MAIN.partition("*Care")[2]
    )
    check_sidebar_resume(pages)


def test_a_year_stays_with_its_school_across_a_page_break_and_its_furniture():
    pages = Pages().column(
        40, 700, "!Ada Okafor\n#Education\n*Harlow College\nDiploma in Care\n\n*Leeds University"
    )
    pages.text(280, 820, "Page 1 of 2").turn().text(40, 30, "Ada Okafor, curriculum vitae")
    pages.column(40, 100, "BSc Nursing\t2018").text(280, 820, "Page 2 of 2")
    assert entries(facts_of(pages.pdf()), "education") == [
        ("Harlow College", "Diploma in Care", None, None),
        ("Leeds University", "BSc Nursing", None, "2018"),
    ]


def test_skill_chips_with_no_separators_are_separate_skills():
    pages = Pages().column(40, 50, "!Ada Okafor\n#Skills")
    for x, width, skill in [(40, 59, "Wound care"), (100, 58, "Ward audits"), (159, 35, "Triage")]:
        pages.box(x, 110, width, 16, (0.9, 0.9, 0.9)).text(x + 3, 121, skill)
    assert values(facts_of(pages.pdf()), "skill") == ["Wound care", "Ward audits", "Triage"]


def test_an_email_address_broken_by_a_narrow_column_is_whole():
    sidebar = SIDEBAR.replace("ada@example.org", "ada.okafor@mail.exam\nple.org")
    facts = facts_of(Pages().column(40, 50, sidebar).column(170, 50, MAIN).pdf())
    (email,) = (fact for fact in facts if fact.kind == "email")
    assert (email.value, len(email.boxes)) == ("ada.okafor@mail.example.org", 2)
