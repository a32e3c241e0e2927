"""The reasons for which a fact is unstable."""

from extraction.claims import Kind
from extraction.facts import Flag

DISAGREEMENT = Flag("disagreement", "The readers give different values.")
OTHER_CUT = Flag("other-cut", "The readers agree on these words, but not on where they begin or end.")
ONE_READER = Flag("one-reading", "Only one reader found this.")
UNCONFIRMED = Flag("one-reading", "More than one reader found this, but not surely enough to confirm it.")
UNREAD_LANGUAGE = Flag("unread-language", "The resume is in a language that Verbatim does not read.")
MODEL_ONLY = Flag("model-only", "Only a model found this, and runs of a model share their mistakes.")
OUTSIDE_ENTRY = Flag("outside-entry", "These words stand outside the job or degree that they were given for.")
ENTRY_TYPE = Flag("entry-type", "The readers differ on whether this is a job or education.")


def other_kind(kind: Kind) -> Flag:
    return Flag("other-kind", f"These words were read as: {kind.replace('.', ' ')}.")
