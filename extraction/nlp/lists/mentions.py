"""Skills that the prose names, from the skill vocabulary."""

import re
from collections.abc import Iterator

from extraction.document import Span
from extraction.nlp.denials import is_denied
from extraction.nlp.patterns import EMAIL, LINK
from extraction.nlp.resume import Block, Resume, words_pattern
from extraction.nlp.terms import Tag

_LIST_JOINT = re.compile(r"\s?[,/、&|]\s?(?:\w{1,3}\s)?|\s\w{1,3}\s")


def _is_meant(resume: Resume, block: Block, skill: Span, others: list[Span]) -> bool:
    """A skill that is also a word needs company: "in Go", "C, Python", but not "Grade C" or "Go live"."""
    text = resume.quote(skill)
    if text not in resume.skills.exact or (text.isupper() and len(text) > 2):
        return True
    neighbours = [pair for other in others for pair in ((other, skill), (skill, other))]
    if any(_LIST_JOINT.fullmatch(resume.text, a.end, b.start) for a, b in neighbours if a.end < b.start):
        return True
    before, after = (
        resume.text[max(block.span.start, skill.start - 40) : skill.start],
        resume.text[skill.end : min(skill.end + 2, block.span.end)],
    )
    in_a_name = re.search(r"\s[A-Z]\w+ $", before) or re.match(r" [A-Z]", after)
    if len(text) <= 2:
        return not in_a_name and bool(re.search(rf"\b{words_pattern('words', 'using')}\s$", before))
    return bool(before) and not before.endswith(". ") and not in_a_name


def mentions_in(resume: Resume, block: Block) -> Iterator[Span]:
    skills = [term.span for term in resume.terms(block.span, Tag.SKILL)]
    found = (match for pattern in (LINK, EMAIL) for match in pattern.finditer(resume.text, *block.span))
    addresses = [Span(*match.span()) for match in found] if skills else []
    for index, skill in enumerate(skills):
        beside = skills[max(index - 1, 0) : index + 2]
        in_address = any(map(skill.overlaps, addresses))
        if not in_address and _is_meant(resume, block, skill, beside) and not is_denied(resume, block, skill):
            yield skill
