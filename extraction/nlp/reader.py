"""Reads a document once for each cue."""

from collections import Counter
from collections.abc import Iterator

from extraction.claims import Claim, Entry, EntryType, Kind, Reader, Reading, Section, Topic
from extraction.document import Document, Span
from extraction.nlp.chapters import Chapter, find_chapters
from extraction.nlp.contacts import read_contacts
from extraction.nlp.cues import Cue, Sighting, cues_where
from extraction.nlp.entries import Found, read_entries, without_repeats
from extraction.nlp.events import is_form, read_events
from extraction.nlp.listings import read_listing
from extraction.nlp.mentions import mentions_in
from extraction.nlp.names import read_names
from extraction.nlp.resume import Resume, Row, span_of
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


def _listed(resume: Resume, chapter: Chapter) -> Iterator[Sighting]:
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


def _in_file_order(chapter: Chapter) -> list[Row]:
    """Nothing where it is the page's order too, since that would be one reading counted twice."""
    blocks = [block for row in chapter.rows for block in row]
    stored = sorted(blocks, key=lambda block: block.line.order)
    return [[block] for block in stored] if stored != blocks else []


def _entries(resume: Resume, chapters: list[Chapter]) -> dict[Cue, list[Found]]:
    found: dict[Cue, list[Found]] = {cue: [] for cue in Cue}
    for chapter in chapters:
        if (type := _entry_type(chapter)) is None:
            continue
        if is_form(resume, chapter):
            for cue in (Cue.GEOMETRY, Cue.VOCABULARY):  # a form is set in one style throughout
                found[cue] += read_events(resume, chapter, cue)
            continue
        tiers = tiers_of(resume, chapter.rows, studies=type is EntryType.EDUCATION)
        unheaded = chapter.topic in (Topic.CONTACT, Topic.SUMMARY)
        ways = dict.fromkeys([Cue.VOCABULARY] if chapter.guessed else chapter.cues, tiers)
        if len(ways) > 1 and (stored := _in_file_order(chapter)):
            ways[Cue.FILE_ORDER] = tiers_of(resume, stored, studies=type is EntryType.EDUCATION)
        for cue, rows in ways.items():
            entries = read_entries(resume, rows, cue, type)
            found[cue] += [
                entry for entry in entries if not unheaded or (entry.org and (entry.start or entry.end))
            ]
    # Files often store text in no useful order. So that order may pair dates with an entry, but not find one.
    named = {(entry.org, entry.role) for cue in Cue if cue is not Cue.FILE_ORDER for entry in found[cue]}
    found[Cue.FILE_ORDER] = [entry for entry in found[Cue.FILE_ORDER] if (entry.org, entry.role) in named]
    return without_repeats(resume, found)


def _mentions(resume: Resume, chapters: list[Chapter], listed: list[Sighting]) -> Iterator[Span]:
    listed_offsets = {offset for sighting in listed for offset in range(*sighting.span)}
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


def read_with_spacy(document: Document, skills: Skills | None = None) -> tuple[Reading, ...]:
    """`skills` replaces the built-in skill vocabulary."""
    resume = Resume(document, skills or built_in())
    names = read_names(resume)
    name = Counter(names.values()).most_common(1)[0][0] if names else None
    chapters = find_chapters(resume, name)
    sections = tuple(
        Section(topic, span_of(chapter.rows)) for chapter in chapters for topic in chapter.topics
    )

    listed = [
        sighting._replace(cues=cues_where(geometry=True))
        if chapter.guessed and chapter.topic is Topic.SKILLS
        else sighting
        for chapter in chapters
        for sighting in _listed(resume, chapter)
    ]
    sightings = [Sighting(Kind.NAME, span, frozenset({cue})) for cue, span in names.items()]
    sightings += [*read_contacts(resume, chapters, name), *listed]
    mentions = list(_mentions(resume, chapters, listed))

    readings = []
    for cue, entries in _entries(resume, chapters).items():
        found = {f"{entry.type}-{number}": entry for number, entry in enumerate(entries, 1)}
        claims = [_claim(resume, kind, span) for kind, span, cues in sightings if cue in cues]
        # Only the vocabulary can find a mention. Geometry says, on its own, which entry it stands in.
        claims += _entry_claims(resume, found, mentions if cue in (Cue.VOCABULARY, Cue.GEOMETRY) else [])
        places = tuple(
            Entry(key, entry.type, entry.span, tuple(entry.shared)) for key, entry in found.items()
        )
        if claims or cue is not Cue.FILE_ORDER:
            readings.append(Reading(cue.value, Reader.SPACY, tuple(claims), places, sections))
    return tuple(readings)
