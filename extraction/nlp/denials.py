"""What a resume names only to deny it or to wish for it: "no Java", "would like to learn Spanish"."""

import re
from functools import cache

from extraction.document import Span
from extraction.nlp.resume import Block, Resume, words_pattern
from extraction.nlp.terms import Tag
from extraction.vocabulary import is_term

_REACH = 120  # characters
_LIST_JOINT = re.compile("[,、]")


@cache
def _clause_end() -> re.Pattern[str]:
    return re.compile(rf"[.!?](?:\s|$)|[。;|•]|\s{words_pattern('words', 'but')},?\s|但", re.I)


def _only_list_items(text: str) -> bool:
    """Whether what follows the first comma is more of the same list, and not a new statement."""
    words = " ".join(_LIST_JOINT.split(text)[1:]).split()
    return not any(word.islower() and not is_term(word, "words", "and", "negation") for word in words)


def _is_denied_before(resume: Resume, before: Span) -> bool:
    for term in resume.terms(before, Tag.NEGATION, Tag.WISH)[:-3:-1]:
        between = resume.text[term.span.end : before.end]
        first, *others = _LIST_JOINT.split(between)
        own = Span(term.span.end, term.span.end + len(first))
        if ")" in first or (others and not first.strip()) or not _only_list_items(between):
            continue  # "Java (not yet), SQL" and "Eager to learn, SQL" say nothing of SQL
        # "no downtime using Docker" denies the downtime, and "no Excel" is Portuguese for "in Excel".
        portuguese = resume.quote(term.span) == "no"
        direct = not portuguese and (not first.strip() or resume.is_only(own, Tag.SKILL, Tag.LANGUAGE))
        knowing = resume.terms(own, Tag.KNOWING) and len(first.split()) < 8
        if term.tag is Tag.WISH or direct or knowing:
            return True
    return False


def _is_denied_after(resume: Resume, after: Span) -> bool:
    """ "Java (no experience)", and the languages that put the verb last."""
    for term in resume.terms(after, Tag.NEGATION_AFTER, Tag.WISH_AFTER)[:1]:
        between = resume.text[after.start : term.span.start]
        closes = not re.match(r" \w", resume.text[term.span.end : after.end]) or not between.isascii()
        own_remark = between.rstrip().endswith(("(", ":", "-", "–", ",")) and _LIST_JOINT.search(between)
        return closes and not own_remark and len(_LIST_JOINT.split(between)[-1].split()) < 5
    return False


def is_denied(resume: Resume, block: Block, span: Span) -> bool:
    start, end = max(block.line.start, span.start - _REACH), min(block.span.end, span.end + _REACH)
    if not resume.terms(Span(start, end), Tag.NEGATION, Tag.WISH, Tag.NEGATION_AFTER, Tag.WISH_AFTER):
        return False
    start = max(
        (match.end() for match in _clause_end().finditer(resume.text, start, span.start)), default=start
    )
    end = next((match.start() for match in _clause_end().finditer(resume.text, span.end, end)), end)
    return _is_denied_before(resume, Span(start, span.start)) or _is_denied_after(resume, Span(span.end, end))


def denies_what_follows(resume: Resume, caption: Span) -> bool:
    """A caption or heading such as "Would like to learn", above a list."""
    return bool(resume.terms(caption, Tag.WISH, Tag.WISH_AFTER, Tag.NEGATION_AFTER))
