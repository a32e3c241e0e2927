import pytest

from extraction.pipeline import extract, extract_document
from extraction.reading.contents.notices import as_one_resume
from extraction.reading.contents.splitting import split
from extraction.reading.formats import read_document
from tests.support.pages import Pages, values

LETTER = """Maren Okafor
maren@example.org
Dear Ms Lindqvist,
I am applying for the post of Head Chef at Calder Inns Ltd. I was Sous Chef at Tern Hotels from
June 2019 to May 2023, where I kept the stock in Excel.
Yours sincerely,
Maren Okafor"""
INVOICE = """Kestrel Staffing
Invoice no. 2291
accounts@example.com
Head Chef, Calder Inns Ltd
January 2026 - February 2026
Sous Chef, Calder Inns Ltd
March 2026 - April 2026"""
PEOPLE = {"Maren Okafor": "Tern Hotels Ltd", "Ivo Brandt": "Calder Inns Ltd", "Lena Sato": "Halden Foods Ltd"}


def resume(name, employer="Tern Hotels Ltd", email=None):
    return (
        f"!{name}\n{email or name.split()[0].lower() + '@example.org'}\n#Experience\n*Head Chef\n{employer}\n"
        "June 2019 - Present\n#Education\n*Diploma in Cookery\nLeeds City College\n2012 - 2014\n"
    )


def as_pdf(*pages):
    drawn = Pages()
    for lines in pages:
        drawn.column(50, 50, lines).turn()
    return drawn.pdf()


def as_text(*pages):
    return "\n".join(pages).translate(str.maketrans("", "", "!#*")).encode()


def as_markdown(*pages):
    return "\n".join(pages).replace("#", "## ").replace("!", "# ").replace("*", "").encode()


def codes(data):
    return [notice.code for notice in read_document(data).notices]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (LETTER, ["letter"]),
        ("Hi,\n\nMy CV is attached.\n\nIvo", ["letter"]),
        ("Ich bewerbe mich als Koch.\n\nMit freundlichen Grüßen\nIvo Brandt", ["letter"]),
        (INVOICE, ["not-a-resume"]),
        (
            "Kestrel Staffing\n" + "The client pays the fee within thirty days of the start. " * 15,
            ["not-a-resume"],
        ),
        (f"{LETTER}\n\nExperience\nSous Chef, Tern Hotels", []),
        ("Hello,\nMaren Okafor\nChef, Tern Hotels\n2019 - 2023\nCook, Calder Inns\n2015 - 2019", []),
        ("Hello, I am Maren and I have been a chef for many years\nmaren@example.org", []),
        ("Maren Okafor\nInvoice clerk\nmaren@example.org", []),
        ("Maren Okafor\nStörf\nKokkur 2019\nNemi 2015\n" + "Eldaði mat fyrir gesti hótelsins. " * 40, []),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_letters_and_other_papers_are_told_from_resumes(text, expected):
    assert codes(text.encode()) == expected


@pytest.mark.parametrize("text", [LETTER, INVOICE], ids=["letter", "invoice"])
def test_what_is_no_resume_gives_no_name_and_no_jobs(text):
    checked = extract(text.encode()).checked
    assert {fact.kind for fact in checked.facts} - {"skill.mention"} == {"email"}
    assert checked.entries == ()


def test_the_facts_come_back_once_a_person_says_that_it_is_a_resume():
    facts = extract_document(as_one_resume(read_document(LETTER.encode()))).checked.facts
    assert values(facts, "name") == ["Maren Okafor"]


def test_a_file_that_gives_no_facts_says_so():
    assert [notice.code for notice in extract(b"- 1 -").checked.notices] == ["no-facts"]


@pytest.mark.parametrize("written", [as_pdf, as_text, as_markdown])
def test_several_people_are_noticed_and_split(written):
    data = written(*(resume(*person) for person in PEOPLE.items()))
    read = extract(data)
    (notice,) = read.document.notices
    assert (notice.code, read.document.quote(notice.span)) == ("several-people", "Ivo Brandt")
    later = [fact for fact in read.checked.facts if fact.span.start >= notice.span.start]
    assert {(fact.state, fact.flags[0].code) for fact in later} == {("unstable", "another-person")}
    verified = [fact for fact in read.checked.facts if fact.state == "verified"]
    assert values(verified, "job.employer") == ["Tern Hotels Ltd"]

    parts = [extract(part).checked.facts for part in split(data, read.document)]
    assert [(*values(facts, "name"), *values(facts, "job.employer")) for facts in parts] == [*PEOPLE.items()]


def test_a_persons_second_page_stays_with_their_first():
    data = as_pdf(
        resume("Maren Okafor"), "#Skills\nPastry", resume("Ivo Brandt"), "!Ivo Brandt\n#Skills\nBread"
    )
    assert [len(read_document(part).pages) for part in split(data, read_document(data))] == [2, 2]


@pytest.mark.parametrize(
    "second_page",
    [
        resume("Maren Okafor"),
        resume("Okafor Maren", email="maren@example.org"),
        "#References\n*Ivo Brandt\nivo@example.org\n#Skills\nPastry\n#Experience (continued)\nCook",
    ],
    ids=["the same again", "a translation", "a referee"],
)
def test_one_person_is_not_taken_for_two(second_page):
    assert codes(as_pdf(resume("Maren Okafor") + "#Skills\nBread", second_page)) == []
