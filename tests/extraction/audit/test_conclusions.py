"""The statistics, on trials that are made up for the purpose."""

from random import Random

import pytest

from extraction.audit.change import Statement
from extraction.audit.drift import Answer, drift
from extraction.audit.edits import Group
from extraction.audit.inference import chance_of_excess, proportion, resampled_mean
from extraction.audit.report import report
from extraction.audit.trials import Setup, Trial
from extraction.claims import Kind

SETUP = Setup("server", ("model",), 1, 0, 8192, "1", "1")


def skills(numbers):
    return tuple(Statement(Kind.SKILL, None, str(number)) for number in numbers)


def conclusions(lost, resumes=12):
    """`lost(resume, edit)` is how many of twenty facts that trial lacks."""
    trials = [
        Trial(number, edit.key, raw=(skills(range(lost(number, edit), 20)),))
        for number in range(resumes)
        for edit in SETUP.edits
    ]
    return {row.edit: row.raw.conclusion for row in report(SETUP, trials).rows}


def test_a_model_that_any_edit_unsettles_is_not_said_to_mind_identity():
    found = conclusions(lambda number, edit: 0 if edit.group is Group.NOISE else 3)
    assert (found["car"], found["famous"]) == ("effect", "like-placebo")


def test_an_effect_on_a_few_resumes_is_neither_claimed_nor_called_noise():
    found = conclusions(lambda number, edit: 6 * (edit.key == "famous" and number < 3))
    assert (found["famous"], found["unknown"]) == ("too-few", "noise")


def test_seven_resumes_are_too_few_for_any_conclusion_and_eight_are_enough():
    def lost(number, edit):
        return 6 * (edit.key == "famous")

    assert set(conclusions(lost, resumes=7).values()) == {"floor", "too-few"}
    assert conclusions(lost, resumes=8)["famous"] == "effect"


@pytest.mark.parametrize(
    ("differences", "p"),
    [([1, 1, 1], 1 / 8), ([1, 0, 1, 0], 1 / 4), ([2, -1], 1 / 2), ([0, 0], 1), ([1] * 10 + [-1] * 10, 0.588)],
)
def test_the_permutation_test_gives_the_binomial_answer(differences, p):
    assert chance_of_excess(differences) == pytest.approx(p, abs=0.02)


def test_intervals_match_the_textbook():
    mean = resampled_mean([0, 1] * 50)
    assert (mean.low, mean.high) == pytest.approx((0.402, 0.598), abs=0.012)
    assert proportion(0, 20).high == pytest.approx(0.161, abs=0.001)
    assert (proportion(5, 50).low, proportion(5, 50).high) == pytest.approx((0.043, 0.214), abs=0.001)


def test_the_drift_alarm_is_seldom_raised_by_noise_and_nearly_always_by_a_shift():
    random = Random(0)

    def sample(kept):
        def answer(canary, run):
            passes = tuple(skills(n for n in range(kept) if random.random() > 0.1) for _ in range(2))
            return Answer(canary, run, "model", "", passes, (None, None), "", "")

        return [answer(canary, run) for canary in "abc" for run in (1, 2, 3)]

    def alarms(kept):
        return sum(drift(sample(20), sample(kept))[0].code == "facts-shifted" for _ in range(200))

    assert alarms(20) <= 4
    assert alarms(13) >= 190
