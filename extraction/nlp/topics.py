"""What a section is about, by what it holds, where its heading does not say."""

from extraction.claims import Topic
from extraction.nlp.patterns import EMAIL
from extraction.nlp.prose import is_prose
from extraction.nlp.resume import Block, Resume, Row
from extraction.nlp.terms import Tag


def topic_by_content(resume: Resume, rows: list[Row]) -> Topic:
    blocks = [block for row in rows for block in row if not is_prose(block.text)]
    heads = [block for block in blocks if block.periods or not block.line.bullet]

    def count(among: list[Block], tag: Tag) -> int:
        return sum(bool(resume.terms(block.span, tag)) for block in among)

    ranges = sum(bool(period.last or period.open_ended) for block in heads for period in block.periods)
    studies, titles = min(count(heads, Tag.DEGREE), count(heads, Tag.SCHOOL)), count(heads, Tag.TITLE)
    if studies and studies >= titles:
        return Topic.EDUCATION
    if ranges and titles >= ranges / 2:
        return Topic.JOBS
    if any(EMAIL.search(block.text) for block in blocks[:3]) and not count(blocks, Tag.TITLE):
        return Topic.CONTACT
    lists = {Tag.LANGUAGE: Topic.LANGUAGES, Tag.CERTIFICATE: Topic.CERTIFICATIONS}
    lists |= {} if ranges else {Tag.SKILL: Topic.SKILLS}
    return next((topic for tag, topic in lists.items() if count(blocks, tag) >= len(rows) / 2), Topic.OTHER)
