"""Resumes whose entries and facts a test sets itself, so that it does not depend on what a reader finds."""

from contextlib import contextmanager
from dataclasses import dataclass
from unittest.mock import patch

from extraction.claims import Entry, EntryType, Kind
from extraction.document import Span
from extraction.facts import Alternative, CrossCheck, Fact, Flag, State
from extraction.values import value_of
from recruiter.intake import receiving
from recruiter.models import Application
from tests.support.steps import send, work_off


@dataclass(frozen=True)
class Said:
    """A fact. With a `flag` it is unstable. A quote is its first occurrence, or the first after `after`."""

    kind: str
    quote: str
    entry: str | None = None
    flag: str = ""
    rival: str = ""
    after: str = ""


def span_of(text, quote, after=""):
    start = text.index(quote, text.index(after))
    return Span(start, start + len(quote))


def cross_check(text, facts, entries):
    """`entries` gives each key the first and the last words of its job or degree."""

    def fact(said):
        kind, rivals = Kind(said.kind), [said.rival] if said.rival else []
        return Fact(
            kind,
            said.entry,
            value_of(kind, said.quote),
            said.quote,
            span_of(text, said.quote, said.after),
            boxes=(),
            state=State.UNSTABLE if said.flag else State.VERIFIED,
            flags=(Flag(said.flag, "In doubt."),) if said.flag else (),
            alternatives=tuple(
                Alternative(value_of(kind, r), r, span_of(text, r), (), ("a",)) for r in rivals
            ),
        )

    def entry(key, first, last):
        span = Span(span_of(text, first).start, span_of(text, last, first).end)
        return Entry(key, EntryType(key.partition("-")[0]), span)

    return CrossCheck(
        tuple(sorted(map(fact, facts), key=lambda each: each.span)),
        tuple(entry(key, *ends) for key, ends in entries.items()),
    )


@contextmanager
def reading(find):
    """In place of the readers. `find` takes the text, and gives its facts and entries."""

    def check(document, *_, **__):
        return cross_check(document.text, *find(document.text))

    with (
        patch("recruiter.processing.extracting.run_readers", return_value=()),
        patch("recruiter.processing.extracting.cross_check", check),
    ):
        yield


def applicant(opening, text, facts=(), entries=None, file_name="cv.txt"):
    upload = send(opening, {file_name: text.encode()}).uploads.get()
    with reading(lambda _: (facts, entries or {})):
        work_off()
    return Application.objects.get(pk=upload.application_id)


def person(opening, name, email="", phone="", file_name=""):
    """An applicant with nothing but these verified facts."""
    given = {"name": name, "email": email, "phone": phone}
    text = "\n".join([*filter(None, given.values()), f"Ran the stocktaking of {file_name or 'a depot'}."])
    facts = [Said(kind, value) for kind, value in given.items() if value]
    return applicant(opening, text, facts, file_name=file_name or f"{name}.txt")


def resume_of(application):
    return application.uploads.earliest("pk").resume


def read_again(resume, facts, entries=None):
    receiving.extract_again([resume.pk])
    with reading(lambda _: (facts, entries or {})):
        work_off()
    resume.refresh_from_db()
