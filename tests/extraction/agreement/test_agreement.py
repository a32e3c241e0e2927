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
    both_readers,
    claim_at,
    codes,
    document_of,
    fact_of,
    facts_of,
    failed,
    model_run,
    model_runs,
    rules,
    skills,
    span_of,
    trained,
    without,
)


def check(*readings, runs=0):
    return cross_check(RESUME, readings, runs=runs)


def test_the_rules_and_the_trained_reader_verify_and_a_silent_model_does_not_veto():
    checked = check(*both_readers(), *model_runs(()))
    assert [fact.state for fact in checked.facts] == ["verified"] * 12
    assert [entry.key for entry in checked.entries] == ["job-1", "job-2", "education-1"]
    assert fact_of(checked, "job.start", "job-2").value == "2016-03"
    assert checked.notices == checked.discards == ()


@pytest.mark.parametrize("reader", [rules, trained])
def test_a_family_is_one_voice_however_often_it_agrees_with_itself(reader):
    checked = check(*(replace(reader(), name=name) for name in "abcd"))
    assert [codes(fact) for fact in checked.facts] == [["one-reading"]] * 12


def test_an_unsure_trained_reader_confirms_nothing():
    assert {fact.state for fact in check(rules(), trained(likelihood=0.3)).facts} == {"unstable"}


@pytest.mark.parametrize(("likelihood", "shown"), [(0.9, "Data Engineer"), (0.3, "Engineer")])
def test_where_the_readers_differ_the_likelier_value_is_shown(likelihood, shown):
    clipped = rules([(FIRST_JOB, HARLOW | {"job.title": "Engineer"})])
    title = fact_of(check(clipped, trained(likelihood=likelihood)), "job.title", "job-1")
    assert (title.value, codes(title), len(title.alternatives)) == (shown, ["other-cut", "one-reading"], 1)


def test_other_words_for_a_field_are_a_disagreement():
    title = fact_of(
        check(rules([(FIRST_JOB, HARLOW | {"job.title": "Audits"})]), trained()), "job.title", "job-1"
    )
    assert (title.value, codes(title)) == ("Data Engineer", ["disagreement", "one-reading"])


def test_a_model_and_the_trained_reader_outvote_the_rules():
    wrong = HARLOW | {"job.title": "Audits", "job.employer": "Kubernetes", "job.start": "March 2020"}
    checked = check(rules([(FIRST_JOB, wrong)]), trained(), *model_runs())
    assert [fact.state for fact in checked.facts] == ["verified"] * 12
    assert [other.value for other in fact_of(checked, "job.title", "job-1").alternatives] == ["Audits"]


def test_what_the_trained_reader_rules_out_is_dropped_unless_a_model_finds_it():
    found = rules((), skills("Python", "SQL", "dbt"))
    doubts = trained((), guesses=(replace(*skills("SQL"), likelihood=0.1),))
    checked = check(found, doubts, *model_runs((), [("skill", "dbt")]))
    assert [(fact.value, fact.state) for fact in checked.facts] == [("SQL", "unstable"), ("dbt", "verified")]
    assert [(discard.claim.quote, discard.code) for discard in checked.discards] == [("Python", "ruled-out")]


def test_rules_that_merge_two_jobs_do_not_merge_them_for_the_others():
    merged = rules([(BOTH_JOBS, HARLOW | {"job.end": "May 2019"})])
    checked = check(merged, trained(), *model_runs())
    assert [(fact.value, fact.state) for fact in facts_of(checked, "job.end")] == [
        ("present", "verified"),
        ("2019-05", "verified"),
    ]


def test_a_date_that_the_readers_give_to_different_jobs_is_shown_once():
    early = rules([(BOTH_JOBS, without(HARLOW, "job.end") | {"job.end": "May 2019"})])
    late = trained([(FIRST_JOB, without(HARLOW, "job.end")), (SECOND_JOB, PINEFIELD)])
    end = fact_of(check(early, late), "job.end")
    assert (end.entry, end.state) == ("job-2", "unstable")


def test_the_halves_of_a_split_job_count_for_the_whole():
    halves = [
        (between("Harlow", "Data Engineer"), without(HARLOW, "job.title")),
        (between("Data Engineer", "Pinefield"), {"job.title": "Data Engineer"}),
    ]
    checked = check(trained([(FIRST_JOB, HARLOW)]), rules(halves))
    assert [(fact.entry, fact.state) for fact in checked.facts] == [("job-1", "verified")] * 4


def test_readings_that_differ_on_job_or_education_give_one_flagged_entry():
    as_job = {"job.employer": "University of Leeds", "job.start": "2012"}
    tied = check(trained([(DEGREE, LEEDS)]), rules([(DEGREE, as_job)]))
    assert len(tied.entries) == 1
    assert all("entry-type" in codes(fact) for fact in tied.facts)
    outvoted = check(trained(), rules([(DEGREE, as_job)]), *model_runs())
    assert fact_of(outvoted, "education.institution").state == "verified"
    assert len(outvoted.entries) == 3


def test_one_date_is_not_both_the_start_and_the_end():
    as_end = without(LEEDS, "education.start")
    as_start = without(as_end, "education.end") | {"education.start": "2015"}
    checked = check(trained([(DEGREE, as_end)]), rules([(DEGREE, as_start)]))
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
    readings = both_readers(roles, document=document, sections=sections)
    checked = cross_check(document, [*readings, *model_runs([fields for _, fields in roles])])
    employers = facts_of(checked, "job.employer")
    assert [(fact.entry, who_read(fact.votes)) for fact in employers] == [
        (entry, "the rules, the trained reader and 3 of 3 model runs") for entry in ("job-1", "job-2")
    ]
    assert checked.notices == ()


def test_the_same_value_in_two_places_is_one_fact():
    elsewhere = trained((), [claim_at("skill", "Python")])
    assert fact_of(check(rules((), skills("Python")), elsewhere), "skill").state == "verified"


def test_overlapping_list_items_compete():
    apart = trained((), skills("Airflow", "dbt"))
    found = facts_of(check(apart, rules((), skills("Airflow/dbt"))), "skill")
    assert [(fact.value, codes(fact), fact.alternatives[0].value) for fact in found] == [
        ("Airflow", ["other-cut", "one-reading"], "Airflow/dbt"),
        ("dbt", ["other-cut", "one-reading"], "Airflow/dbt"),
    ]


def test_a_skill_used_in_two_jobs_is_a_mention_in_each():
    mentions = [
        replace(claim_at("skill.mention", "Python", after), entry=f"entry-{number}")
        for number, after in enumerate(("Harlow", "Pinefield"))
    ]
    found = facts_of(check(rules(claims=mentions), trained()), "skill.mention")
    assert [(fact.entry, fact.state, fact.canonical) for fact in found] == [
        ("job-1", "verified", "Python"),
        ("job-2", "verified", "Python"),
    ]


def test_a_mention_is_unstable_where_the_trained_reader_places_it_elsewhere():
    mention = replace(claim_at("skill.mention", "Python", "Pinefield"), entry="entry-0")
    fact = fact_of(check(rules([(BOTH_JOBS, HARLOW)], [mention]), trained()), "skill.mention")
    assert (fact.entry, fact.state) == ("job-2", "unstable")


@pytest.mark.parametrize(("topic", "state"), [(Topic.CONTACT, "verified"), (Topic.REFERENCES, "unstable")])
def test_a_link_is_confirmed_by_where_it_stands(topic, state):
    document = document_of("example.org/maren")
    link = claim_at("link", document.text, document=document)
    readings = [rules((), [link], sections=()), trained((), sections=(Section(topic, link.span),))]
    assert fact_of(cross_check(document, readings), "link").state == state


def test_a_majority_of_runs_confirms_one_reader():
    checked = check(rules(), model_run(1), model_run(2), failed(model_run(3)))
    assert {fact.state for fact in checked.facts} == {"verified"}
    assert who_read(checked.facts[0].votes) == "the rules and 2 of 3 model runs"


def test_pending_runs_do_not_lower_the_quorum():
    assert {fact.state for fact in check(rules(), model_run(1), runs=3).facts} == {"unstable"}


def test_a_model_recovers_a_job_that_the_readers_ran_into_the_one_before():
    mention = claim_at("skill.mention", "Python", "Pinefield")
    checked = check(*both_readers([(BOTH_JOBS, HARLOW)], [mention]), *model_runs())
    recovered = {fact.kind: fact for fact in checked.facts if fact.entry == "job-2"}
    assert recovered.pop("skill.mention").state == "verified"
    assert {kind: fact.quote for kind, fact in recovered.items()} == PINEFIELD
    assert {tuple(codes(fact)) for fact in recovered.values()} == {("model-only",)}
    assert fact_of(checked, "job.employer", "job-1").state == "verified"


def test_a_model_fills_a_field_that_the_readers_missed():
    readings = both_readers([(FIRST_JOB, without(HARLOW, "job.title"))])
    assert fact_of(check(*readings, *model_runs([HARLOW])), "job.title", "job-1").value == "Data Engineer"


def test_a_true_string_from_another_entry_is_never_verified():
    entries = [(FIRST_JOB, HARLOW), (SECOND_JOB, without(PINEFIELD, "job.employer"))]
    mixed_up = model_runs([HARLOW, PINEFIELD | {"job.employer": "Harlow Freight"}])
    checked = check(*both_readers(entries), *mixed_up)
    assert "outside-entry" in codes(fact_of(checked, "job.employer", "job-2"))


@pytest.mark.parametrize(("runs", "state"), [(1, "verified"), (2, "unstable"), (3, "unstable")])
def test_a_majority_of_runs_unsettles_both_readers(runs, state):
    readings = both_readers([(FIRST_JOB, HARLOW | {"job.title": "Engineer"})])
    assert fact_of(check(*readings, *model_runs()[:runs], runs=3), "job.title", "job-1").state == state


def test_runs_are_not_held_erratic_for_cutting_quotes_differently():
    clipped = HARLOW | {"job.employer": "Harlow", "job.title": "Engineer"}
    checked = check(*both_readers([(FIRST_JOB, clipped)]), *model_runs([HARLOW], [("skill", "SQL")]))
    assert codes(fact_of(checked, "skill")) == ["model-only"]


def test_a_job_told_twice_is_matched_where_the_rules_read_it():
    document = document_of("Tern Ltd\nCook\n" + "- Soups\n" * 8 + "Again\nTern Ltd\nCook\nEnd")
    job = {"job.employer": "Tern Ltd", "job.title": "Cook"}
    reading = rules([(between("Again", "End", document), job)], document=document, sections=())
    assert [fact.state for fact in cross_check(document, [reading, *model_runs([job])]).facts] == [
        "verified"
    ] * 2


def test_what_one_run_alone_says_is_left_to_admins():
    checked = check(*both_readers(), model_run(1, claims=[("skill", "SQL")]), model_run(2), model_run(3))
    assert facts_of(checked, "skill") == []
    assert [(discard.claim.quote, discard.code) for discard in checked.discards] == [("SQL", "unsupported")]


def test_runs_that_invent_much_neither_add_facts_nor_unsettle_them():
    claims = [("skill", "SQL"), *(("award", f"Medal {number}") for number in range(4))]
    checked = check(*both_readers(), *model_runs([HARLOW | {"job.title": "Engineer"}], claims))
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
    (notice,) = check(*both_readers([(BOTH_JOBS, HARLOW), (DEGREE, LEEDS)])).notices
    assert (notice.code, RESUME.quote(notice.span)) == (
        "unread-entry",
        "Pinefield Bank\tMarch 2016 - May 2019",
    )


def test_jobs_squeezed_onto_one_line_are_pointed_out_and_prose_is_not():
    document = document_of(
        "- Grew the number of parcels sorted each night threefold from 2019 to 2021 with no more staff\n"
        "Also: Dev, Ash (2021); Tester, Birch (2020)"
    )
    reading = rules((), sections=(Section(Topic.JOBS, Span(0, len(document.text))),))
    assert [notice.span for notice in cross_check(document, [reading]).notices] == [document.lines[1].span]


def test_a_model_corrects_where_the_rules_cut_a_list():
    items = [("skill", "Airflow"), ("skill", "dbt")]
    checked = check(rules(claims=skills("Airflow/dbt")), *model_runs(claims=items))
    assert [fact.value for fact in facts_of(checked, "skill")] == ["Airflow", "dbt"]


@pytest.mark.parametrize("employer", ["Google", "Amazon"])
def test_a_job_made_of_words_from_short_sentences_is_discarded(employer):
    document = document_of(
        "Engineer, Wingtip\t2020 - 2024\n- Built it for Google and Amazon.\n- Met with the Director.\nEnd"
    )
    job = {"job.title": "Engineer", "job.employer": "Wingtip"}
    sections = (Section(Topic.JOBS, Span(0, len(document.text))),)
    readings = both_readers(
        [(between("Engineer", "End", document), job)], document=document, sections=sections
    )
    checked = cross_check(
        document, [*readings, *model_runs([job, {"job.employer": employer, "job.title": "Director"}])]
    )
    assert [fact.value for fact in checked.facts] == ["Engineer", "Wingtip"]
    assert {(one.claim.quote, one.code) for one in checked.discards} == {
        (employer, "wrong-role"),
        ("Director", "wrong-role"),
    }
