"""The rules against the generator's known facts: a guard against a fall, not a measure of accuracy."""

import pytest

from extraction.samples.generate import generate
from tests.support.pages import entries, values
from tests.support.rules import claims_of


@pytest.mark.parametrize("language", ["de", "en", "es", "fr", "it", "ja", "pt", "ru", "zh"])
def test_nearly_every_job_and_skill_of_generated_resumes_is_read_exactly(language):
    wanted, found = set(), set()
    for seed in range(7000, 7005):
        sample = generate(seed, language=language)
        claims = claims_of(sample.data)
        jobs = [(job["employer"], job["title"], job["start"], job["end"]) for job in sample.labels["jobs"]]
        wanted |= {(seed, item) for item in [*jobs, *(sample.labels["skills"] or [])]}
        found |= {(seed, item) for item in [*entries(claims, "job"), *values(claims, "skill")]}
    assert len(wanted & found) >= 0.9 * max(len(wanted), len(found))
