"""The marks of a resume that need no reader: headings, email addresses and dates."""

import re
from collections.abc import Iterable

from extraction.claims import Topic
from extraction.headings import named_topics

MAIN_TOPICS = frozenset({Topic.JOBS, Topic.EDUCATION, Topic.SKILLS})
_EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")


def headings_in(lines: Iterable[str]) -> set[Topic]:
    """A form's label, as in "Skills: Excel", counts as a heading."""
    return {topic for line in lines for topic in named_topics(line.partition(":")[0])}


def emails_in(lines: Iterable[str]) -> set[str]:
    return {email.lower() for line in lines if "@" in line for email in _EMAIL.findall(line)}
