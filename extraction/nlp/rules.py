"""Reads a document by rules: its sections first, and then what each section holds."""

from collections.abc import Iterator

from extraction import claims
from extraction.claims import Claim, Entry, EntryType, Kind, Reader, Reading, Topic
from extraction.document import Document, Span
from extraction.nlp.contacts.addresses import read_contacts
from extraction.nlp.contacts.names import read_name
from extraction.nlp.denials import is_denied
from extraction.nlp.entries.events import is_form, read_events
from extraction.nlp.entries.read import FoundEntry, read_entries, without_repeats
from extraction.nlp.lists.languages import read_languages
from extraction.nlp.lists.mentions import mentions_in
from extraction.nlp.lists.named import read_named
from extraction.nlp.lists.skills import read_skills
from extraction.nlp.resume import Item, Resume, span_of
from extraction.nlp.sections.split import Section, find_sections
from extraction.nlp.terms import Tag, Term
from extraction.skills import Skills, built_in
from extraction.span_index import SpanIndex
from extraction.values import value_of

_NAMED = {
    Topic.CERTIFICATIONS: Kind.CERTIFICATION,
    Topic.AWARDS: Kind.AWARD,
    Topic.PROJECTS: Kind.PROJECT,
    Topic.PUBLICATIONS: Kind.PUBLICATION,
}
_WITH_PROSE = {Topic.SUMMARY, Topic.JOBS, Topic.EDUCATION, Topic.SKILLS, Topic.PROJECTS, Topic.VOLUNTEERING}
_WITHOUT_LANGUAGES = {Topic.REFERENCES, Topic.PUBLICATIONS, Topic.PROJECTS, Topic.AWARDS}


def _is_a_certificate(resume: Resume, entry: FoundEntry, section: Section) -> bool:
    """Certificates stand among degrees and are set like them, but name no degree and no school."""
    fields = [span for span in (entry.role, entry.org) if span]
    if any(resume.terms(span, Tag.SCHOOL) for span in fields):
        return False
    if any(resume.terms(span, Tag.CERTIFICATE) for span in fields):
        degrees = (term.span for span in fields for term in resume.terms(span, Tag.DEGREE))
        return all(resume.is_only(degree, Tag.CERTIFICATE) for degree in degrees)
    return Topic.CERTIFICATIONS in section.topics and not any(
        resume.terms(span, Tag.DEGREE) for span in fields
    )


def _entries(resume: Resume, section: Section) -> list[FoundEntry]:
    if section.topic in (Topic.SKILLS, Topic.VOLUNTEERING, Topic.PROJECTS):
        return []
    if Topic.JOBS not in section.topics and Topic.EDUCATION not in section.topics:
        return []
    if is_form(resume, section):
        return read_events(resume, section)
    return read_entries(
        resume, section.rows, EntryType.JOB if Topic.JOBS in section.topics else EntryType.EDUCATION
    )


def _certificates_beside(
    resume: Resume, section: Section, entries: list[FoundEntry], others: list[FoundEntry]
) -> Iterator[Item]:
    """Those of a section that holds `entries` too. `others` were read as entries, but are certificates."""
    fields = SpanIndex((span, None) for entry in entries for _, span in entry.fields())
    named = SpanIndex((span, None) for entry in others if (span := entry.role or entry.org))
    for row in section.rows:
        span = span_of([row])
        if named.overlapping(span) or (resume.terms(span, Tag.CERTIFICATE) and not fields.overlapping(span)):
            yield from read_named(resume, [row], Kind.CERTIFICATION)


def _listed(resume: Resume, section: Section) -> Iterator[Item]:
    topic = section.topic
    spoken = (
        list(read_languages(resume, section))
        if topic not in _WITHOUT_LANGUAGES and not section.wished
        else []
    )
    yield from ((Kind.LANGUAGE, span) for span in spoken)
    # With no spoken language under it, "Languages" means programming languages.
    programming = topic is Topic.LANGUAGES and not spoken and resume.terms(span_of(section.rows), Tag.SKILL)
    if programming or (Topic.SKILLS in section.topics and topic not in (Topic.JOBS, Topic.EDUCATION)):
        yield from read_skills(resume, section)
    elif topic in _NAMED and Topic.EDUCATION not in section.topics:
        yield from read_named(resume, section.rows, _NAMED[topic])


def _read_section(resume: Resume, section: Section) -> tuple[list[FoundEntry], list[Item]]:
    found, items = _entries(resume, section), list(_listed(resume, section))
    others = [e for e in found if e.type is EntryType.EDUCATION and _is_a_certificate(resume, e, section)]
    entries = [entry for entry in found if entry not in others]
    may_hold_certificates = (
        section.topic in (Topic.EDUCATION, Topic.OTHER) or Topic.CERTIFICATIONS in section.topics
    )
    if may_hold_certificates and not section.wished and all(kind is Kind.LANGUAGE for kind, _ in items):
        items += _certificates_beside(resume, section, entries, others)
    return entries, items


def _mentions(resume: Resume, sections: list[Section], taken: list[Span]) -> Iterator[Span]:
    """`taken` are listed items and the names of organisations, in which a skill's name is no mention."""
    index = SpanIndex((span, None) for span in taken)
    blocks = (
        block for section in sections if section.topic in _WITH_PROSE for row in section.rows for block in row
    )
    return (span for block in blocks for span in mentions_in(resume, block) if not index.overlapping(span))


def _denied(resume: Resume, sections: list[Section]) -> Iterator[Span]:
    yield from (span_of(section.rows) for section in sections if section.wished and section.rows)
    for block in resume.blocks:
        named = resume.terms(block.span, Tag.SKILL, Tag.LANGUAGE, Tag.PLACE, Tag.CERTIFICATE)
        yield from (term.span for term in named if is_denied(resume, block, term.span))


def read_with_rules(
    document: Document, skills: Skills | None = None, terms: list[Term] | None = None
) -> Reading:
    """`skills` replaces the built-in skill vocabulary. `terms` are found here unless they are given."""
    resume = Resume(document, skills or built_in(), terms)
    if name := read_name(resume):
        resume.forget_terms(name)  # so that being called Church or French changes no other fact
    sections = find_sections(resume, name)
    read = [_read_section(resume, section) for section in sections]
    found = without_repeats(resume, [entry for entries, _ in read for entry in entries])
    entries = {f"{entry.type}-{number}": entry for number, entry in enumerate(found, 1)}
    listed = [item for _, items in read for item in items]
    items = [*([(Kind.NAME, name)] if name else []), *read_contacts(resume, sections, name), *listed]

    def claim(kind: Kind, span: Span, entry: str | None = None) -> Claim:
        is_skill = kind in (Kind.SKILL, Kind.SKILL_MENTION)
        canonical = resume.skills.canonical(resume.quote(span)) if is_skill else None
        return Claim(kind, document.quote(span), entry, span, canonical=canonical)

    said = [claim(kind, span) for kind, span in dict.fromkeys(items)]
    for key, entry in entries.items():
        said += [
            claim(kind, span, key) for kind, span in entry.fields() if value_of(kind, document.quote(span))
        ]
    extents = SpanIndex((entry.span, key) for key, entry in entries.items())
    for span in _mentions(resume, sections, [span for _, span in listed] + [e.org for e in found if e.org]):
        said.append(claim(Kind.SKILL_MENTION, span, next(iter(extents.overlapping(span)), None)))
    return Reading(
        "rules",
        Reader.RULES,
        tuple(said),
        tuple(Entry(key, entry.type, entry.span, tuple(entry.shared)) for key, entry in entries.items()),
        tuple(
            claims.Section(topic, span_of(section.rows)) for section in sections for topic in section.topics
        ),
        denied=tuple(_denied(resume, sections)),
    )
