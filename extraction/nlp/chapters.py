"""A resume's sections, with their rows."""

import re
from dataclasses import dataclass, field, replace

from extraction.claims import Topic
from extraction.document import Span
from extraction.headings import named_topics
from extraction.nlp.heading_styles import LISTS, WITH_ENTRIES, HeadingStyles
from extraction.nlp.prose import is_prose
from extraction.nlp.resume import Block, Resume, Row, span_of
from extraction.nlp.terms import Tag
from extraction.nlp.topics import is_plain_list, topic_by_content
from extraction.vocabulary import is_term

_COLUMN_LABELS = "dates", "employer", "title", "institution", "degree", "location", "column"


@dataclass(eq=False)
class Chapter:
    """One unbroken run of a section's rows."""

    topics: tuple[Topic, ...]
    rows: list[Row] = field(default_factory=list)
    heading: Block | None = None
    guessed: bool = False  # its topic is no more than likely, so nothing in it should be verified

    @property
    def topic(self) -> Topic:
        return self.topics[0] if self.topics else Topic.OTHER

    def resumed(self) -> "Chapter":
        """The same section, going on after other text."""
        return replace(self, rows=[]) if self.rows else self


def _has_skills_heading(resume: Resume) -> bool:
    return any(Topic.SKILLS in named_topics(row[0].text) for row in resume.rows)


def _inline_chapter(resume: Resume, row: Row, current: Topic) -> Chapter | None:
    """A row such as "Certifications: Registered Nurse" is a section of its own."""
    block = row[0]
    label, colon, rest = block.text.partition(":")
    topics = named_topics(label) if colon and rest.strip() else ()
    if not topics or topics[0] not in LISTS | {Topic.EDUCATION} or current in (Topic.SKILLS, topics[0]):
        return None
    span = resume.trimmed(Span(block.span.start + len(label) + 1, block.span.end))
    certified = topics[0] is Topic.CERTIFICATIONS and not is_term(label, "words", "grade")
    if current in WITH_ENTRIES and not certified and topics[0] is not Topic.EDUCATION:
        spoken = topics[0] is Topic.LANGUAGES and resume.terms(span, Tag.LANGUAGE)
        # Under a job, a list of technologies is that job's. It is told by coming again under the next.
        once = resume.text.count(f"{label}:") == 1 and not block.line.bullet
        own = (
            topics[0] is Topic.SKILLS
            and once
            and (current is Topic.EDUCATION or not _has_skills_heading(resume))
        )
        if not (spoken or own):
            return None
    if span.start == span.end:
        return None
    return Chapter(topics, rows=[[resume.part_of(block, span), *row[1:]]], heading=block)


def _without_column_labels(row: Row) -> Row:
    """A table's header row says nothing, unless it holds the heading: "年 月 免許・資格"."""
    rest = [block for block in row if not is_term(block.text, "labels", *_COLUMN_LABELS)]
    labels = len(row) - len(rest)
    dated = any(re.search(r"\d", block.text) for block in rest)
    bold = len(row) > 2 and labels and all(block.look.bold for block in row)
    if dated or not (bold or labels >= max(2, len(rest) / 2)):
        return row
    return rest if len(rest) == 1 and rest[0] is row[-1] and named_topics(rest[0].text) else []


def _heads_a_table(resume: Resume, row: Row) -> bool:
    bold = all(block.look.bold > resume.body_look.bold and not block.periods for block in row)
    return len(row) > 1 and bold and row[0].line.gap > 1.5 * row[0].look.size


def _opens_in_a_description(block: Block) -> bool:
    return block.line.bullet or block.text[0].islower() or is_prose(block.text)


def _starts_higher(block: Block, other: Block) -> bool:
    ours, theirs = block.line.words[0].rect, other.line.words[0].rect
    return not (ours and theirs) or (block.line.page or 0, ours.top) < (other.line.page or 0, theirs.top)


def _opening_of_column(resume: Resume, first: Block, before: Chapter, above: Chapter | None) -> Chapter:
    """The section that a new column is in until its first heading. `above` is the last across the page."""
    if above and above.topic in WITH_ENTRIES and _opens_in_a_description(first):
        return above.resumed()
    if before.heading and not _starts_higher(first, before.heading):
        return before  # cards side by side, under one heading
    opening = resume.text[first.span.start : first.span.start + 160]
    return Chapter((Topic.CONTACT,)) if "@" in opening or _is_large(resume, first) else before


def _is_large(resume: Resume, block: Block) -> bool:
    return block.look.size > 1.3 * resume.body_look.size


def _holds_no_studies(resume: Resume, chapter: Chapter) -> bool:
    vague = chapter.heading is not None and "qualifi" in chapter.heading.text.lower()
    dated = any(block.periods for row in chapter.rows for block in row)
    return vague and not dated and not resume.terms(span_of(chapter.rows), Tag.DEGREE, Tag.SCHOOL)


def _is_undated_prose(chapter: Chapter) -> bool:
    return is_prose(chapter.rows[0][0].text) and not any(
        block.periods for row in chapter.rows for block in row
    )


def _is_weak_hint(chapter: Chapter) -> bool:
    """Unpaid work and projects look just like jobs, so content cannot overrule a plain word for them."""
    opening = chapter.heading.text.split()[0] if chapter.heading else ""
    return chapter.topic not in (Topic.PROJECTS, Topic.VOLUNTEERING) or is_term(opening, "words", "catch_all")


def _settle_topic(resume: Resume, chapter: Chapter, headed: set[Topic]) -> None:
    """The content decides where a heading is unknown or vague. `headed` are the topics found so far."""
    content = topic_by_content(resume, chapter.rows)
    missing = content in (Topic.JOBS, Topic.EDUCATION) and content not in headed
    hinted = chapter.heading is not None and not named_topics(chapter.heading.text.partition(":")[0])
    if not chapter.topics:
        guessed = content is Topic.OTHER and Topic.SKILLS not in headed and is_plain_list(chapter.rows)
        chapter.topics = (Topic.SKILLS if guessed else content,)
        # More dated work under an unknown heading is as likely unpaid, and a bare list may be hobbies.
        chapter.guessed = guessed or (content is Topic.JOBS and not missing)
    elif chapter.topic is Topic.EDUCATION and _holds_no_studies(resume, chapter):  # "Core qualifications"
        chapter.topics = (Topic.SKILLS if content is Topic.OTHER else content,)
    elif missing and chapter.topics == (Topic.CERTIFICATIONS,) and content is Topic.EDUCATION:  # "Training"
        chapter.topics = (content, Topic.CERTIFICATIONS)
    elif missing and chapter.topics in ((Topic.CONTACT,), (Topic.SUMMARY,)) and not hinted:
        chapter.topics += (content,)
        # A heading that went unnoticed may have others beside it, whose rows would pass for entries.
        chapter.guessed = True
    elif hinted and chapter.topic is Topic.JOBS and _is_undated_prose(chapter):  # "Career statement"
        chapter.topics = (Topic.SUMMARY,)
    elif missing and hinted and _is_weak_hint(chapter):  # "Sea service", "Leadership record"
        chapter.topics = (content,)


def find_chapters(resume: Resume, name: Span | None) -> list[Chapter]:
    styles = HeadingStyles(resume)
    current = Chapter((Topic.CONTACT,))
    chapters = [current]
    by_column: dict[int, Chapter] = {}
    column = resume.rows[0][0].line.column if resume.rows else 0
    for row in filter(None, map(_without_column_labels, resume.rows)):
        block = row[0]
        if block.line.column != column:
            column = block.line.column
            if column and column in by_column:
                current = by_column[column].resumed()
            else:
                current = _opening_of_column(resume, block, current, by_column.get(0) if column else None)
        if name and any(cell.span.overlaps(name) for cell in row):
            current = Chapter((Topic.CONTACT,), rows=[row])
        elif len(row) == 1 and is_term(block.text, "words", "document_titles"):
            current = Chapter((Topic.CONTACT,)) if _is_large(resume, block) else current
        elif (topics := styles.topics(row, current.topic)) is not None:
            continued = topics == current.topics and current.topic in WITH_ENTRIES  # on a new page
            if not continued:
                current = Chapter(topics, heading=block)
            current.rows += [row[1:]] if row[1:] else []
        elif inline := _inline_chapter(resume, row, current.topic):
            chapters.append(inline)
            current = inline if inline.topic is Topic.EDUCATION else current.resumed()
        elif current.topic is Topic.OTHER and _heads_a_table(resume, row):
            current = Chapter((), heading=block)
        else:
            current.rows.append(row)
        by_column[column] = current
        chapters.append(current)
    chapters = [chapter for chapter in dict.fromkeys(chapters) if chapter.rows]
    headed = {topic for chapter in chapters for topic in chapter.topics}
    # The longest first, since the main account of a career is longer than any sideline.
    for chapter in sorted(chapters, key=lambda chapter: (chapter.heading is None, -len(chapter.rows))):
        _settle_topic(resume, chapter, headed)
        headed |= set() if chapter.guessed else set(chapter.topics)
    return chapters
