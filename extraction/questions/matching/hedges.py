"""Tells a plain statement from one that denies, wishes, or gives the work to someone else."""

import re
from collections.abc import Iterable

from extraction.questions.matching.words import phrase_pattern
from extraction.vocabulary import fold

_NOTES = {
    "denying": "seems to deny it",
    "wishing": "reads as a wish",
    "helping": "says that they helped or took part",
    "receiving": "may be about someone else, or about learning it",
}
# Too often wrong to overrule a model whose runs agree.
WEAKEST = _NOTES["receiving"]
_AFTER = {"denied": "denying", "wished": "wishing"}
# How many words each kind of hedge governs. A wish runs to the end of its sentence.
_REACH = {"denying": 7, "wishing": 40, "helping": 9, "receiving": 3}
# A new clause with a verb of its own: "Assisted the chef and ran the pastry section".
_NEW_CLAUSE = re.compile(
    r"[;.]|\b(?:but|however|although|while)\b|(?:,|\band|\bthen) (?:\w{3,}ed|led|ran|built)\b"
)


def hedge(before: str, match: str, after: str, question: str, kinds: Iterable[str] = tuple(_REACH)) -> str:
    """A note for the recruiter, or nothing where the statement is plain.

    A hedge that the question has too is what was asked for: "Has assisted in surgery".
    """
    lead, first = fold(before), fold(match).partition(" ")[0]
    clause = max((found.start() for found in _NEW_CLAUSE.finditer(f"{lead} {first}")), default=0)
    for key in kinds:
        governed = (
            lead if key == "wishing" else phrase_pattern("not_denying").sub(_unless_last, lead[clause:])
        )
        found = list(phrase_pattern(key).finditer(governed))
        if (
            found
            and len(governed[found[-1].end() :].split()) < _REACH[key]
            and not phrase_pattern(key).search(fold(question))
        ):
            return _NOTES[key]
    rest = fold(after)
    for key, kind in _AFTER.items():
        if (later := phrase_pattern(key).search(rest)) and len(re.findall(r"\w+", rest[: later.start()])) < 2:
            return _NOTES[kind]
    return _NOTES["receiving"] if re.match(r" ?by\b", rest) and first.endswith("ed") else ""


def _unless_last(match: re.Match[str]) -> str:
    """ "With no errors" denies only the words right after it."""
    return match[0] if "with" in match[0] and len(match.string[match.end() :].split()) < 3 else ""
