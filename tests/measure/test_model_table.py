"""The yardsticks of the model table."""

from measure.model_table import invented, majority, one_run
from tests.support.scripted_readings import HARLOW, PINEFIELD, RESUME, model_run


def test_a_plain_majority_keeps_what_two_runs_say_in_whatever_order():
    runs = [
        model_run(1, [HARLOW, PINEFIELD], [("skill", "SQL"), ("skill", "Go")]),
        model_run(2, [PINEFIELD | {"job.title": "Teller"}, HARLOW], [("skill", "sql")]),
        model_run(3, [HARLOW | {"job.title": "Driver"}]),
    ]
    entries = {}
    for fact in majority(None, runs):
        entries.setdefault(fact["entry"], []).append(fact["value"])
    assert list(entries.values()) == [
        ["sql"],
        ["Harlow Freight", "Data Engineer", "2019-06", "present"],
        ["Pinefield Bank", "2016-03", "2019-05"],
    ]


def test_a_value_is_invented_when_it_stands_nowhere_but_not_when_a_date_is_reworded():
    reworded = HARLOW | {"job.start": "06/2019"}
    assert invented(RESUME, one_run(None, [model_run(1, [reworded])])) == 0
    made_up = HARLOW | {"job.start": "January 2019", "job.employer": "Initech"}
    assert invented(RESUME, one_run(None, [model_run(1, [made_up], [("skill", "Java")])])) == 3
