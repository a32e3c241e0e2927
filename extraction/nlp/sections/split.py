"""A resume's sections, with their rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from extraction.claims import Topic
from extraction.document import Span
from extraction.headings import hinted_topics, named_topics
from extraction.nlp.denials import denies_what_follows
from extraction.nlp.prose import is_prose, word_count
from extraction.nlp.resume import Block, Resume, Row, is_dated, span_of
from extraction.nlp.sections.heading_styles import LISTS, WITH_ENTRIES, HeadingStyles
from extraction.nlp.sections.topics import is_plain_list, stray_entries, topic_by_content
from extraction.nlp.terms import Tag
from extraction.vocabulary import is_term

_COLUMN_LABELS = "dates", "employer", "title", "institution", "degree", "location", "column"


@dataclass(eq=False)
class Section:
    """One unbroken run of a section's rows."""

    topics: tuple[Topic, ...]
    rows: list[Row] = field(default_factory=list)
    heading: Block | None = None
    wished: bool = False  # it lists what the applicant does not have

    @property
    def topic(self) -> Topic:
        return self.topics[0] if self.topics else Topic.OTHER

    def resumed(self) -> "Section":
        """The same section, going on after other text."""
        return replace(self, rows=[]) if self.rows else self


def _has_skills_heading(resume: Resume) -> bool:
    return any(Topic.SKILLS in named_topics(row[0].text) for row in resume.rows)


def _inline_section(resume: Resume, row: Row, current: Topic) -> Section | None:
    """A row such as "Certifications: Registered Nurse" is a section of its own."""
    block = row[0]
    label, colon, rest = block.text.partition(":")
    value = resume.trimmed(Span(block.span.end - len(rest), block.span.end))
    cells = [resume.part_of(block, value), *row[1:]] if value.start < value.end else row[1:]
    hinted = colon and word_count(label) <= 4 and hinted_topics(label)[:1] == (Topic.LANGUAGES,)
    topics = (Topic.LANGUAGES,) if hinted else named_topics(label)
    if not (topics and cells) or current in (Topic.SKILLS, topics[0]):
        return None
    # Under a job, a list of technologies is that job's. It is told by coming again under the next.
    once = resume.text.count(f"{label}{colon}") == 1 and not block.line.bullet
    own = {
        Topic.LANGUAGES: resume.terms(span_of([cells]), Tag.LANGUAGE),
        Topic.CERTIFICATIONS: not is_term(label, "words", "grade") and not is_term(label, "words", "degree"),
        Topic.SKILLS: once and (current is Topic.EDUCATION or not _has_skills_heading(resume)),
        Topic.EDUCATION: colon and not is_term(label, "labels", "institution", "degree"),
    }
    is_a_list = topics[0] in LISTS or (topics[0] in (Topic.EDUCATION, Topic.JOBS) and is_dated([cells]))
    opens = own.get(topics[0]) or (current not in WITH_ENTRIES and is_a_list and colon)
    return Section(topics, [cells], block) if opens else None


def _with_headings_parted(resume: Resume, row: Row) -> Row:
    """A heading may stand so close to its text that only its capitals part them."""
    block = row[0]
    if block.line.bullet or block.text.isupper() or not block.text[:5].isupper() or named_topics(block.text):
        return row
    for cut in reversed([space.start() for space in re.finditer(r"(?<=\w) (?=\w)", block.text[:40])]):
        if block.text[:cut].isupper() and named_topics(block.text[:cut]):
            start, end = block.span
            parts = Span(start, start + cut), Span(start + cut + 1, end)
            return [*(resume.part_of(block, part) for part in parts), *row[1:]]
    return row


def _without_column_labels(row: Row) -> Row:
    """A table's header row says nothing, unless it holds the heading: "年 月 免許・資格"."""
    rest = [block for block in row if not is_term(block.text, "labels", *_COLUMN_LABELS)]
    labels = len(row) - len(rest)
    dated = any(re.search(r"\d", block.text) for block in rest)
    if dated or labels < max(2, len(rest) / 2):
        return row
    return rest if len(rest) == 1 and rest[0] is row[-1] and named_topics(rest[0].text) else []


def _opens_contacts(resume: Resume, first: Block) -> bool:
    """Whether a new column opens with the applicant's details, and does not go on with a section."""
    return resume.is_large(first) or "@" in resume.text[first.span.start : first.span.start + 160]


def _opens_wishes(resume: Resume, block: Block) -> bool:
    is_caption = block.text.endswith(":") or block.look[:2] > resume.body_look[:2]
    return is_caption and not block.line.bullet and denies_what_follows(resume, block.span)


def _topics_by_content(resume: Resume, section: Section, headed: set[Topic]) -> tuple[Topic, ...]:
    """The content decides where a heading is unknown or vague. `headed` are the topics found so far."""
    rows, topic = section.rows, section.topic
    content = topic_by_content(resume, rows)
    missing = content in (Topic.JOBS, Topic.EDUCATION) and content not in headed
    heading = section.heading.text.partition(":")[0] if section.heading else ""
    hinted = bool(heading) and not named_topics(heading)
    if not section.topics:
        skills = content is Topic.OTHER and Topic.SKILLS not in headed and is_plain_list(rows)
        return (Topic.SKILLS if skills else content,)
    if topic is Topic.SUMMARY and is_plain_list(rows) and not is_prose(rows[0][0].text):
        return (Topic.SKILLS,)  # "Highlights"
    studied = is_dated(rows) or resume.terms(span_of(rows), Tag.DEGREE, Tag.SCHOOL)
    if topic is Topic.EDUCATION and not studied:
        return (Topic.SKILLS if content is Topic.OTHER else content,)  # "Core qualifications"
    if missing and section.topics == (Topic.CERTIFICATIONS,) and content is Topic.EDUCATION:
        return content, topic  # "Training"
    # Unpaid work and projects look just like jobs, so content cannot overrule a plain word for them.
    vague = is_term(heading.split()[0], "words", "catch_all") if topic in WITH_ENTRIES and heading else hinted
    if missing and vague:
        return (content,)  # "Sea service", "Leadership record"
    return section.topics


def _with_strays(resume: Resume, section: Section, missing: set[Topic]) -> Iterator[Section]:
    """Jobs or degrees that have no section lost their heading, as in a file of text boxes, or had none."""
    if section.topic in (Topic.VOLUNTEERING, Topic.REFERENCES, Topic.PUBLICATIONS) or not missing:
        yield section
        return
    starts = {0: section.topics}
    current: Topic = section.topic
    for index, topic in stray_entries(resume, section.rows):
        if topic is not current and topic in missing:
            starts[index], current = (topic,), topic
    for start, end in pairwise([*starts, len(section.rows)]):
        yield replace(section, topics=starts[start], rows=section.rows[start:end])


def find_sections(resume: Resume, name: Span | None) -> list[Section]:
    styles = HeadingStyles(resume)
    current = Section((Topic.CONTACT,))
    sections = [current]
    by_column: dict[int, Section] = {}
    column = resume.rows[0][0].line.column if resume.rows else 0
    for row in filter(None, (_without_column_labels(_with_headings_parted(resume, r)) for r in resume.rows)):
        block = row[0]
        if block.line.column != column:
            column = block.line.column
            if column and column in by_column:
                current = by_column[column].resumed()
            elif _opens_contacts(resume, block):
                current = Section((Topic.CONTACT,))
        if name and any(cell.span.overlaps(name) for cell in row):
            current = Section((Topic.CONTACT,), rows=[row])
        elif len(row) == 1 and is_term(block.text, "words", "document_titles"):
            current = Section((Topic.CONTACT,)) if resume.is_large(block) else current
        elif (topics := styles.topics(row, current.topic)) is not None:
            wished = denies_what_follows(resume, block.span)
            continued = topics == current.topics and current.topic in WITH_ENTRIES  # on a new page
            if not continued:
                current = Section((Topic.OTHER,) if wished else topics, heading=block, wished=wished)
            current.rows += [row[1:]] if row[1:] else []
        elif inline := _inline_section(resume, row, current.topic):
            sections.append(inline)
            current = inline if inline.topic in WITH_ENTRIES else current.resumed()
        elif len(row) == 1 and current.topic in LISTS and _opens_wishes(resume, block):
            current = Section((Topic.OTHER,), heading=block, wished=True)
        else:
            current.rows.append(row)
        by_column[column] = current
        sections.append(current)
    sections = [section for section in dict.fromkeys(sections) if section.rows]
    headed = {topic for section in sections for topic in section.topics}
    # The longest first, since the main account of a career is longer than any sideline.
    for section in sorted(sections, key=lambda section: (section.heading is None, -len(section.rows))):
        section.topics = _topics_by_content(resume, section, headed)
        headed |= set(section.topics)
    missing = {Topic.JOBS, Topic.EDUCATION} - headed
    return [part for section in sections for part in _with_strays(resume, section, missing)]
