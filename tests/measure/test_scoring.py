from measure.accuracy import shortfalls
from measure.scoring import Figures, outcomes

LABELS = {
    "name": None,
    "emails": [],
    "phones": ["+44 20 7946 0958"],
    "jobs": [
        {"employer": "Tern Ltd", "title": ["Chef, Pastry", "Chef"], "start": "2019-06"},
        {"employer": "Ash Inn", "title": "Cook"},
        {"employer": "Food Bank", "optional": True},
    ],
    "education": [],
    "skills": ["C++"],
    "languages": None,
    "certifications": [],
    "optional": {"skills": ["Excel"]},
}


def fact(kind, value, entry=None, state="verified"):
    return {"kind": kind, "value": value, "entry": entry, "state": state}


def test_a_field_is_right_only_in_its_entry_and_what_is_optional_counts_neither_way():
    facts = [
        fact("phone", "020 7946 0958"),
        fact("job.employer", "TERN LTD.", "job-1"),
        fact("job.title", "Chef", "job-1", "unstable"),
        fact("job.employer", "Ash Inn", "job-2"),
        fact("job.start", "2019-06", "job-2"),
        fact("job.employer", "Food Bank", "job-3"),
        fact("skill", "C"),
        fact("skill", "Excel"),
        fact("language", "Welsh"),
    ]
    scored = list(outcomes(LABELS, facts))
    assert sorted(str(outcome) for outcome in scored if not outcome.is_right) == [
        "job.start missed: 2019-06",
        "job.start verified: 2019-06",
        "job.title missed: Cook",
        "skill missed: C++",
        "skill verified: C",
    ]
    assert Figures.of(scored) == Figures(
        7, f1=0.615, verified_precision=0.6, verified_recall=0.429, flagged=0.167
    )


def test_a_fall_below_the_documented_figures_is_named():
    docs = "| The corpus | 994 | 0.950 | 0.990 | 0.900 | 0.050 |"
    assert list(shortfalls(Figures(994, 0.948, 0.97, 0.95, 0.1), docs)) == [
        "precision of verified facts is 0.97, and the docs say 0.990"
    ]
    assert list(shortfalls(Figures(994, 1, 1, 1, 0), "")) == ["docs/accuracy.md has no row to check against"]
