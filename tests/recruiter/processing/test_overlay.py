"""A decision lands on the fact that was shown, and on no other."""

import pytest

from extraction.claims import Kind
from recruiter.models import Decision
from recruiter.review import decisions
from recruiter.review.queue import lost_decisions
from tests.support.built_facts import Said, applicant, read_again, resume_of, span_of

TEXT = """Diploma in Catering, with a year abroad and a placement in a hotel kitchen, Harlow College
Certificate in Tourism, University of Leeds
2011 - 2014, resat in 2016
Plays Chess and Go
Porter at Tern Hotels
since 2020
Carried luggage
Barista"""
FIELDS = [
    Said("education.degree", "Diploma in Catering", "education-1"),
    Said("education.institution", "Harlow College", "education-1"),
    Said("education.degree", "Certificate in Tourism", "education-2"),
    Said("education.institution", "University of Leeds", "education-2", flag="one-reading"),
    Said("education.start", "2011", "education-1"),
    Said("education.end", "2014", "education-1"),
    Said("skill", "Chess and Go"),
]
NESTED = {"education-1": ("Diploma", "2016"), "education-2": ("Certificate", "Leeds")}
SAME_START = {"education-1": ("Diploma", "2016"), "education-2": ("Diploma", "Leeds")}


@pytest.fixture
def resume(opening):
    return resume_of(applicant(opening, TEXT, FIELDS, NESTED))


def selected(quote):
    return span_of(TEXT, quote), quote


def states(resume):
    return {(fact.entry, fact.value): (fact.state, fact.reported) for fact in resume.facts.all()}


def decide(action, user, fact):
    return getattr(decisions, action)(user, fact, fact.version, *[""] * (action == "report"))


@pytest.mark.parametrize("entries", [NESTED, SAME_START], ids=["nested", "same start"])
@pytest.mark.parametrize("action", ["accept", "reject", "report"])
def test_a_decision_in_a_nested_entry_changes_that_fact_alone(opening, admin, entries, action):
    shared = [Said("education.start", "2011", "education-2")]
    resume = resume_of(applicant(opening, TEXT, FIELDS + shared, entries))
    for fact in resume.facts.all():
        before = states(resume)
        decide(action, admin, fact)
        assert [key for key, state in states(resume).items() if state != before.get(key)] == [
            (fact.entry, fact.value)
        ]
    decided = states(resume)
    read_again(resume, FIELDS + shared, entries)
    assert states(resume) == decided


def test_a_decision_stays_with_its_fact_when_a_newer_reader_draws_the_entries_otherwise(resume, admin):
    decide("accept", admin, resume.facts.get(value="University of Leeds"))
    read_again(resume, FIELDS, NESTED | {"education-2": ("in Tourism", "Leeds")})
    schools = resume.facts.filter(kind="education.institution").values_list("entry", "value", "state")
    assert list(schools) == [
        ("education-1", "Harlow College", "verified"),
        ("education-2", "University of Leeds", "confirmed"),
    ]


@pytest.mark.parametrize(
    ("action", "state"), [("reject", ("rejected", False)), ("report", ("verified", True))]
)
def test_a_rejection_or_a_report_holds_for_a_narrower_quote(resume, admin, action, state):
    decide(action, admin, resume.facts.get(value="Diploma in Catering"))
    read_again(resume, [Said("education.degree", "Diploma", "education-1")], NESTED)
    assert states(resume) == {("education-1", "Diploma"): state}
    assert not lost_decisions()


@pytest.mark.parametrize(
    "quotes", [["Chess", "Go"], ["Plays Chess and Go"], []], ids=["split", "wider", "gone"]
)
def test_a_rejection_that_no_longer_fits_hides_nothing_and_is_shown_to_admins(client, resume, admin, quotes):
    rejection = decide("reject", admin, resume.facts.get(kind="skill"))
    read_again(resume, [Said("skill", quote) for quote in quotes])
    assert states(resume) == {("", quote): ("verified", False) for quote in quotes}

    client.force_login(admin)
    assert "1 decision on facts could not be carried over" in client.get("/admin/").text
    assert "Rejected “Chess and Go”" in client.get("/admin/recruiter/fact/lost/").text
    client.post("/admin/recruiter/fact/lost/", {"decision": rejection.pk})
    read_again(resume, [])
    assert not lost_decisions()
    read_again(resume, FIELDS, NESTED)
    assert resume.facts.get(kind="skill").state == "rejected"


@pytest.mark.parametrize(
    ("kind", "wanted"), [("email", "an email"), ("phone", "a phone"), ("link", "a link")]
)
def test_a_word_is_no_contact_detail(resume, admin, kind, wanted):
    with pytest.raises(decisions.ReviewError, match=f"“Chess” cannot be read as {wanted}"):
        decisions.add(admin, resume, Kind(kind), *selected("Chess"))


def test_a_start_cannot_be_after_its_end(resume, admin):
    start = resume.facts.get(value="2011")
    with pytest.raises(decisions.ReviewError, match="the start, 2016, would be after the end, 2014"):
        decisions.correct(admin, start, start.version, *selected("2016"))
    assert (Decision.objects.count(), resume.facts.get(pk=start.pk).value) == (0, "2011")
    decisions.correct(admin, start, start.version, *selected("2014"))


def test_missed_fields_from_one_place_make_one_job(resume, admin):
    for kind, quote in [
        ("title", "Porter"),
        ("employer", "Tern Hotels"),
        ("start", "2020"),
        ("title", "Barista"),
    ]:
        decisions.add(admin, resume, Kind(f"job.{kind}"), *selected(quote))
    assert dict(resume.facts.filter(state="confirmed").values_list("value", "entry")) == {
        "Porter": "job-1",
        "Tern Hotels": "job-1",
        "2020": "job-1",
        "Barista": "job-2",
    }
