"""The items of a skills list, whatever the trade, and the spoken languages among them."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from extraction.claims import Kind, Topic
from extraction.document import Span
from extraction.headings import hinted_topics, named_topics
from extraction.nlp.cues import Cue, Sighting
from extraction.nlp.patterns import EMAIL
from extraction.nlp.resume import Block, Resume, Row, has_cjk, is_prose, word_count, words_pattern
from extraction.nlp.chapters import Chapter
from extraction.nlp.terms import Tag

_SEPARATOR = re.compile(r"[,;、|•·▪◦●■◆★♦⋅∙]|\s/\s|\s[*+]\s")
_LONGEST_ITEM = 7  # words
_NOT_SKILLS = (Topic.OTHER, Topic.CERTIFICATIONS, Topic.AWARDS, Topic.REFERENCES)


@cache
def _rating() -> re.Pattern[str]:
    """What may follow a skill to say how well or how long it is known."""
    years = rf"\d[\d.,]*\+?\s?{words_pattern('dates', 'durations')}\w{{0,2}}"
    level = rf"(?:{words_pattern('words', 'level')}|{years}|\d+\s?%|\d\s?/\s?\d+)"
    return re.compile(
        rf"(?:^|\s?[(:]\s?|\s[-–—]\s){level}(?:[, ]+{level})*\)?$|\s(?:{years}|\d+\s?%)$|\s*[●○★☆■□◐]+[●○★☆■□◐ ]*$",
        re.I,
    )


def _is_list(resume: Resume, block: Block) -> bool:
    return len(resume.split(block.span, _SEPARATOR)) > 1


def _caption_end(resume: Resume, block: Block) -> int | None:
    """Where "Databases:" ends, or a caption in bold with no colon."""
    colon = re.compile(r":(?!//)").search(resume.text, *block.span)
    if (
        colon
        and word_count(caption := resume.text[block.span.start : colon.start()]) <= 6
        and "(" not in caption.rpartition(")")[2]
    ):
        rated = _rating().fullmatch(resume.text, colon.start(), block.span.end)
        return None if rated or caption.count(":") else colon.end()
    words = [word for line in block.lines for word in line.words if word.start >= block.span.start]
    plain = next((word for word in words if not word.style.bold), None)
    if (
        plain
        and words[0].style.bold
        and not _SEPARATOR.search(resume.text, block.span.start, plain.start + 1)
    ):
        rest = Span(plain.start, block.span.end)
        if not _rating().search(" " + resume.quote(rest)) and not any(
            word.style.bold for word in words if word.start > plain.start
        ):
            return plain.start
    return None


def _is_caption(resume: Resume, rows: list[Row], index: int) -> bool:
    """Whether the first cell of a row names a group of skills instead of being one."""
    row = rows[index]
    block = row[0]
    if _is_list(resume, block) and not block.look.bold or word_count(block.text) > 6:
        return False
    rest = [b for later in ([row[1:]] if row[1:] else rows[index + 1 : index + 3]) for b in later]
    after = next((b for b in rest if not _rating().fullmatch(b.text)), None)
    if after is None or (len(row) > 1 and _rating().fullmatch(row[1].text)):
        return False
    known = resume.is_only(block.span, Tag.SKILL)
    if is_prose(after.text):
        return not known and after.look != block.look
    stands_out = (block.look.bold, block.look.size) > (
        after.look.bold,
        after.look.size,
    ) or block.look.color != after.look.color
    if stands_out or (after.line.bullet and not block.line.bullet and not _is_list(resume, block)):
        return True
    if len(row) == 2 and _is_list(resume, after):
        return True
    return (
        not known
        and not block.line.bullet
        and bool(
            named_topics(block.text)
            or (
                len(row) == 1
                and _is_list(resume, after)
                and not block.line.wrapped
                and hinted_topics(block.text)
            )
        )
    )


def _joined(resume: Resume, pieces: list[Span], in_list: bool) -> Iterator[Span]:
    """ "Excel and Word" is two skills, but "Health and safety" is one."""
    conjunction = re.compile(rf"(?:^|\s){words_pattern('words', 'and')}\s", re.I)
    for piece in pieces:
        if opening := re.compile(rf"{words_pattern('words', 'and')}\s").match(resume.text, *piece):
            piece = Span(opening.end(), piece.end)
        halves = resume.split(piece, conjunction)
        known = [resume.is_only(half, Tag.SKILL, Tag.LANGUAGE) for half in halves]
        worded = "&" not in resume.quote(piece) or piece.end == pieces[-1].end
        if (
            len(halves) == 2
            and worded
            and (
                all(known)
                or (
                    in_list
                    and piece.end == pieces[-1].end
                    and known[1]
                    and resume.quote(halves[1])[0].isupper()
                )
            )
        ):
            yield from halves
        else:
            yield piece


def _items(resume: Resume, span: Span, bulleted: bool) -> Iterator[Span]:
    text = resume.quote(span)
    separator = _SEPARATOR
    if has_cjk(text) and not _SEPARATOR.search(text):
        separator = re.compile("・(?![ァ-ヶ])|(?<![ァ-ヶー])・") if text.count("・") > 1 else separator
    elif re.search(r"[|•·]", text) and text.count(",") < len(re.findall(r"[|•·]", text)):
        separator = re.compile(r"[|•·]")
    elif not _SEPARATOR.search(text) and len(re.findall(r"\s[-–]\s", text)) > 1:
        separator = re.compile(r"\s[-–]\s")
    pieces = resume.split(span, separator)
    for piece in _joined(resume, pieces, len(pieces) > 1):
        start, end = piece
        lead = next((term for term in resume.terms(piece, Tag.LEAD_IN) if term.span.start == start), None)
        if lead and (len(pieces) > 1 or not bulleted or has_cjk(text)):
            start = lead.span.end
        if caption := re.compile(r"[^:()]{1,30}:\s(?=\S)").match(resume.text, start, end):
            start = start if _rating().fullmatch(resume.text, caption.end() - 2, end) else caption.end()
        if rating := _rating().search(resume.text[start:end]):
            end = start + rating.start()
        if resume.text[end - 1 : end] == "." and not re.search(r"\.\w\.$", resume.text[start:end]):
            end -= 1
        item = resume.trimmed(Span(start, max(start, end)))
        if any(map(str.isalpha, resume.quote(item))) and resume.quote(item).lower() not in (
            "etc",
            "and more",
        ):
            yield item


def _lists(resume: Resume, chapter: Chapter) -> Iterator[tuple[Block, Span, Topic | None]]:
    """Each run of items, with the topic of its caption."""
    caption: Topic | None = None
    for index, row in enumerate(chapter.rows):
        cells = row
        if _is_caption(resume, chapter.rows, index) and _caption_end(resume, row[0]) in (
            None,
            row[0].span.end,
        ):
            caption, cells = next(iter(hinted_topics(row[0].text)), None), row[1:]
        for block in cells:
            start, topic = block.span.start, caption
            if end := _caption_end(resume, block):
                label = Span(start, end)
                if resume.is_only(label, Tag.LANGUAGE):
                    yield block, label, Topic.LANGUAGES
                    continue
                if is_prose(resume.text[end : block.span.end]) and resume.is_only(label, Tag.SKILL):
                    yield block, label, None
                start, topic = end, next(iter(named_topics(resume.quote(label))), None)
                caption = topic if end == block.span.end else None
            yield block, Span(start, block.span.end), topic


def spoken_language(resume: Resume, item: Span) -> Span | None:
    """The language that an item such as "Fluent in Spanish" or "German (B2)" names."""
    names = resume.terms(item, Tag.LANGUAGE)
    if not names:
        return None
    span = names[0].span
    if len(names) > 1 and resume.text[span.end : names[1].span.start] == " ":
        span = Span(span.start, names[1].span.end)  # "Mandarin Chinese"
    before, after = Span(item.start, span.start), resume.text[span.end : item.end]
    opens = before.start == before.end or resume.is_only(before, Tag.LEVEL, Tag.LEAD_IN)
    closes = (
        not re.match(r"\s?\w", after)
        or resume.terms(Span(span.end, item.end), Tag.LEVEL)
        or after.strip() == "язык"
    )
    return span if opens and closes else None


def read_skills(resume: Resume, chapter: Chapter) -> Iterator[Sighting]:
    found: list[tuple[Span, bool]] = []
    for block, span, topic in _lists(resume, chapter):
        items = list(_items(resume, span, block.line.bullet))
        longest = max((word_count(resume.quote(item)) for item in items), default=0)
        sentence = is_prose(resume.quote(span)) and (longest > 5 or len(items) < 3)
        for item in items:
            if language := spoken_language(resume, item):
                yield Sighting(Kind.LANGUAGE, language, {Cue.VOCABULARY, Cue.GEOMETRY})
            elif not (
                sentence
                or topic in _NOT_SKILLS
                or (
                    topic is Topic.LANGUAGES
                    and resume.terms(span, Tag.LANGUAGE, Tag.LEVEL)
                    and not resume.terms(item, Tag.SKILL)
                )
                or word_count(resume.quote(item)) > _LONGEST_ITEM
                or resume.is_only(item, Tag.LEVEL)
                or resume.terms(item, Tag.NEGATION)[:1]
                and resume.terms(item, Tag.NEGATION)[0].span.start == item.start
                and " " in resume.quote(item)
                or EMAIL.search(resume.quote(item))
                or (
                    block.periods
                    and not resume.terms(item, Tag.SKILL)
                    and any(p.span.overlaps(item) and p.last for p in block.periods)
                )
            ):
                found.append((item, longest <= 5))
    looks = Counter(resume.look(item) for item, _ in found)
    for item, even in found:
        shown = {
            Cue.GEOMETRY: True,
            Cue.STYLE: even and len(found) > 1 and looks[resume.look(item)] >= max(2, 0.25 * len(found)),
            Cue.VOCABULARY: resume.is_only(item, Tag.SKILL),
        }
        yield Sighting(Kind.SKILL, item, {cue for cue, holds in shown.items() if holds})


def read_languages(resume: Resume, chapter: Chapter) -> Iterator[Sighting]:
    """In a section on languages, any language that is named outside a sentence or a remark."""
    for block in (block for row in chapter.rows for block in row):
        pieces = resume.split(
            block.span,
            re.compile(rf"{_SEPARATOR.pattern}|\s{words_pattern('words', 'and')}\s|[/:]|(?<=\))\s|\s[-–—]\s"),
        )
        for piece in pieces:
            if language := spoken_language(resume, piece):
                yield Sighting(Kind.LANGUAGE, language, {Cue.VOCABULARY, Cue.GEOMETRY})
            elif chapter.topic is Topic.LANGUAGES:
                outside = re.sub(r"\(.*?\)", lambda match: " " * len(match[0]), resume.quote(piece))
                for term in resume.terms(piece, Tag.LANGUAGE):
                    if outside[term.span.start - piece.start] != " " and not resume.terms(
                        piece, Tag.CERTIFICATE
                    ):
                        yield Sighting(Kind.LANGUAGE, term.span, {Cue.VOCABULARY})
