"""How labels and marked-up resumes become examples. Nothing is trained here."""

from collections import Counter
from itertools import groupby
from random import Random

from extraction.claims import Topic
from tests.support.scripted_readings import document_of
from training.labelled import Extra, labelled_example
from training.places import digest
from training.typesetting import typeset
from training.written import load_written

NO_LABELS = {"language": "en", "name": None, "jobs": [], "education": []} | {
    key: [] for key in ("emails", "phones", "skills", "languages", "certifications")
}


def marks(example):
    """Each as its line's number, its kind, its opening and its words."""
    tokens = [(number, *marked) for number, line in enumerate(example.lines) for marked in line.tokens]
    runs = ((mark, list(same)) for mark, same in groupby(tokens, lambda token: token[2]))
    return [
        (same[0][0], mark.kind, mark.opening, " ".join(t.text for _, t, _ in same))
        for mark, same in runs
        if mark
    ]


def test_a_repeated_value_is_marked_where_its_entry_stands():
    document = document_of("Cook\nWork\nTern Ltd\nChef\t2021\n- Trained a Cook, daily\nCook\t2018")
    jobs = [
        {"employer": "Tern Ltd", "title": t, "start": year}
        for t, year in (("Chef", "2021"), ("Cook", "2018"))
    ]
    assert marks(labelled_example(document, NO_LABELS | {"jobs": jobs})) == [
        (2, "job.employer", 1, "Tern Ltd"),
        (3, "job.title", 0, "Chef"),
        (4, "job.start", 0, "2021"),
        (6, "job.title", 2, "Cook"),
        (7, "job.start", 0, "2018"),
    ]


def test_digests_find_sections_and_values_again_after_lines_have_moved():
    document = document_of("Lives in St. Ives, UK\nUses SQL\nSKILLS\nSQL, Go")
    extras = [Extra("location", 3, digest("St Ives UK")), Extra("heading skills", 7, digest("Skills"))]
    example = labelled_example(document, NO_LABELS | {"skills": ["SQL"]}, extras)
    assert marks(example) == [(0, "location", 0, "St . Ives , UK"), (3, "skill", 0, "SQL")]
    assert [line.topics for line in example.lines] == [(), (), (Topic.SKILLS,), (Topic.SKILLS,)]


def test_markup_gives_cells_styles_and_marks(tmp_path):
    (tmp_path / "a.txt").write_text(
        "=== de\n@jobs\n## Beruf\n@entry\n**{title|Koch}** >> seit {start|2019}\n"
    )
    (resume,) = load_written(tmp_path)
    example = typeset(resume, Random(0))
    assert marks(example) == [
        (1, "job.title", 1, "Koch"),
        (2, "job.end", 0, "seit"),
        (2, "job.start", 0, "2019"),
    ]
    assert [(line.heading, line.line.beside) for line in example.lines] == [
        (True, False),
        (False, False),
        (False, True),
    ]


def test_every_written_resume_has_each_field_at_most_once_in_an_entry():
    resumes = list(load_written())
    assert len(resumes) > 500
    for resume in resumes:
        found = {word.mark for row in resume.rows for cell in row.cells for word in cell if word.mark}
        fields = Counter((mark.entry, mark.kind) for mark in found if mark.kind.entry_type)
        assert all(entry and count == 1 for (entry, _), count in fields.items())
