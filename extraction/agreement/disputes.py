"""Which entries a further model run could settle."""

from extraction.agreement import flags
from extraction.agreement.panel import could_outvote
from extraction.claims import Entry, Reader
from extraction.facts import CrossCheck, Fact

_FOR_WANT_OF_VOTES = {flags.DISAGREEMENT, flags.OTHER_CUT, flags.UNCONFIRMED}


def disputed_entries(checked: CrossCheck) -> tuple[Entry, ...]:
    keys = {fact.entry for fact in checked.facts if fact.kind.entry_type and _lacks_votes(fact)}
    return tuple(entry for entry in checked.entries if entry.key in keys)


def _lacks_votes(fact: Fact) -> bool:
    """Where the runs are of one mind, or the flag is not about votes, asking again changes nothing."""
    sides = {vote.agrees for vote in fact.votes if vote.reader is Reader.MODEL}
    if len(sides) < 2 or not fact.flags or not _FOR_WANT_OF_VOTES.issuperset(fact.flags):
        return False
    against = [vote.reader for vote in fact.votes if vote.value is not None and not vote.agrees]
    agreeing = [vote.reader for vote in fact.votes if vote.agrees]
    return could_outvote(agreeing, against, against.count(Reader.MODEL))
