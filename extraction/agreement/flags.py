"""The reasons for which a fact is unstable."""

from extraction.claims import Kind
from extraction.facts import Flag

DISAGREEMENT = Flag("disagreement", "The readings give different values.")
ONE_READING = Flag("one-reading", "Only one spaCy reading found this, and too few model runs confirm it.")
ONE_READING_ALONE = Flag("one-reading", "Only one reading found this.")
MODEL_ONLY = Flag("model-only", "Only a model found this, and runs of a model share their mistakes.")
OUTSIDE_ENTRY = Flag("outside-entry", "These words stand outside the job or degree that they were given for.")
ENTRY_TYPE = Flag("entry-type", "The readings differ on whether this is a job or education.")


def other_kind(kind: Kind) -> Flag:
    return Flag("other-kind", f"These words were read as: {kind.replace('.', ' ')}.")
