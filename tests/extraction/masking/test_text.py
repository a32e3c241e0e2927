import pytest

from extraction.masking.text import BLOCK, cover, cover_free_text, find_covered
from extraction.pipeline import run_readers
from extraction.reading.formats import read_document

RESUME = """April de la Okafor
april@example.org | +44 20 7946 0958 | 12 Mill Road, Leeds
Date of birth: 14 February 1988 | Married

SUMMARY

Okafor has run depots for ten years, and signs her posts as april de la okafor.

EXPERIENCE

Director
Okafor Consulting Ltd
April 2020 - Present
- Advised the Banco de la Plata on routes.

REFERENCES

Tomas Lind, Harlow Freight Ltd
"""
LETTER = """Dear Ms Reed,

My name is Zenobia Quillfeather, and I would like to run your depot, as I have run ours for years.

Yours sincerely,
Zenobia Quillfeather
"""


def covered(text, *names):
    document = read_document(text.encode())
    result = cover(document.text, find_covered(document, run_readers(document), names))
    assert len(result) == len(document.text)
    return result


def test_it_covers_the_person_and_their_referees_and_leaves_the_work():
    text = covered(RESUME, "April de la Okafor")
    for words in ("okafor", "example.org", "7946", "mill road", "1988", "married", "tomas"):
        assert words not in text.lower()
    for words in (
        "has run depots",
        "Director",
        "Consulting Ltd",
        "April 2020 - Present",
        "Banco de la Plata",
    ):
        assert words in text


@pytest.mark.parametrize("user_name", ["maren.okafor", "maren_okafor", "marenokafor"])
def test_a_user_name_that_spells_the_name_is_covered(user_name):
    text = covered(RESUME.replace("April de la Okafor", "Maren Okafor").replace("routes", f"{user_name} too"))
    assert f"Plata on {BLOCK * len(user_name)} too" in text


def test_a_letter_loses_the_name_that_it_is_signed_with():
    text = covered(LETTER)
    assert "Zenobia" not in text
    assert "Quillfeather" not in text
    assert "would like to run your depot" in text


def test_a_file_of_several_people_is_covered_whole():
    other = (
        RESUME.replace("April de la Okafor", "Milo Nair").replace("april@", "milo@").replace("0958", "0111")
    )
    both = (f"{each}\nEDUCATION\n\nBSc Geography, 2011 - 2014\n\n" for each in (RESUME, other))
    assert set(covered("".join(both))) <= {BLOCK, "\n", "\t"}


@pytest.mark.parametrize(
    ("name", "note", "shown"),
    [
        ("Maren Okafor", "maren and M. Okafor's CV", "█████ and █████████'s CV"),
        ("Maren Okafor", "Ring 020 7946 0958 in 2024", "Ring █████████████ in 2024"),
        ("山田 太郎", "山田さんに連絡", "██さんに連絡"),
        ("(.*", "Nothing to cover", "Nothing to cover"),
    ],
)
def test_a_note_loses_names_and_contact_details(name, note, shown):
    assert cover_free_text(note, [name]) == shown
