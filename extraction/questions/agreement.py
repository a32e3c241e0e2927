"""From the votes of model runs, and what the words and the encoder found, to one answer. Pure."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from extraction.questions.answers import Answer, Finding
from extraction.questions.matching.hedges import WEAKEST, hedge
from extraction.questions.matching.statements import answer_requirement, candidates, distinct, quote_of
from extraction.questions.requirement import Requirement
from extraction.questions.resume import Resume
from extraction.questions.runs import Vote

SPLIT = "The model's runs do not agree."
UNSUPPORTED = "Only the model sees it in this passage."
SILENT = "The words are there, but the model did not point at them."


def agreed_answer(requirement: Requirement, resume: Resume, votes: Sequence[Vote], planned: int) -> Answer:
    """A run that failed, is careless or is still to come never lowers the quorum."""
    own = answer_requirement(requirement, resume)
    counted = [vote for vote in votes if not (vote.failed or vote.careless)]
    planned = max(planned, len(votes))
    numbers = {passage.span: number for number, passage in enumerate(resume.passages)}
    agree = Counter(
        numbers[span] for vote in counted for span in dict.fromkeys(vote.spans) if span in numbers
    )
    if not agree:
        return replace(_after_silence(own, counted, planned), runs=planned)

    near = [each for readings in requirement.parts for each in candidates(requirement, readings, resume)]
    seen = {each.passage: each for each in reversed(near)}
    hedges = {
        number: seen[number].hedge
        if number in seen and seen[number].hedge not in ("", WEAKEST)
        else _opening_hedge(requirement, resume, number)
        for number in agree
    }

    def is_found(number: int) -> bool:
        if number not in seen or hedges[number] or 2 * agree[number] <= planned:
            return False
        if agree[number] < len(counted) + planned - len(votes):
            return seen[number].finding is Finding.FOUND
        return agree[number] > 1 or seen[number].finding is not Finding.NOT_FOUND

    ranked = sorted(agree, key=lambda number: (not is_found(number), -agree[number]))
    quotes = [quote_of(resume, number, note=hedges[number], agree=agree[number]) for number in ranked]
    first = ranked[0]
    if is_found(first):
        return Answer(Finding.FOUND, distinct(quotes), agree=agree[first], runs=planned)
    if own.finding is Finding.FOUND and 2 * len(counted) <= planned:
        return replace(own, runs=planned)
    doubt = (
        f"The passage {hedges[first]}." if hedges[first] else SPLIT if agree[first] < planned else UNSUPPORTED
    )
    return Answer(Finding.NEEDS_A_LOOK, distinct([*quotes, *own.quotes]), doubt, agree[first], planned)


def _after_silence(own: Answer, counted: Sequence[Vote], planned: int) -> Answer:
    """Silence sets a related passage aside only when it comes from runs that are known to have looked."""
    if 2 * sum(vote.thorough for vote in counted) <= planned:
        return own
    return (
        Answer(Finding.NEEDS_A_LOOK, own.quotes, SILENT)
        if own.finding is Finding.FOUND
        else Answer(Finding.NOT_FOUND)
    )


def _opening_hedge(requirement: Requirement, resume: Resume, number: int) -> str:
    """For a passage in other words than the question's, where only its beginning can tell."""
    words = resume.texts[number].split()
    return hedge(" ".join(words[:3]), "", "", requirement.text, kinds=("denying", "wishing"))
