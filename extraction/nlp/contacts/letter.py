"""A cover letter in front of the resume, which names other people and places before the applicant."""

import re

from extraction.headings import named_topics
from extraction.nlp.prose import is_prose
from extraction.nlp.resume import Resume, words_pattern

_LAST_OPENING_ROW = 25
_SIGNATURE_ROWS = 2


def letter_rows(resume: Resume) -> int:
    """How many rows at the start are a letter, to its last sentence."""
    texts = [row[0].text for row in resume.rows]
    greeting = re.compile(rf"{words_pattern('words', 'greeting')}(?:\W|[^ -~])", re.I)
    start = next((n for n, text in enumerate(texts[:_LAST_OPENING_ROW]) if greeting.match(f"{text} ")), None)
    if start is None:
        return 0
    end = start
    for index in range(start, len(texts)):
        if index > end + _SIGNATURE_ROWS or named_topics(texts[index]):
            break
        end = index if is_prose(texts[index]) else end
    return end + 1 if end > start else 0
