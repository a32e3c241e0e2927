from dataclasses import replace

import pytest

from extraction.claims import Section, Topic
from extraction.document import Span
from extraction.output import who_read
from extraction.pipeline import cross_check
from tests.support.scripted_readings import (
    BOTH_JOBS,
    DEGREE,
    FIRST_JOB,
    HARLOW,
    LEEDS,
    PINEFIELD,
    RESUME,
    SECOND_JOB,
    between,
    claim_at,
    codes,
    document_of,
    fact_of,
    facts_of,
    failed,
    model_run,
    model_runs,
    skills,
    spacy_reading,
    spacy_readings,
    span_of,
    without,
)


def check(*readings, runs=0):
    return cross_check(RESUME, readings, runs=runs)


def test_two_spacy_readings_verify_and_a_silent_one_does_not_veto():
    checked = check(*spacy_readings(2), spacy_reading("silent", ()))
    assert [fact.state for fact in checked.facts] == ["verified"] * 12
    assert [entry.key for entry in checked.entries] == ["job-1", "job-2", "education-1"]
    assert fact_of(checked, "job.start", "job-2").value == "2016-03"
    assert checked.notices == checked.discards == ()


def test_one_reading_alone_is_unstable():
    assert {tuple(codes(fact)) for fact in check(spacy_reading("only")).facts} == {("one-reading",)}


@pytest.mark.parametrize(("agreeing", "state"), [(2, "unstable"), (3, "verified")])
def test_a_contradiction_must_be_clearly_outvoted(agreeing, state):
    dissent = spacy_reading("dissent", [(FIRST_JOB, HARLOW | {"job.title": "Engineer"})])
    title = fact_of(check(*spacy_readings(agreeing), dissent), "job.title", "job-1")
    assert (title.value, title.state) == ("Data Engineer", state)
    assert [(other.value, other.readings) for other in title.alternatives] == [("Engineer", ("dissent",))]


def test_a_reading_that_merges_two_jobs_does_not_merge_them_for_the_others():
    merged = spacy_reading("merged", [(BOTH_JOBS, HARLOW | {"job.end": "May 2019"})])
    checked = check(*spacy_readings(2), merged)
    end = fact_of(checked, "job.end", "job-1")
    assert (end.value, end.state) == ("present", "verified")
    assert codes(end.alternatives[0]) == ["outside-entry"]
    assert fact_of(checked, "job.end", "job-2").state == "verified"


def test_the_halves_of_a_split_job_count_for_the_whole():
    halves = [
        (between("Harlow", "Data Engineer"), without(HARLOW, "job.title")),
        (between("Data Engineer", "Pinefield"), {"job.title": "Data Engineer"}),
    ]
    checked = check(spacy_reading("whole", [(FIRST_JOB, HARLOW)]), spacy_reading("split", halves))
    assert [(fact.entry, fact.state) for fact in checked.facts] == [("job-1", "verified")] * 4


def test_readings_that_differ_on_job_or_education_give_one_flagged_entry():
    as_job = {"job.employer": "University of Leeds", "job.start": "2012"}
    tied = check(spacy_reading("a", [(DEGREE, LEEDS)]), spacy_reading("b", [(DEGREE, as_job)]))
    assert len(tied.entries) == 1
    assert all("entry-type" in codes(fact) for fact in tied.facts)
    outvoted = check(*spacy_readings(2), spacy_reading("b", [(DEGREE, as_job)]))
    assert fact_of(outvoted, "education.institution").state == "verified"
    assert len(outvoted.entries) == 3


def test_one_date_is_not_both_the_start_and_the_end():
    as_end = without(LEEDS, "education.start")
    as_start = without(as_end, "education.end") | {"education.start": "2015"}
    checked = check(*spacy_readings(2, [(DEGREE, as_end)]), spacy_reading("odd", [(DEGREE, as_start)]))
    assert facts_of(checked, "education.start") == []
    assert codes(fact_of(checked, "education.end").alternatives[0]) == ["other-kind"]


def test_roles_under_one_employer_each_get_it():
    document = document_of("Tern Ltd\t2018 - 2023\nChef\t2021 - 2023\nCook\t2018 - 2021\nEnd")
    roles = [
        (
            between(title, following, document),
            {"job.employer": "Tern Ltd", "job.title": title, "job.start": year},
        )
        for title, following, year in (("Chef", "Cook", "2021"), ("Cook", "End", "2018"))
    ]
    sections = (Section(Topic.JOBS, Span(0, len(document.text))),)
    readings = spacy_readings(2, roles, document=document, sections=sections)
    checked = cross_check(document, [*readings, *model_runs([fields for _, fields in roles])])
    employers = facts_of(checked, "job.employer")
    assert [(fact.entry, who_read(fact.votes)) for fact in employers] == [
        (entry, "2 spaCy readings and 3 of 3 model runs") for entry in ("job-1", "job-2")
    ]
    assert checked.notices == ()


def test_the_same_value_in_two_places_is_one_fact():
    elsewhere = spacy_reading("b", (), [claim_at("skill", "Python")])
    assert fact_of(check(spacy_reading("a", (), skills("Python")), elsewhere), "skill").state == "verified"


def test_overlapping_list_items_compete():
    apart = spacy_readings(2, (), skills("Airflow", "dbt"))
    found = facts_of(check(*apart, spacy_reading("joined", (), skills("Airflow/dbt"))), "skill")
    assert [(fact.value, codes(fact), fact.alternatives[0].value) for fact in found] == [
        ("Airflow", ["disagreement"], "Airflow/dbt"),
        ("dbt", ["disagreement"], "Airflow/dbt"),
    ]


def test_a_skill_used_in_two_jobs_is_a_mention_in_each():
    mentions = [claim_at("skill.mention", "Python", after) for after in ("Harlow", "Pinefield")]
    found = facts_of(check(*spacy_readings(2, claims=mentions)), "skill.mention")
    assert [(fact.entry, fact.state, fact.canonical) for fact in found] == [
        ("job-1", "verified", "Python"),
        ("job-2", "verified", "Python"),
    ]


def test_a_majority_of_runs_confirms_one_spacy_reading():
    checked = check(spacy_reading("only"), model_run(1), model_run(2), failed(model_run(3)))
    assert {fact.state for fact in checked.facts} == {"verified"}
    assert who_read(checked.facts[0].votes) == "1 spaCy reading and 2 of 3 model runs"


def test_pending_runs_do_not_lower_the_quorum():
    assert {fact.state for fact in check(spacy_reading("only"), model_run(1), runs=3).facts} == {"unstable"}


def test_a_model_recovers_a_job_that_spacy_ran_into_the_one_before():
    mention = claim_at("skill.mention", "Python", "Pinefield")
    checked = check(*spacy_readings(3, [(BOTH_JOBS, HARLOW)], [mention]), *model_runs())
    recovered = {fact.kind: fact for fact in checked.facts if fact.entry == "job-2"}
    assert recovered.pop("skill.mention").state == "verified"
    assert {kind: fact.quote for kind, fact in recovered.items()} == PINEFIELD
    assert {tuple(codes(fact)) for fact in recovered.values()} == {("model-only",)}
    assert fact_of(checked, "job.employer", "job-1").state == "verified"


def test_a_model_fills_a_field_that_spacy_missed():
    readings = spacy_readings(2, [(FIRST_JOB, without(HARLOW, "job.title"))])
    assert fact_of(check(*readings, *model_runs([HARLOW])), "job.title", "job-1").value == "Data Engineer"


def test_a_true_string_from_another_entry_is_never_verified():
    entries = [(FIRST_JOB, HARLOW), (SECOND_JOB, without(PINEFIELD, "job.employer"))]
    mixed_up = model_runs([HARLOW, PINEFIELD | {"job.employer": "Harlow Freight"}])
    checked = check(*spacy_readings(2, entries), *mixed_up)
    assert "outside-entry" in codes(fact_of(checked, "job.employer", "job-2"))


@pytest.mark.parametrize("count", [2, 4])
def test_unanimous_runs_unsettle_the_spacy_readings(count):
    readings = spacy_readings(count, [(FIRST_JOB, HARLOW | {"job.title": "Engineer"})])
    assert codes(fact_of(check(*readings, *model_runs()), "job.title", "job-1")) == ["disagreement"]


def test_runs_are_not_held_erratic_for_cutting_quotes_differently():
    clipped = HARLOW | {"job.employer": "Harlow", "job.title": "Engineer"}
    checked = check(*spacy_readings(3, [(FIRST_JOB, clipped)]), *model_runs([HARLOW], [("skill", "SQL")]))
    assert codes(fact_of(checked, "skill")) == ["model-only"]


def test_a_job_told_twice_is_matched_where_spacy_read_it():
    document = document_of("Tern Ltd\nCook\n" + "- Soups\n" * 8 + "Again\nTern Ltd\nCook\nEnd")
    job = {"job.employer": "Tern Ltd", "job.title": "Cook"}
    reading = spacy_reading("a", [(between("Again", "End", document), job)], document=document, sections=())
    assert [fact.state for fact in cross_check(document, [reading, *model_runs([job])]).facts] == [
        "verified"
    ] * 2


def test_what_one_run_alone_says_is_left_to_admins():
    checked = check(*spacy_readings(2), model_run(1, claims=[("skill", "SQL")]), model_run(2), model_run(3))
    assert facts_of(checked, "skill") == []
    assert [(discard.claim.quote, discard.code) for discard in checked.discards] == [("SQL", "unsupported")]


def test_runs_that_invent_much_neither_add_facts_nor_unsettle_them():
    claims = [("skill", "SQL"), *(("award", f"Medal {number}") for number in range(4))]
    checked = check(*spacy_readings(2), *model_runs([HARLOW | {"job.title": "Engineer"}], claims))
    assert [fact.state for fact in checked.facts] == ["verified"] * 12


def test_a_line_hint_chooses_between_repeats_but_is_not_trusted():
    document = document_of("Languages\nEnglish\nSpoken at work\nEnglish")
    for line, expected in (
        (3, span_of("English", "work", document)),
        (-50, span_of("English", "", document)),
    ):
        run = model_run(1, (), [("language", "English")])
        run = replace(run, claims=(replace(run.claims[0], line=line),))
        assert cross_check(document, [run]).facts[0].span == expected


def test_dates_that_gave_no_fact_are_pointed_out():
    (notice,) = check(*spacy_readings(2, [(BOTH_JOBS, HARLOW), (DEGREE, LEEDS)])).notices
    assert (notice.code, RESUME.quote(notice.span)) == (
        "unread-entry",
        "Pinefield Bank\tMarch 2016 - May 2019",
    )


def test_jobs_squeezed_onto_one_line_are_pointed_out_and_prose_is_not():
    document = document_of(
        "- Grew the number of parcels sorted each night threefold from 2019 to 2021 with no more staff\n"
        "Also: Dev, Ash (2021); Tester, Birch (2020)"
    )
    reading = spacy_reading("a", (), sections=(Section(Topic.JOBS, Span(0, len(document.text))),))
    assert [notice.span for notice in cross_check(document, [reading]).notices] == [document.lines[1].span]


@pytest.mark.parametrize(("runs", "shown"), [(3, "Harlow"), (2, "Harlow Freight")])
def test_a_model_that_insists_on_a_narrower_cut_gives_the_value_and_the_fact_is_flagged(runs, shown):
    narrower = model_runs((HARLOW | {"job.employer": "Harlow"}, PINEFIELD, LEEDS))[:runs]
    fact = fact_of(cross_check(RESUME, [*spacy_readings(2), *narrower], runs=3), "job.employer", "job-1")
    assert (fact.value, fact.state) == (shown, "unstable")
    assert {fact.value, *(other.value for other in fact.alternatives)} == {"Harlow", "Harlow Freight"}


@pytest.mark.parametrize(
    ("items", "shown"), [(["Airflow", "dbt"], ["Airflow", "dbt"]), (["Airflow"], ["Airflow/dbt"])]
)
def test_a_model_can_split_a_list_item_but_not_shorten_it(items, shown):
    readings = spacy_readings(3, claims=skills("Airflow/dbt"))
    checked = cross_check(RESUME, [*readings, *model_runs(claims=[("skill", item) for item in items])])
    assert [(fact.value, fact.state) for fact in facts_of(checked, "skill")] == [
        (s, "unstable") for s in shown
    ]
