"""Skills that the prose names, from the skill vocabulary."""

import re
from collections.abc import Iterator
from functools import cache

from extraction.document import Span
from extraction.nlp.resume import Block, Resume
from extraction.nlp.terms import Tag, Term
from extraction.skills import aliases

_CLAUSE_END = re.compile(r"[.;:!?。]\s|[。;]|\s(?:but|however|aber|mais|pero|но)\s")
_NEGATION_REACH = 40  # characters


@cache
def _ambiguous() -> frozenset[str]:
    return frozenset(alias.text for alias in aliases() if alias.exact)


def _is_denied(resume: Resume, block: Block, skill: Span) -> bool:
    start = max(block.span.start, skill.start - _NEGATION_REACH)
    start = max(
        (match.end() for match in _CLAUSE_END.finditer(resume.text, start, skill.start)), default=start
    )
    for negation in resume.terms(Span(start, skill.start), Tag.NEGATION):
        between = resume.text[negation.span.end : skill.start]
        # "no downtime using Docker" denies the downtime, and "no" is Portuguese for "in the".
        if re.search(
            r"(?i)experi|expéri|knowledge|exposure|used|worked|familiar|erfahrung|kenntnis|опыт|работал|经验",
            between,
        ) or (not between.strip() and resume.quote(negation.span) != "no"):
            return True
    return bool(resume.terms(Span(skill.end, min(skill.end + 12, block.span.end)), Tag.NEGATION_AFTER))


def _is_meant(resume: Resume, block: Block, skill: Term, others: list[Term]) -> bool:
    """A skill that is also a word needs company: "in Go", "C, Python", but not "Grade C" or "Go live"."""
    text = resume.quote(skill.span)
    if text not in _ambiguous() or (text.isupper() and len(text) > 2):
        return True
    before = resume.text[block.span.start : skill.span.start]
    listed = any(
        re.fullmatch(r"\s?[,/、&|]\s?(?:\w{1,3}\s)?|\s\w{1,3}\s", resume.text[a.span.end : b.span.start])
        for other in others
        for a, b in ((other, skill), (skill, other))
    )
    opens_sentence = not before or before.endswith(". ")
    in_a_name = (
        re.search(r"\b[A-Z]\w+ $", before)
        and len(before.split()) > 1
        or re.match(r" [A-Z]", resume.text[skill.span.end : skill.span.end + 2])
    )
    if len(text) <= 2:
        return listed or (
            bool(re.search(r"\b(?:in|with|using|to|on|en|mit|на)\s$", before)) and not in_a_name
        )
    return listed or not (opens_sentence or in_a_name)


def mentions_in(resume: Resume, block: Block) -> Iterator[Span]:
    skills = resume.terms(block.span, Tag.SKILL)
    for skill in skills:
        in_address = re.search(
            r"(?://|@|www\.|\.com/)\S*$",
            resume.text[max(block.span.start, skill.span.start - 60) : skill.span.start],
        ) or re.match(r"\.(?:com|io|org)\b", resume.text[skill.span.end : skill.span.end + 5])
        if (
            not in_address
            and _is_meant(resume, block, skill, skills)
            and not _is_denied(resume, block, skill.span)
        ):
            yield skill.span
