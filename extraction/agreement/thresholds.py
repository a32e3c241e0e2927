"""How likely the trained reader must find a fact. docs/trained-reader.md says how these were set."""

from extraction.claims import Kind

SHOWN = 0.5  # for a fact that no other reader gives to be shown


def sure_from(kind: Kind, value: str) -> float:
    """For the trained reader to count as a voice. It is higher where both readers make the same mistake."""
    if kind is Kind.SKILL and " " not in value:
        return 0.98  # a piece of a longer item, cut at a comma or at the end of a line
    if kind in (Kind.CERTIFICATION, Kind.EDUCATION_INSTITUTION):
        return 0.8  # an issuer for a certificate, or a school with its town
    # The networks are less sure of a name that they have not met, and its owner should not go without one.
    return 0.4 if kind is Kind.NAME else 0.6
