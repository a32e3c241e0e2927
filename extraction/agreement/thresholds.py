"""How likely the trained reader must find a fact. docs/trained-reader.md says how these were set."""

from extraction.claims import Kind

SHOWN = 0.5  # for a fact that no other reader gives to be shown


def sure_from(kind: Kind) -> float:
    """For the trained reader to count as a voice. Both readers take issuers and courses for certificates."""
    return 0.8 if kind is Kind.CERTIFICATION else 0.6
