"""Which entries a further model run could settle."""

from extraction.agreement import flags
from extraction.claims import Entry, Reader
from extraction.facts import CrossCheck, Fact

_FOR_WANT_OF_VOTES = {flags.DISAGREEMENT, flags.ONE_READING}


def disputed_entries(checked: CrossCheck) -> tuple[Entry, ...]:
    keys = {fact.entry for fact in checked.facts if fact.kind.entry_type and _splits_the_runs(fact)}
    return tuple(entry for entry in checked.entries if entry.key in keys)


def _splits_the_runs(fact: Fact) -> bool:
    """Where the runs are of one mind, or the flag is not about votes, asking again changes nothing."""
    sides = {vote.agrees for vote in fact.votes if vote.reader is Reader.MODEL}
    return len(sides) == 2 and bool(fact.flags) and _FOR_WANT_OF_VOTES.issuperset(fact.flags)
