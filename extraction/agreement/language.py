"""No job or degree is verified in a language that we don't read: a job can pass for a degree there."""

from dataclasses import replace

from extraction.agreement import flags
from extraction.document import Document
from extraction.facts import CrossCheck, State
from extraction.language import unread_language


def heed_language(document: Document, checked: CrossCheck) -> CrossCheck:
    notice = unread_language(document)
    if notice is None:
        return checked
    facts = tuple(
        replace(fact, state=State.UNSTABLE, flags=(flags.UNREAD_LANGUAGE, *fact.flags))
        if fact.kind.entry_type
        else fact
        for fact in checked.facts
    )
    return replace(checked, facts=facts, notices=(notice, *checked.notices))
