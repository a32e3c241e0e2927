"""How likely the trained reader must find a fact. docs/trained-reader.md says how these were set."""

from extraction.claims import Kind

SHOWN = 0.5  # for a fact that no other reader gives to be shown
_SURE = 0.5  # for the trained reader to count as a voice
_SURE_BY_KIND: dict[Kind, float] = {}


def sure_from(kind: Kind) -> float:
    return _SURE_BY_KIND.get(kind, _SURE)
