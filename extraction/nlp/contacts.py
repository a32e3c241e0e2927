"""Email addresses, phone numbers, links and the applicant's location."""

import re
from collections.abc import Iterator
from functools import cache

import phonenumbers

from extraction.claims import Kind, Topic
from extraction.document import Span
from extraction.nlp.cues import Cue, Sighting
from extraction.nlp.patterns import EMAIL, LINK
from extraction.nlp.resume import Block, Resume, word_count, words_pattern
from extraction.nlp.chapters import Chapter
from extraction.nlp.terms import Tag
from extraction.vocabulary import CJK

_PHONE = re.compile(
    r"(?<![A-Za-z\d/.#-])\(?\+? ?\(?\d(?:[ .‐‑–/-]{0,3}\(?\d\)?){6,16}(?![\dA-Za-z@%]|[-‐][Xx\d])"
)
_ITEMS = re.compile(r"\s?[|•·▪◦]\s?|\s[-–—/]\s")
_JAPANESE_ADDRESS = re.compile(
    rf"(?:東京都|北海道|(?:京都|大阪)府|[{CJK}]{{2,3}}[県省])[{CJK}]{{1,5}}?[市区郡]"
)
# Regions whose national forms, between them, cover the languages that are read.
_REGIONS = ("US", "GB", "DE", "FR", "ES", "IT", "BR", "PT", "RU", "JP", "CN", "IN", "MX", "AU")


@cache
def _label(key: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W{CJK}]){words_pattern('labels', key)}[\s.:#)]*$", re.I)


def _labelled(resume: Resume, offset: int, key: str) -> bool:
    return bool(_label(key).search(resume.text, max(offset - 28, 0), offset))


def _emails(resume: Resume, block: Block, following: Block | None) -> Iterator[Span]:
    """A narrow column breaks an address anywhere, so it is also looked for across the line's end."""
    lines = block.lines + (following.lines[:1] if following and not following.line.beside else [])
    for index, line in enumerate(block.lines):
        text = resume.quote(line.span)
        matches = [Span(*match.span()) for match in EMAIL.finditer(resume.text, *line.span)]
        if index + 1 < len(lines) and (tail := text.split()[-1]):
            rest = resume.quote(lines[index + 1].span).split()[0]
            whole_already = (
                matches
                and matches[-1].end == line.end
                and not (len(rest) <= 3 and rest.islower() and rest == resume.quote(lines[index + 1].span))
                and rest[0] != "."
            )
            broken = "@" in tail or rest[0] == "@" or (tail[-1] in "._-" and tail == text and tail.islower())
            if broken and not whole_already and EMAIL.fullmatch(tail + rest) and not rest[0].isupper():
                matches = [m for m in matches if m.end < line.end - len(tail)]
                matches.append(Span(line.end - len(tail), lines[index + 1].start + len(rest)))
        yield from matches


def _is_dialable(text: str) -> bool:
    for region in _REGIONS:
        try:
            if (
                phonenumbers.is_possible_number_with_reason(phonenumbers.parse(text, region))
                == phonenumbers.ValidationResult.IS_POSSIBLE
            ):
                return True
        except phonenumbers.NumberParseException:
            return False
    return False


def _phones(resume: Resume, block: Block, in_contacts: bool) -> Iterator[Sighting]:
    links = [Span(*match.span()) for match in LINK.finditer(resume.text, *block.span)]
    for match in _PHONE.finditer(resume.text, *block.span):
        span = resume.trimmed(Span(*match.span()))
        text = resume.quote(span)
        digits = sum(map(str.isdigit, text))
        labelled = _labelled(resume, match.start(), "phone")
        dated = sum(p.span.end - p.span.start for p in block.periods if span.covers(p.span)) > 0.6 * len(text)
        if any(link.overlaps(span) for link in links) or digits > 15 or (dated and not labelled):
            continue
        if not labelled and (
            _labelled(resume, match.start(), "not_phone")
            or re.match(r"\s?\(fax", resume.text[span.end : span.end + 6], re.I)
        ):
            continue
        if not (
            labelled
            or "+" in text
            or (in_contacts and (digits >= 9 or re.fullmatch(r"\d{3,4}[ -]\d{4}", block.text)))
        ):
            continue
        cues = {Cue.GEOMETRY} if in_contacts or labelled else set()
        if cues or _is_dialable(text):
            yield Sighting(
                Kind.PHONE, span, cues | ({Cue.VOCABULARY} if labelled or _is_dialable(text) else set())
            )


def _location(resume: Resume, block: Block) -> Sighting | None:
    if address := _JAPANESE_ADDRESS.search(resume.text, *block.span):
        return Sighting(Kind.LOCATION, Span(*address.span()), {Cue.VOCABULARY, Cue.GEOMETRY})
    for item in resume.split(block.span, _ITEMS):
        pieces = resume.split(item, re.compile(r"[,:]\s?|\b\d[\d-]{3,}\b"))
        if (
            not pieces
            or word_count(resume.quote(item)) > 12
            or _labelled(resume, pieces[-1].start, "personal")
        ):
            continue
        known = [n for n, piece in enumerate(pieces) if resume.is_only(piece, Tag.PLACE)]
        if known:
            first = known[0]
            town = pieces[first - 1] if first else None
            is_town = town and not re.search(r"\d", resume.quote(town)) and resume.text[town.end] == ","
            if town and is_town and not resume.terms(town, Tag.TITLE) and word_count(resume.quote(town)) <= 3:
                first -= 1
            return Sighting(
                Kind.LOCATION,
                Span(pieces[first].start, pieces[known[-1]].end),
                {Cue.VOCABULARY, Cue.GEOMETRY},
            )
        if (
            _labelled(resume, pieces[-1].start, "location")
            and not re.search(r"\d|@", resume.quote(pieces[-1]))
            and ":" in resume.quote(item)
        ):
            return Sighting(Kind.LOCATION, pieces[-1], {Cue.VOCABULARY, Cue.GEOMETRY})
    return None


def _links(resume: Resume, block: Block, in_contacts: bool) -> Iterator[Sighting]:
    attached = [link for link in resume.document.links if block.span.covers(link.span)]
    printed = [Span(*match.span()) for match in LINK.finditer(resume.text, *block.span)]
    for span in printed:
        spelled_out = re.match(r"https?://|www\.|.*\w/\w", resume.quote(span))
        if spelled_out or in_contacts:
            yield Sighting(Kind.LINK, span, {Cue.VOCABULARY, Cue.GEOMETRY})
    for link in attached:
        span = resume.trimmed(link.span)
        if span.start == span.end or not in_contacts or any(span.overlaps(other) for other in printed):
            continue
        if link.target.lower().startswith(("http://", "https://")):
            yield Sighting(Kind.LINK, span, {Cue.VOCABULARY, Cue.GEOMETRY})
        elif link.target.lower().startswith("mailto:") and "@" not in resume.quote(block.span):
            yield Sighting(Kind.EMAIL, span, {Cue.VOCABULARY, Cue.GEOMETRY})


def read_contacts(resume: Resume, chapters: list[Chapter], name: Span | None) -> Iterator[Sighting]:
    """Referees' details are other people's, and so are most of those inside a job."""
    topics = {block.span.end: chapter.topic for chapter in chapters for row in chapter.rows for block in row}
    located = has_email = False
    email_end = 0
    ordered = sorted(
        enumerate(resume.blocks),
        key=lambda item: topics.get(item[1].span.end, Topic.CONTACT) is not Topic.CONTACT,
    )
    for index, block in ordered:
        topic = topics.get(block.span.end, Topic.CONTACT)
        if topic is Topic.REFERENCES:
            continue
        in_contacts = topic is Topic.CONTACT
        yield from _links(resume, block, in_contacts)
        if (
            not in_contacts
            and has_email
            and topic in (Topic.JOBS, Topic.EDUCATION, Topic.VOLUNTEERING, Topic.PUBLICATIONS)
        ):
            continue
        following = resume.blocks[index + 1] if index + 1 < len(resume.blocks) else None
        for span in _emails(resume, block, following):
            if not span.start < email_end <= span.end:
                has_email, email_end = True, span.end
                delimited = in_contacts or word_count(block.text) < 8
                yield Sighting(
                    Kind.EMAIL, span, {Cue.VOCABULARY, Cue.GEOMETRY} if delimited else {Cue.VOCABULARY}
                )
        yield from _phones(
            resume,
            block,
            in_contacts
            or (
                not block.line.bullet and topic in (Topic.SUMMARY, Topic.OTHER) and word_count(block.text) < 6
            ),
        )
        if (
            in_contacts
            and not located
            and (location := _location(resume, block))
            and not (name and location.span.overlaps(name))
        ):
            located = True
            yield location
