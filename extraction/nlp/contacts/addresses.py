"""The applicant's own email addresses, phone numbers and links."""

import re
from collections.abc import Iterator
from itertools import pairwise

from extraction.claims import Kind, Topic
from extraction.document import Line, Span
from extraction.nlp.contacts.letter import letter_rows
from extraction.nlp.contacts.location import location_in
from extraction.nlp.contacts.phones import phones_in
from extraction.nlp.patterns import EMAIL, LINK
from extraction.nlp.prose import word_count
from extraction.nlp.resume import Block, Item, Resume
from extraction.nlp.sections.split import Section
from extraction.nlp.terms import Tag

_USUAL_ENDING = re.compile(r"\.(?:com|org|net|edu|gov|info|[a-z]{2})$")
# An address inside these is most likely a manager's or a co-author's.
_OTHER_PEOPLES = {Topic.JOBS, Topic.EDUCATION, Topic.VOLUNTEERING, Topic.PUBLICATIONS}
_NEARBY = 200  # characters


def _broken_email(resume: Resume, line: Line, following: Line) -> Span | None:
    """A narrow column breaks an address anywhere."""
    above, below = resume.document.quote(line.span), resume.document.quote(following.span)
    tail, rest = above.split()[-1], below.split()[0]
    if following.beside or rest[0].isupper() or not EMAIL.fullmatch(tail + rest):
        return None
    if "@" not in tail:
        broken = rest[0] in "@._" or (tail == above and tail[-1] in "._-" and tail.islower())
    elif EMAIL.fullmatch(tail):  # whole already, unless what follows can only be its end
        broken = rest[0] == "." or (rest == below and (len(rest) <= 2 or not _USUAL_ENDING.search(tail)))
    else:
        broken = True
    return Span(line.end - len(tail), following.start + len(rest)) if broken else None


def _emails(resume: Resume) -> list[Span]:
    broken = [span for pair in pairwise(resume.document.lines) if (span := _broken_email(resume, *pair))]
    whole = (Span(*match.span()) for match in EMAIL.finditer(resume.text))
    return sorted([*broken, *(span for span in whole if not any(map(span.overlaps, broken)))])


def _links(resume: Resume, block: Block, *, among_contacts: bool, emails: list[Span]) -> Iterator[Item]:
    printed = [Span(*match.span()) for match in LINK.finditer(resume.text, *block.span)]
    for span in printed:
        spelled_out = re.match(r"https?://|www\.|.*\w/\w", resume.quote(span))
        if (spelled_out or among_contacts) and not any(map(span.overlaps, emails)):
            yield Kind.LINK, span
    for link in resume.document.links:
        span, target = resume.trimmed(link.span), link.target.lower()
        if span.start == span.end or not block.span.covers(span) or any(map(span.overlaps, printed + emails)):
            continue
        if target.startswith(("http://", "https://")):
            yield Kind.LINK, span
        elif target.startswith("mailto:") and among_contacts:
            yield Kind.EMAIL, span


def _ways_to_reach(resume: Resume, block: Block, topic: Topic, emails: list[Span]) -> Iterator[Item]:
    own = topic is Topic.CONTACT
    yield from _links(resume, block, among_contacts=own, emails=emails)
    here = [span for span in emails if block.span.start <= span.start < block.span.end]
    if topic in _OTHER_PEOPLES and not (here and here[0] == emails[0]):
        return
    # Once the applicant's own address has been given, another in some other section is doubtful.
    later = bool(emails) and emails[0].end < block.span.start - _NEARBY
    apart = own or (not later and not block.line.bullet and word_count(block.text) < 7)
    yield from ((Kind.EMAIL, span) for span in here)
    has_other_numbers = topic in _OTHER_PEOPLES or topic is Topic.CERTIFICATIONS
    yield from phones_in(resume, block, among_contacts=apart and not has_other_numbers)


def read_contacts(resume: Resume, sections: list[Section], name: Span | None) -> Iterator[Item]:
    # By their ends, because a section of one row holds its block without the label.
    topics = {block.span.end: section.topic for section in sections for row in section.rows for block in row}
    emails = _emails(resume)
    letter = {block for row in resume.rows[: letter_rows(resume)] for block in row}
    own = []
    for block in resume.blocks:
        topic = topics.get(block.span.end, Topic.CONTACT)
        if topic is Topic.CONTACT and block not in letter:
            own.append(block)
        if topic is Topic.CONTACT or not (topic is Topic.REFERENCES or resume.terms(block.span, Tag.REFEREE)):
            yield from _ways_to_reach(resume, block, topic, emails)
    if location := location_in(resume, own, name):
        yield Kind.LOCATION, location
