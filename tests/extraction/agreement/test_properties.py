from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.facts import CrossCheck
from extraction.pipeline import cross_check
from extraction.serialise import from_json, to_json
from extraction.values import value_of
from tests.support.scripted_readings import (
    ALL_ENTRIES,
    BOTH_JOBS,
    HARLOW,
    PINEFIELD,
    RESUME,
    failed,
    model_run,
    rules,
    skills,
    trained,
)

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)
REAL = [*HARLOW.values(), *PINEFIELD.values(), "Engineer", "May 2021", "2015", "Python"]
SKILLS = ["Python", "SQL", "Airflow", "dbt", "Airflow/dbt"]


@st.composite
def misread(draw, fields, noise):
    chosen = {
        kind: draw(st.sampled_from([quote] * 4 + [None, draw(noise)])) for kind, quote in fields.items()
    }
    return {kind: quote for kind, quote in chosen.items() if quote} or fields


@st.composite
def readings(draw):
    real, anything = st.sampled_from(REAL), st.sampled_from(REAL) | st.text(max_size=12)
    listed = st.lists(st.sampled_from(SKILLS), unique=True)
    found = []
    for reader in draw(st.sampled_from([(), (rules,), (trained,), (rules, trained), (rules, trained)])):
        layout = draw(st.sampled_from([ALL_ENTRIES, ALL_ENTRIES[1:], [(BOTH_JOBS, HARLOW)]]))
        entries = [(extent, draw(misread(fields, real))) for extent, fields in layout]
        found.append(reader(entries, skills(*draw(listed))))
    for run in range(draw(st.integers(0, 3))):
        entries = [draw(misread(fields, anything)) for _, fields in ALL_ENTRIES]
        found.append(model_run(run + 1, entries, [("skill", quote) for quote in draw(listed)]))
    return found


def verified(checked):
    return {(fact.kind, fact.span, fact.value) for fact in checked.facts if fact.state == "verified"}


@seeded
@given(readings(), st.randoms())
def test_the_order_of_readings_does_not_matter(found, random):
    assert cross_check(RESUME, random.sample(found, len(found))) == cross_check(RESUME, found)


@seeded
@given(readings(), st.integers(0, 5))
def test_a_failed_run_never_raises_a_state(found, runs):
    with_failure = cross_check(RESUME, [*found, failed(model_run(9))], runs=runs)
    assert verified(with_failure) <= verified(cross_check(RESUME, found, runs=runs))


@seeded
@given(readings())
def test_every_fact_is_a_quote_and_every_verified_one_has_two_families(found):
    checked = cross_check(RESUME, found)
    entries = {entry.key for entry in checked.entries}
    for fact in checked.facts:
        for quoted in (fact, *fact.alternatives):
            assert quoted.quote == RESUME.quote(quoted.span) != ""
        assert fact.value == value_of(fact.kind, fact.quote)
        assert (fact.state == "unstable") == bool(fact.flags)
        assert fact.state == "unstable" or len({vote.reader for vote in fact.votes if vote.agrees}) >= 2
        assert len(fact.votes) == len(found)
        assert fact.entry in entries or not fact.kind.entry_type
    fields = [(fact.entry, fact.kind) for fact in checked.facts if fact.kind.entry_type]
    assert len(fields) == len(set(fields))
    assert from_json(CrossCheck, to_json(checked)) == checked
