"""Reads a document once for each cue."""

from collections import Counter
from collections.abc import Iterator

from extraction.claims import Claim, Entry, EntryType, Kind, Reader, Reading, Section, Topic
from extraction.document import Document, Span
from extraction.nlp.contacts import read_contacts
from extraction.nlp.cues import Cue, Sighting
from extraction.nlp.entries import Found, read_entries, without_repeats
from extraction.nlp.events import is_form, read_events
from extraction.nlp.listings import read_listing
from extraction.nlp.mentions import mentions_in
from extraction.nlp.names import read_names
from extraction.nlp.resume import Resume, span_of
from extraction.nlp.chapters import Chapter, find_chapters
from extraction.nlp.segments import tiers_of
from extraction.nlp.skill_lists import read_skills
from extraction.nlp.spoken import read_languages
from extraction.nlp.terms import Tag

_LISTINGS = {
    Topic.CERTIFICATIONS: Kind.CERTIFICATION,
    Topic.AWARDS: Kind.AWARD,
    Topic.PROJECTS: Kind.PROJECT,
    Topic.PUBLICATIONS: Kind.PUBLICATION,
}
_WITH_PROSE = {Topic.SUMMARY, Topic.JOBS, Topic.EDUCATION, Topic.SKILLS, Topic.PROJECTS, Topic.VOLUNTEERING}


def _listed(resume: Resume, chapter: Chapter) -> Iterator[Sighting]:
    topic = chapter.topic
    may_hold_languages = topic in (Topic.OTHER, Topic.CONTACT) or Topic.LANGUAGES in chapter.topics
    spoken = list(read_languages(resume, chapter)) if may_hold_languages else []
    yield from spoken
    # With no spoken language under it, "Languages" means programming languages.
    programming = topic is Topic.LANGUAGES and not spoken and resume.terms(span_of(chapter.rows), Tag.SKILL)
    if (
        topic is Topic.SKILLS
        or programming
        or (Topic.SKILLS in chapter.topics and topic not in (Topic.JOBS, Topic.EDUCATION))
    ):
        yield from read_skills(resume, chapter)
    elif topic in _LISTINGS:
        yield from read_listing(resume, chapter.rows, _LISTINGS[topic])
    elif Topic.CERTIFICATIONS in chapter.topics:
        rows = [row for row in chapter.rows if resume.terms(span_of([row]), Tag.CERTIFICATE)]
        yield from read_listing(
            resume, [row for row in rows if not resume.terms(span_of([row]), Tag.SCHOOL)], Kind.CERTIFICATION
        )


def _entries(resume: Resume, chapters: list[Chapter]) -> dict[Cue, list[Found]]:
    found: dict[Cue, list[Found]] = {cue: [] for cue in Cue}
    for chapter in chapters:
        if not {Topic.JOBS, Topic.EDUCATION} & set(chapter.topics) or chapter.topic in (
            Topic.SKILLS,
            Topic.VOLUNTEERING,
            Topic.PROJECTS,
        ):
            continue
        if is_form(resume, chapter):
            for cue in (Cue.GEOMETRY, Cue.VOCABULARY):
                found[cue] += read_events(resume, chapter, cue)
            continue
        type = EntryType.JOB if Topic.JOBS in chapter.topics else EntryType.EDUCATION
        tiers = tiers_of(resume, chapter.rows, studies=type is EntryType.EDUCATION)
        for cue in chapter.cues:
            entries = read_entries(resume, tiers, cue, type)
            unheaded = chapter.topic in (Topic.CONTACT, Topic.SUMMARY)
            found[cue] += [entry for entry in entries if entry.start or not unheaded]
    return {cue: without_repeats(resume, entries) for cue, entries in found.items()}


def _reading(
    resume: Resume,
    cue: Cue,
    chapters: list[Chapter],
    sightings: list[Sighting],
    found: list[Found],
    mentions: list[Span],
) -> Reading:
    quote = resume.document.quote
    claims = [Claim(kind, quote(span), span=span) for kind, span, cues in sightings if cue in cues]
    entries = []
    for number, entry in enumerate(found, 1):
        key = f"{entry.type}-{number}"
        entries.append(Entry(key, entry.type, entry.span, tuple(entry.shared)))
        claims += [Claim(kind, quote(span), key, span) for kind, span in entry.fields()]
    names = [entry.org for entry in found if entry.org]
    # The vocabulary finds a mention for every reading. Each then says which entry it stands in.
    for span in mentions if cue is not Cue.STYLE else []:
        if not any(span.overlaps(name) for name in names):
            holder = next((entry.key for entry in entries if entry.span.covers(span)), None)
            claims.append(Claim(Kind.SKILL_MENTION, quote(span), holder, span))
    sections = [Section(topic, span_of(chapter.rows)) for chapter in chapters for topic in chapter.topics]
    return Reading(cue.value, Reader.SPACY, tuple(claims), tuple(entries), tuple(sections))


def read_with_spacy(document: Document) -> tuple[Reading, ...]:
    resume = Resume(document)
    names = read_names(resume) if resume.rows else {}
    name = Counter(names.values()).most_common(1)[0][0] if names else None
    chapters = find_chapters(resume, name)

    sightings = [Sighting(Kind.NAME, span, frozenset({cue})) for cue, span in names.items()]
    sightings += read_contacts(resume, chapters, name)
    listed = [sighting for chapter in chapters for sighting in _listed(resume, chapter)]
    mentions = [
        span
        for chapter in chapters
        if chapter.topic in _WITH_PROSE
        for row in chapter.rows
        for block in row
        for span in mentions_in(resume, block)
        if not any(sighting.span.overlaps(span) for sighting in listed)
    ]
    entries = _entries(resume, chapters)
    return tuple(_reading(resume, cue, chapters, sightings + listed, entries[cue], mentions) for cue in Cue)
