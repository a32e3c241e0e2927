from dataclasses import replace

import pytest

from extraction.claims import Section, Topic
from extraction.document import Span, Style
from extraction.llm.excerpt import excerpt
from extraction.reading.draft import DraftLine, DraftWord, assemble
from tests.support.scripted_readings import RESUME, both_readers, claim_at, document_of, rules

JOB = "Experience\nTern Ltd\t2019 - 2021\nCook"


def sent(document, readings=()):
    return "\n".join(part.text for part in excerpt(document, readings, tokens=4000))


def test_contact_details_and_descriptions_stay_behind_and_headings_and_lists_go():
    text = sent(RESUME, both_readers())
    assert text.startswith("Experience\nHarlow Freight\tJune 2019 - Present\nData Engineer\n")
    assert text.endswith("Skills\nPython, SQL, JavaScript, Airflow/dbt")
    document = document_of(f"Maren Okafor\n{JOB}\n- Cooked {'and served ' * 9}dinner")
    assert sent(document).endswith("and served…")


@pytest.mark.parametrize(
    ("line", "secrets"),
    [
        ("Write to m.o+cv@mail.example.org today", "m.o example"),
        ("Call +44 20 7946 0958 or (555) 010-0199 or 090-1234-5678", "7946 0199 1234"),
        ("See linkedin.com/in/mo-77 and https://mo.example/x", "mo-77 mo.example"),
        ("Date of birth: 3 May 1988 | Nationality: Irish", "1988 Irish"),
        ("Marital status\tMarried", "Married"),
        ("Date of birth\n03/05/1988", "1988"),
        ("Female, 36 years old", "Female 36"),
        ("14 Alder Grove Road, Leeds", "Alder"),
        ("Geboren am 3. Mai 1988 in Ulm\nverheiratet\nLindenstraße 14, 89073 Ulm", "1988 verheiratet Linden"),
        ("Née le 3 mai 1988\nCélibataire, 36 ans\n14 rue des Aulnes, Lyon", "1988 Célibataire 36 Aulnes"),
        ("Fecha de nacimiento: 3/5/1988\nEstado civil: casada\nCalle del Aliso 14", "1988 casada Aliso"),
        ("Nata il 3/5/1988\nCittadinanza: italiana\nVia degli Ontani 14", "1988 italiana Ontani"),
        ("Data de nascimento: 3/5/1988\nSolteira\nRua dos Amieiros, 14", "1988 Solteira Amieiros"),
        (
            "Женщина, 36 лет, родилась 3 мая 1988\nГражданство: Россия\nул. Ольховая, д. 14",
            "Женщина 36 1988 Россия Ольховая",
        ),
        ("1988年5月3日生 (満36歳)\t女\n〒100-0001\n東京都千代田区千代田1-1", "1988 36 女 0001 千代田"),
        ("性 别: 女\n出生年月: 1988.05\n36岁 | 已婚", "女 1988 36 已婚"),
        ("Sincerely, MAREN OKAFOR\nOkafor, M. and others\nMaren cooks", "MAREN OKAFOR Okafor M. Maren"),
    ],
)
def test_identity_is_masked_anywhere_even_when_spacy_finds_nothing(line, secrets):
    text = sent(document_of(f"Maren Okafor\n{JOB}\n{line}"))
    assert JOB in text
    assert [secret for secret in secrets.split() if secret in text] == []


@pytest.mark.parametrize(
    "line",
    [
        "06.2019 - 08.2021",
        "2015-2019 2019-21",
        "01/03/2018 – 30/06/2020",
        "Mobile: Swift, Kotlin",
        "Single Sign-On, ASP.NET/C#, Socket.io/Express",
        "Engineer @Wren",
        "Company Name: Wren Inn",
        "Ensuring 100% cover via 3 rotas",
        "Ведущий инженер-программист, Научно-исследовательский институт связи",
        "Health and Safety Officer",
        "City University of London",
        "Health, Safety and Environment Manager",
        "Опыт работы 11 лет 2 месяца",
        "2019年4月 株式会社サンプル 入社",
    ],
)
def test_what_only_resembles_identity_is_sent(line):
    assert sent(document_of(f"Maren Okafor\n{JOB}\n{line}")) == f"{JOB}\n{line}"


@pytest.mark.parametrize("heading", ["References", "Publications"])
def test_referees_and_co_authors_are_not_sent(heading):
    assert sent(document_of(f"Maren Okafor\n{JOB}\n{heading}\nAlma Tutor, Head Chef")) == JOB


def test_a_resume_with_no_headings_is_sent_without_its_name():
    document = document_of("Maren Okafor\nmaren@example.org\nTern Ltd\t2019 - 2021\nCook")
    assert sent(document) == "Tern Ltd\t2019 - 2021\nCook"


@pytest.mark.parametrize("spacy_finds_it", [True, False])
def test_changing_the_name_leaves_what_is_sent_the_same(spacy_finds_it):
    texts = set()
    for name in ("Maren Okafor", "Sukarno", "José-María de la Peña", "Ruby O'Neil", "Анна Ким", "山田 太郎"):
        document = document_of(f"{name}\n{JOB}\nSkills\nRuby, SQL\nAwards\nWon by {name} in 2020")
        reading = rules((), [claim_at("name", name, document=document)], sections=())
        texts.add(sent(document, [reading] if spacy_finds_it else ()))
    assert texts == {f"{JOB}\nSkills\nRuby, SQL\nAwards\nWon by […] in 2020"}


def test_an_employer_that_shares_a_word_with_the_name_is_sent():
    document = document_of(f"Maren Tern\n{JOB}")
    whole = Span(0, len(document.text))
    reading = rules((), sections=(Section(Topic.JOBS, whole),))
    employer = replace(claim_at("job.employer", "Tern Ltd", document=document), entry="1")
    name = claim_at("name", "Maren Tern", document=document)
    assert sent(document, [replace(reading, claims=(name, employer))]) == JOB


def test_a_name_set_on_two_lines_is_masked_whole():
    rows = [("Maren", 30), ("Okafor", 30), ("Summary", 12), ("Okafor cooks", 10), ("So does Maren", 10)]
    lines = [DraftLine([DraftWord(word, Style(size)) for word in text.split()]) for text, size in rows]
    assert sent(assemble("docx", lines)) == "Summary\n[…] cooks\nSo does […]"


def test_each_part_starts_with_its_heading_and_at_an_entry():
    jobs = "\n".join(f"Depot {n}\t2001 - 2002\nDriver" for n in range(40))
    document = document_of(f"Maren Okafor\nOn the road\n{jobs}")
    entries = [(line.span, {"job.employer": "Depot"}) for line in document.lines[2::3]]
    body = Section(Topic.JOBS, Span(document.lines[2].start, len(document.text)))
    parts = excerpt(document, [rules(entries, document=document, sections=(body,))], tokens=170)
    assert len(parts) > 2
    assert all(part.text.startswith("On the road\nDepot") and part.text.endswith("Driver") for part in parts)
    assert sum(part.text.count("Depot") for part in parts) == 40


def test_one_endless_line_is_split_too():
    parts = excerpt(document_of("Maren Okafor\nSkills\n" + "調理、" * 2000), (), tokens=500)
    assert len(parts) > 10
    assert max(len(part.text) for part in parts) < 500


@pytest.mark.parametrize(
    ("name", "line"), [("Fatima Al-Sayed", "Mobile, AL"), ("April Okafor", "Promoted in April 2020")]
)
def test_a_word_of_the_name_is_sent_where_it_is_a_state_or_a_month(name, line):
    assert sent(document_of(f"{name}\n{JOB}\n{line}")) == f"{JOB}\n{line}"
