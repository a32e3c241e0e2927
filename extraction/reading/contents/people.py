"""Finds several people's resumes in one file, as job boards export them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from extraction.claims import Topic
from extraction.document import Document, Line
from extraction.headings import hinted_topics, named_topics
from extraction.reading.contents.signs import MAIN_TOPICS, emails_in
from extraction.vocabulary import is_term, squeeze

_LARGE = 1.25  # times the size of the body text
_CONTACT_LINES = 4  # within which an email address follows a name in plain type
_TOP_LINES = 12  # of a page


def resumes_in(document: Document) -> list[list[Line]]:
    """Each person's lines. A new resume has another name, another address, and the main headings again."""
    # A column may have been read on over a page break, from one person's page into the next one's.
    lines = sorted(document.lines, key=lambda line: line.page or 0)
    texts = [document.quote(line.span) for line in lines]
    topics = [_main_topics(line, text) for line, text in zip(lines, texts, strict=True)]
    if sum(map(bool, topics)) < 4:
        return [lines]
    # A name that stands again on the next page is a running header.
    runs = groupby(_openings(lines, texts), key=lambda opening: opening[1])
    openings = [next(run)[0] for _, run in runs]
    starts = [0]
    for start, end in pairwise([*openings, len(lines)]):
        before, after = slice(starts[-1], start), slice(start, end)
        repeated = set().union(*topics[before]) & set().union(*topics[after])
        if len(repeated) >= 2 and not _own_email(texts[before]) & _own_email(texts[after]):
            starts.append(start)
    return [lines[start:end] for start, end in pairwise([*starts, len(lines)])]


def _main_topics(line: Line, text: str) -> set[Topic]:
    if "(" in text:  # "Experience (continued)"
        return set()
    stands_out = not line.bullet and len(text.split()) <= 4 and (line.ruled or text.isupper())
    return set((hinted_topics if stands_out else named_topics)(text.rstrip(":"))) & MAIN_TOPICS


def _own_email(texts: Sequence[str]) -> set[str]:
    """The first. Later ones may be a referee's, or the job board's own."""
    return next((emails for text in texts if (emails := emails_in([text]))), set())


def _openings(lines: Sequence[Line], texts: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Where a resume may start, with the name there. In a file with pages, that is the top of one."""
    sizes = [max(word.style.size for word in line.words) for line in lines]
    for page, group in groupby(range(len(lines)), key=lambda index: lines[index].page):
        indexes = list(group)
        body, largest = median(sizes[index] for index in indexes), max(sizes[index] for index in indexes)
        names = [i for i in indexes if sizes[i] == largest >= _LARGE * body and _name_in(texts[i])]
        if not page:
            yield from ((i, _name_in(texts[i])) for i in names or _above_emails(indexes, texts))
        elif names := names or list(_above_emails(indexes[:_TOP_LINES], texts)):
            yield indexes[0], _name_in(texts[names[0]])


def _above_emails(indexes: Sequence[int], texts: Sequence[str]) -> Iterator[int]:
    """A name in plain type shows itself by sharing a word with the address below it."""
    for index in indexes:
        emails = squeeze(" ".join(emails_in(texts[index + 1 : index + 1 + _CONTACT_LINES])))
        words = map(squeeze, texts[index].split())
        if emails and _name_in(texts[index]) and any(len(word) > 2 and word in emails for word in words):
            yield index


def _name_in(text: str) -> str:
    """Squeezed, and without a title after it. Empty if the line does not start with something like a name."""
    name = re.split(r",|\s[-–—|]\s", text)[0]
    fits = len(name.split()) <= 5 and all(letter.isalpha() or letter in " .'’-" for letter in name)
    return (
        squeeze(name)
        if fits and not (hinted_topics(name) or is_term(name, "words", "document_titles"))
        else ""
    )
