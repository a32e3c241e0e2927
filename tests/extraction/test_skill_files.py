import pytest

from extraction.skill_files import read_skill_file


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "utf-8", "utf-8-sig", "utf-16"])
def test_accents_survive_however_a_spreadsheet_saves_them(encoding):
    text = "name;aliases\r\nPâte feuilletée;feuilletage\r\nCrème brûlée;\r\nHygiène alimentaire;\r\n"
    names = [skill.name for skill in read_skill_file(text.encode(encoding))]
    assert names == ["Pâte feuilletée", "Crème brûlée", "Hygiène alimentaire"]
