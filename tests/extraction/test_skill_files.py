import pytest

from extraction.skill_files import read_skill_file


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "utf-8", "utf-8-sig", "utf-16"])
def test_accents_survive_however_a_spreadsheet_saves_them(encoding):
    text = "name;aliases\r\nPâte feuilletée;feuilletage\r\nCrème brûlée;\r\nHygiène alimentaire;\r\n"
    names = [skill.name for skill in read_skill_file(text.encode(encoding))]
    assert names == ["Pâte feuilletée", "Crème brûlée", "Hygiène alimentaire"]


def test_a_title_above_the_header_and_marks_around_the_table_are_no_skills():
    text = "Kitchen skills, 2026\n\nname;aliases\nPastry;baking, sweet\n---\n"
    assert [skill.spellings for skill in read_skill_file(text.encode())] == [("!Pastry", "baking, sweet")]
