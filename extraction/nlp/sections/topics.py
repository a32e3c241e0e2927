"""What a section is about, by what it holds, where its heading does not say."""

from collections.abc import Iterator
from itertools import takewhile

from extraction.claims import Topic
from extraction.nlp.patterns import EMAIL
from extraction.nlp.prose import is_prose, word_count
from extraction.nlp.resume import ORG_TAGS, Block, Resume, Row, is_dated, span_of
from extraction.nlp.terms import Tag


def _spans_time(row: Row) -> bool:
    periods = [period for block in row for period in block.periods]
    return len(periods) > 1 or any(period.last or period.open_ended for period in periods)


def is_plain_list(rows: list[Row]) -> bool:
    """Short items with no dates, as skills are, and hobbies too."""
    blocks = [block for row in rows for block in row]
    items = [item for block in blocks for item in block.text.split(",")]
    short = sum(word_count(item) <= 4 for item in items)
    return short >= max(3, 2 * (len(items) - short)) and not is_dated(rows)


def topic_by_content(resume: Resume, rows: list[Row]) -> Topic:
    blocks = [block for row in rows for block in row if block.periods or not is_prose(block.text)]
    heads = [block for block in blocks if block.periods or not block.line.bullet]

    def count(among: list[Block], *tags: Tag) -> int:
        return sum(bool(resume.terms(block.span, *tags)) for block in among)

    dated = sum(any(block.periods for block in row) for row in rows)
    spells = sum(map(_spans_time, rows))
    titles, degrees, schools = (count(heads, tag) for tag in (Tag.TITLE, Tag.DEGREE, Tag.SCHOOL))
    # Teachers work at schools, so schools alone count only where there is no job title.
    studies = degrees if degrees and (schools or spells) else schools if dated and not titles else 0
    if studies and studies >= max(titles, dated) / 2:
        return Topic.EDUCATION
    if spells and titles + count(heads, Tag.LEGAL_FORM) >= spells / 3:
        return Topic.JOBS
    if any(EMAIL.search(block.text) for block in blocks[:3]) and not count(blocks, Tag.TITLE):
        return Topic.CONTACT
    for tag, topic in ((Tag.LANGUAGE, Topic.LANGUAGES), (Tag.CERTIFICATE, Topic.CERTIFICATIONS)):
        if count(blocks, tag) >= len(rows) / 2:
            return topic
    known = count(blocks, Tag.SKILL)
    skilled = known >= len(rows) / 2 or (known >= len(rows) / 5 and is_plain_list(rows))
    return Topic.SKILLS if skilled and not spells else Topic.OTHER


def stray_entries(resume: Resume, rows: list[Row]) -> Iterator[tuple[int, Topic]]:
    """The first row of each job or degree that its words give away: a date, a role and an organisation."""

    def is_named(index: int) -> bool:
        block = rows[index][0]
        if is_dated([rows[index]]) or block.line.bullet or is_prose(block.text):
            return False
        return bool(resume.terms(span_of([rows[index]]), *ORG_TAGS, Tag.TITLE, Tag.DEGREE))

    taken = 0
    for index, row in enumerate(rows):
        if not is_dated([row]) or (is_prose(row[-1].text) and not _spans_time(row)):
            continue
        start = index - len(list(takewhile(is_named, range(index - 1, max(index - 3, taken - 1), -1))))
        end = index + 1 + len(list(takewhile(is_named, range(index + 1, min(index + 3, len(rows))))))
        for first, last in ((index, index + 1), (index, end), (start, index + 1), (start, end)):
            span = span_of(rows[first:last])
            degree, school, title = (resume.terms(span, tag) for tag in (Tag.DEGREE, Tag.SCHOOL, Tag.TITLE))
            studied = school and (
                degree or (_spans_time(row) and not title and (first, last) == (start, end))
            )
            worked = (
                title
                and _spans_time(row)
                and (resume.terms(span, *ORG_TAGS) or (first, last) == (start, end))
            )
            if studied or worked:
                yield first, Topic.EDUCATION if studied else Topic.JOBS
                taken = last
                break
