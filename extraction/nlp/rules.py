"""Reads a document by rules: its sections first, and then what each section holds."""

from collections.abc import Iterator

from extraction.claims import Claim, Entry, EntryType, Kind, Reader, Reading, Section, Topic
from extraction.document import Document, Span
from extraction.nlp.chapters import Chapter, find_chapters
from extraction.nlp.contacts import read_contacts
from extraction.nlp.entries import Found, read_entries, without_repeats
from extraction.nlp.events import is_form, read_events
from extraction.nlp.listings import read_listing
from extraction.nlp.mentions import mentions_in
from extraction.nlp.names import read_name
from extraction.nlp.resume import Item, Resume, span_of
from extraction.nlp.skill_lists import read_skills
from extraction.nlp.spoken import read_languages
from extraction.nlp.terms import Tag
from extraction.nlp.tiers import tiers_of
from extraction.skills import Skills, built_in
from extraction.span_index import SpanIndex

_LISTINGS = {
    Topic.CERTIFICATIONS: Kind.CERTIFICATION,
    Topic.AWARDS: Kind.AWARD,
    Topic.PROJECTS: Kind.PROJECT,
    Topic.PUBLICATIONS: Kind.PUBLICATION,
}
_WITH_PROSE = {Topic.SUMMARY, Topic.JOBS, Topic.EDUCATION, Topic.SKILLS, Topic.PROJECTS, Topic.VOLUNTEERING}


def _listed(resume: Resume, chapter: Chapter) -> Iterator[Item]:
    topic = chapter.topic
    may_hold_languages = topic in (Topic.OTHER, Topic.CONTACT) or Topic.LANGUAGES in chapter.topics
    spoken = list(read_languages(resume, chapter)) if may_hold_languages else []
    yield from spoken
    # With no spoken language under it, "Languages" means programming languages.
    programming = topic is Topic.LANGUAGES and not spoken and resume.terms(span_of(chapter.rows), Tag.SKILL)
    if programming or (Topic.SKILLS in chapter.topics and topic not in (Topic.JOBS, Topic.EDUCATION)):
        yield from read_skills(resume, chapter)
    elif topic in _LISTINGS:
        yield from read_listing(resume, chapter.rows, _LISTINGS[topic])
    elif Topic.CERTIFICATIONS in chapter.topics:
        rows = [row for row in chapter.rows if resume.terms(span_of([row]), Tag.CERTIFICATE)]
        rows = [row for row in rows if not resume.terms(span_of([row]), Tag.SCHOOL)]
        yield from read_listing(resume, rows, Kind.CERTIFICATION)


def _entry_type(chapter: Chapter) -> EntryType | None:
    if chapter.topic in (Topic.SKILLS, Topic.VOLUNTEERING, Topic.PROJECTS):
        return None
    if Topic.JOBS in chapter.topics:
        return EntryType.JOB
    return EntryType.EDUCATION if Topic.EDUCATION in chapter.topics else None


def _entries(resume: Resume, chapter: Chapter) -> list[Found]:
    if (type := _entry_type(chapter)) is None:
        return []
    if is_form(resume, chapter):
        return read_events(resume, chapter)
    entries = read_entries(resume, tiers_of(resume, chapter.rows, studies=type is EntryType.EDUCATION), type)
    unheaded = chapter.topic in (Topic.CONTACT, Topic.SUMMARY)
    return [entry for entry in entries if not unheaded or (entry.org and (entry.start or entry.end))]


def _mentions(resume: Resume, chapters: list[Chapter], listed: list[Item]) -> Iterator[Span]:
    listed_offsets = {offset for _, span in listed for offset in range(*span)}
    for block in (
        b for chapter in chapters if chapter.topic in _WITH_PROSE for row in chapter.rows for b in row
    ):
        for span in mentions_in(resume, block):
            if listed_offsets.isdisjoint(range(*span)):
                yield span


def _claim(resume: Resume, kind: Kind, span: Span, entry: str | None = None) -> Claim:
    canonical = (
        resume.skills.canonical(resume.quote(span)) if kind in (Kind.SKILL, Kind.SKILL_MENTION) else None
    )
    return Claim(kind, resume.document.quote(span), entry, span, canonical=canonical)


def _entry_claims(resume: Resume, found: dict[str, Found], mentions: list[Span]) -> Iterator[Claim]:
    for key, entry in found.items():
        yield from (_claim(resume, kind, span, key) for kind, span in entry.fields())
    orgs = SpanIndex((entry.org, key) for key, entry in found.items() if entry.org)
    extents = SpanIndex((entry.span, key) for key, entry in found.items())
    for span in mentions:
        if not orgs.overlapping(span):
            holder = next((key for key in extents.overlapping(span) if found[key].span.covers(span)), None)
            yield _claim(resume, Kind.SKILL_MENTION, span, holder)


def read_with_rules(document: Document, skills: Skills | None = None) -> Reading:
    """`skills` replaces the built-in skill vocabulary."""
    resume = Resume(document, skills or built_in())
    name = read_name(resume)
    chapters = find_chapters(resume, name)
    listed = [item for chapter in chapters for item in _listed(resume, chapter)]
    items = [*([(Kind.NAME, name)] if name else []), *read_contacts(resume, chapters, name), *listed]
    entries = without_repeats(resume, [entry for chapter in chapters for entry in _entries(resume, chapter)])
    found = {f"{entry.type}-{number}": entry for number, entry in enumerate(entries, 1)}
    claims = [_claim(resume, kind, span) for kind, span in dict.fromkeys(items)]
    claims += _entry_claims(resume, found, list(_mentions(resume, chapters, listed)))
    return Reading(
        "rules",
        Reader.SPACY,
        tuple(claims),
        tuple(Entry(key, entry.type, entry.span, tuple(entry.shared)) for key, entry in found.items()),
        tuple(Section(topic, span_of(chapter.rows)) for chapter in chapters for topic in chapter.topics),
    )
