"""Holds back the facts that a document's notices show may not be the applicant's."""

from dataclasses import replace

from extraction.claims import Kind
from extraction.document import Document, Notice
from extraction.facts import CrossCheck, Fact, Flag, State
from extraction.reading.contents.notices import LETTER, NOT_A_RESUME, SEVERAL_PEOPLE
from extraction.reading.contents.people import resumes_in

_CONTACT = (Kind.EMAIL, Kind.PHONE, Kind.LINK)
_NO_FACTS = Notice("no-facts", "No facts were found in this file. Open the original to see what it holds.")
_ANOTHER_PERSON = Flag("another-person", "This stands in what seems to be another person's resume.")
_IN_STAMP = Flag("in-stamp", "This stands in text that was added around the scan, as by an agency.")


def own_facts(document: Document, checked: CrossCheck) -> CrossCheck:
    notices = {notice.code: notice for notice in document.notices}
    if LETTER in notices or NOT_A_RESUME in notices:
        kept = (*_CONTACT, Kind.SKILL_MENTION) if LETTER in notices else _CONTACT
        facts = tuple(replace(fact, entry=None) for fact in checked.facts if fact.kind in kept)
        return replace(checked, facts=facts, entries=(), notices=())
    if SEVERAL_PEOPLE in notices:
        own = {line.start for line in resumes_in(document)[0]}
        facts = tuple(
            fact if document.lines_of(fact.span)[0].start in own else _flagged(fact, _ANOTHER_PERSON)
            for fact in checked.facts
        )
        checked = replace(checked, facts=facts)
    if "stamp" in notices and (stamp := notices["stamp"].span):
        # An address there is the agency's if the scan has one. If not, it may be the only way to reply.
        elsewhere = {fact.kind for fact in checked.facts if not stamp.covers(fact.span)}
        facts = tuple(
            _flagged(fact, _IN_STAMP) if stamp.covers(fact.span) else fact
            for fact in checked.facts
            if not (stamp.covers(fact.span) and fact.kind in elsewhere)
        )
        checked = replace(checked, facts=facts)
    return checked if checked.facts or checked.notices else replace(checked, notices=(_NO_FACTS,))


def _flagged(fact: Fact, flag: Flag) -> Fact:
    return replace(fact, state=State.UNSTABLE, flags=(flag, *fact.flags))
