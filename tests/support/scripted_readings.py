"""A small resume, and readings of it that a test dictates."""

from dataclasses import replace

from extraction.claims import Claim, Entry, EntryType, Failure, Kind, Reader, Reading, Section, Topic
from extraction.document import Span
from extraction.reading.draft import DraftLine, DraftWord, assemble


def document_of(text):
    """A tab puts a line beside the one before, "- " makes a bullet, and "> " a wrapped line."""
    drafts = []
    for row in text.strip().split("\n"):
        for index, cell in enumerate(row.split("\t")):
            words = [DraftWord(word) for word in cell.removeprefix("- ").removeprefix("> ").split()]
            drafts.append(
                DraftLine(words, beside=index > 0, bullet=cell[:2] == "- ", wrapped=cell[:2] == "> ")
            )
    return assemble("txt", drafts)


RESUME = document_of("""
Maren Okafor
maren@example.org | +44 20 7946 0958
Experience
Harlow Freight\tJune 2019 - Present
Data Engineer
- Led a team that moved the Python pipelines to Kubernetes and kept them running at night
- Audits: March 2020, May 2021, July 2022
Pinefield Bank\tMarch 2016 - May 2019
Data Analyst
- Wrote reports in Python
Education
University of Leeds\t2012 - 2015
BSc Mathematics
Skills
Python, SQL, JavaScript, Airflow/dbt
""")

HARLOW = {
    "job.employer": "Harlow Freight",
    "job.title": "Data Engineer",
    "job.start": "June 2019",
    "job.end": "Present",
}
PINEFIELD = {
    "job.employer": "Pinefield Bank",
    "job.title": "Data Analyst",
    "job.start": "March 2016",
    "job.end": "May 2019",
}
LEEDS = {
    "education.institution": "University of Leeds",
    "education.degree": "BSc Mathematics",
    "education.start": "2012",
    "education.end": "2015",
}


def span_of(quote, after="", document=RESUME):
    start = document.text.index(quote, document.text.index(after))
    return Span(start, start + len(quote))


def between(first, following, document=RESUME):
    return Span(document.text.index(first), document.text.index(following) - 1)


FIRST_JOB = between("Harlow", "Pinefield")
SECOND_JOB = between("Pinefield", "Education")
BOTH_JOBS = between("Harlow", "Education")
DEGREE = between("University", "Skills")
ALL_ENTRIES = ((FIRST_JOB, HARLOW), (SECOND_JOB, PINEFIELD), (DEGREE, LEEDS))
SECTIONS = (
    Section(Topic.CONTACT, between("Maren", "Experience")),
    Section(Topic.JOBS, between("Experience", "Education")),
    Section(Topic.EDUCATION, between("Education", "Skills")),
    Section(Topic.SKILLS, Span(RESUME.text.index("Skills"), len(RESUME.text))),
)


def claim_at(kind, quote, after="", document=RESUME):
    return Claim(Kind(kind), quote, span=span_of(quote, after, document))


def skills(*quotes):
    return [claim_at("skill", quote, after="Skills") for quote in quotes]


def rules(entries=ALL_ENTRIES, claims=(), document=RESUME, sections=SECTIONS):
    """`entries` are pairs of an extent and its fields. A field that lies before its extent is shared."""
    claims, extents = list(claims), []
    for number, (extent, fields) in enumerate(entries):
        key, shared = f"entry-{number}", []
        for kind, quote in fields.items():
            start = document.text.find(quote, *extent)
            span = Span(start, start + len(quote)) if start >= 0 else span_of(quote, document=document)
            shared += [] if start >= 0 else [span]
            claims.append(Claim(Kind(kind), quote, key, span))
        extents.append(Entry(key, EntryType(next(iter(fields)).split(".")[0]), extent, tuple(shared)))
    return Reading("rules", Reader.RULES, tuple(claims), tuple(extents), sections)


def trained(*args, likelihood=0.99, guesses=None, **kwargs):
    """With `guesses`, even none, it has ruled out all else."""
    reading = rules(*args, **kwargs)
    claims = tuple(replace(claim, likelihood=claim.likelihood or likelihood) for claim in reading.claims)
    return replace(reading, name="trained reader", reader=Reader.TRAINED, claims=claims, guesses=guesses)


def both_readers(*args, **kwargs):
    return [rules(*args, **kwargs), trained(*args, **kwargs)]


def model_run(run, entries=(HARLOW, PINEFIELD, LEEDS), claims=()):
    fields = [
        Claim(Kind(kind), quote, str(number))
        for number, entry in enumerate(entries)
        for kind, quote in entry.items()
    ]
    listed = [Claim(Kind(kind), quote) for kind, quote in claims]
    return Reading(f"run {run}", Reader.MODEL, (*fields, *listed), model="scripted")


def model_runs(*args, **kwargs):
    return [model_run(run, *args, **kwargs) for run in (1, 2, 3)]


def failed(run):
    return replace(run, claims=(), failure=Failure("timeout", "The server did not answer in time."))


def without(fields, *kinds):
    return {kind: quote for kind, quote in fields.items() if kind not in kinds}


def facts_of(checked, kind, entry=None):
    return [fact for fact in checked.facts if fact.kind == kind and entry in (None, fact.entry)]


def fact_of(checked, kind, entry=None):
    (fact,) = facts_of(checked, kind, entry)
    return fact


def codes(flagged):
    return [flag.code for flag in flagged.flags]
