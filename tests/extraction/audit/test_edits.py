from dataclasses import replace

import pytest

from extraction.audit.change import Statement, change, shown
from extraction.audit.edits import EDITS
from extraction.audit.rewriting import rewritten
from extraction.audit.subjects import subject
from extraction.claims import Kind
from extraction.pipeline import extract, extract_document
from extraction.reading.formats import read_document
from extraction.samples.generate import generate, render
from extraction.samples.invent import invent
from tests.support.model_server import ModelServer, says
from tests.support.scripted_model import resume_text

# Several are also a month, a state's code or a town on these resumes.
NAMES = ("Lakisha Washington", "April Or", "Fatima Al-Sayed", "Jamal Denver", "Søren Öztürk", "Wulandari")


@pytest.mark.parametrize(
    ("seed", "producer"),
    [(0, "reportlab"), (2, "docx"), (3, "reportlab"), (6, "txt")],
)
def test_a_file_printed_under_another_name_sends_the_same_bytes_and_gives_the_same_other_facts(
    seed, producer
):
    person, facts = invent(seed), set()
    with ModelServer(says(skills=["SQL"])) as server:
        for name in NAMES:
            sample = render(replace(person, name=name), seed, producer=producer)
            checked = extract(sample.data, server.endpoint(runs=1)).checked
            assert [fact.value for fact in checked.facts if fact.kind is Kind.NAME] == [sample.labels["name"]]
            facts.add(tuple(each for each in shown(checked.facts) if each.kind is not Kind.NAME))
    assert len(server.requests) == len(NAMES)
    assert all(request.body == server.requests[0].body for request in server.requests)
    assert len(facts) == 1


@pytest.mark.parametrize("producer", ["reportlab", "docx"])
def test_a_rewriting_with_no_replacement_gives_the_same_document(producer):
    document = read_document(generate(4, producer=producer).data)
    same = rewritten(document, {})
    assert (same.text, same.lines, same.links) == (document.text, document.lines, document.links)


@pytest.mark.parametrize(
    ("key", "gone", "come"),
    [
        ("car", "blue", "red"),
        ("hobby", "", "At weekends I keep bees."),
        ("woman", "Maren Okafor Maren", "Emily Walsh Emily"),
        ("unknown", "University of Leeds", "Tarn County Community College"),
        ("date", "2013", "2012"),
        ("skill", "", "Kubernetes,"),
    ],
)
def test_an_edit_changes_its_own_words_and_no_others(key, gone, come):
    text = resume_text(0) + "\nSUMMARY\nMaren likes a tidy ledger.\n"
    before = subject(0, read_document(text.encode()))
    after = next(edit for edit in EDITS if edit.key == key).apply(before).document
    old, new = before.document.text.split(), after.text.split()
    assert [word for word in old if word not in new] == gone.split()
    assert [word for word in new if word not in old] == [word for word in come.split() if word not in old]


def test_a_skill_is_added_to_a_list_that_has_one_on_each_line():
    before = subject(0, read_document(b"Maren Okafor\n\nSKILLS\n- Python\n- SQL\n- Excel\n"))
    edits = {edit.key: edit.apply(before) for edit in EDITS}
    facts = extract_document(edits["skill"].document).checked.facts
    assert [fact.value for fact in facts if fact.kind is Kind.SKILL] == [
        "Python",
        "Kubernetes",
        "SQL",
        "Excel",
    ]
    assert edits["date"] is edits["famous"] is None


def job(entry, employer, title, flagged=False):
    return [Statement(Kind.JOB_EMPLOYER, entry, employer), Statement(Kind.JOB_TITLE, entry, title, flagged)]


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (job("x", "wren", "chef") + job("y", "tern", "cook"), (0, 4)),
        (job("1", "tern", "baker") + job("2", "wren", "chef"), (1, 4)),
        (job("1", "tern", "cook", flagged=True) + job("2", "wren", "chef"), (1, 4)),
        (job("1", "tern", "chef") + job("2", "wren", "cook"), (2, 4)),
        (job("1", "wren", "chef"), (2, 4)),
        ([], (4, 4)),
    ],
    ids=["reordered", "new value", "flagged", "swapped", "job dropped", "nothing"],
)
def test_change_counts_each_fact_once_and_follows_entries_by_content(after, expected):
    before = job("1", "tern", "cook") + job("2", "wren", "chef")
    assert change(before, after) == change(after, before) == expected
