"""Varies an example, so that the network learns how resumes are built and not the few that it sees."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from random import Random

from extraction.claims import Kind, Topic
from extraction.document import Style
from extraction.trained.tokens import NAME, SPACE, cut
from training.examples import Example, Mark, Marked, MarkedLine
from training.lists import Lists

Value = Sequence[tuple[str, bool]]  # tokens, and whether a space stands before each
Lines = list[MarkedLine]

_SWAPPED = {
    *(Kind.JOB_EMPLOYER, Kind.JOB_TITLE, Kind.EDUCATION_INSTITUTION, Kind.EDUCATION_DEGREE),
    *(Kind.SKILL, Kind.LANGUAGE, Kind.CERTIFICATION, Kind.LOCATION, Kind.PHONE, Kind.AWARD, Kind.PROJECT),
}
_PAIRS = ({Kind.JOB_EMPLOYER, Kind.JOB_TITLE}, {Kind.EDUCATION_INSTITUTION, Kind.EDUCATION_DEGREE})
_SEPARATORS = (",", "|", "-", "–", "—", "·", "•", "/", ";")
_DEBRIS = ("日", "口", "」", "o", "0", "•", "*", "e", "Q", "in", "●", "★", "☎")  # icons and bullets, misread
_PROSE = 9  # tokens from which an unmarked line is a description


class Variation:
    def __init__(self, examples: Iterable[Example], lists: Lists, random: Random) -> None:
        """Values are swapped in from `lists` and from these examples, which must not hold test files."""
        self._lists, self._random = lists, random
        self._towns = {town for town in lists.towns if town.isalpha()}
        seen: defaultdict[tuple[str, Kind | Topic], dict[Value, None]] = defaultdict(dict)
        for example in examples:
            for mark, value in _values(example.lines).items():
                if _is_swapped(mark, value):
                    seen[example.language, mark.kind][value] = None
            for line in filter(_is_plain_heading, example.lines):
                seen[example.language, line.topics[0]][_value(line.tokens)] = None
        self._seen = {key: list(values) for key, values in seen.items()}

    def vary(self, example: Example, *, hide_name: bool) -> Example:
        language, lines = example.language, example.lines
        steps: list[tuple[float, Callable[[Lines], Lines]]] = [
            (0.75, self._with_fewer_descriptions),
            (0.7, lambda lines: self._with_other_values(lines, language)),
            (0.4, lambda lines: self._with_other_headings(lines, language)),
            (0.5, self._with_other_towns),
            (0.25, self._with_fields_exchanged),
            (0.25, self._with_other_separators),
            (0.3, self._with_capitals),
            (0.3, self._with_sections_moved),
            (0.2, self._with_lists_reset),
            (0.15, self._with_cells_joined),
            (0.25, self._with_slips),
            (0.12, self._without_some_headings),
            (0.15, _without_styles),
            (0.1, _without_places),
            (0.08, _without_name),
        ]
        for chance, step in steps:
            if self._random.random() < chance:
                lines = step(lines) or lines
        names = self._lists.names.get(language, self._lists.names["en"])
        if hide_name or self._random.random() < 0.7:
            name = [(NAME, True)] if hide_name else _cut(self._random.choice(names))
            lines = _replaced(lines, {mark: name for mark in _values(lines) if mark.kind is Kind.NAME})
        return example._replace(lines=lines)

    def _with_fewer_descriptions(self, lines: Lines) -> Lines:
        """Most tokens are prose, which costs time and teaches little."""
        paragraphs: list[Lines] = []
        for line in lines:
            if not (paragraphs and (line.line.wrapped or line.line.beside)):
                paragraphs.append([])
            paragraphs[-1].append(line)
        share = self._random.uniform(0.2, 0.7)
        kept = (p for p in paragraphs if not _is_description(p) or self._random.random() < share)
        return [line for paragraph in kept for line in paragraph]

    def _with_other_values(self, lines: Lines, language: str) -> Lines:
        share = self._random.uniform(0.2, 0.9)
        marks = [
            m
            for m, value in _values(lines).items()
            if _is_swapped(m, value) and self._random.random() < share
        ]
        return _replaced(
            lines, {mark: value for mark in marks if (value := self._other(language, mark.kind))}
        )

    def _other(self, language: str, kind: Kind) -> Value | None:
        listed = {
            Kind.JOB_TITLE: self._lists.titles.get(language),
            Kind.JOB_EMPLOYER: self._lists.companies.get(language),
            Kind.EDUCATION_INSTITUTION: self._lists.schools if language == "en" else None,
        }.get(kind)
        if listed and self._random.random() < 0.4:
            text = self._random.choice(listed)
            return _cut(text.title() if text.islower() and language == "en" else text[0].upper() + text[1:])
        seen = self._seen.get((language, kind))
        return self._random.choice(seen) if seen else None

    def _with_other_headings(self, lines: Lines, language: str) -> Lines:
        def other(line: MarkedLine) -> MarkedLine:
            headings = self._seen.get((language, line.topics[0]))
            return (
                line._replace(tokens=_like(line.tokens, self._random.choice(headings))) if headings else line
            )

        return [other(line) if _is_plain_heading(line) else line for line in lines]

    def _with_other_towns(self, lines: Lines) -> Lines:
        def tokens(line: MarkedLine) -> Iterator[Marked]:
            beside_field = any(mark and mark.entry for _, mark in line.tokens)
            for marked, after in zip(line.tokens, [*line.tokens[1:], None], strict=True):
                is_free = marked.mark is None and (beside_field or len(line.tokens) <= 4) and not line.heading
                if (
                    is_free
                    and marked.token.text in self._towns
                    and not (after and after.token.text.isalpha())
                ):
                    yield from _like([marked], _cut(self._random.choice(self._lists.towns)))
                else:
                    yield marked

        in_entries = {Topic.JOBS, Topic.EDUCATION}.intersection
        return [
            line._replace(tokens=list(tokens(line))) if in_entries(line.topics) else line for line in lines
        ]

    def _with_fields_exchanged(self, lines: Lines) -> Lines:
        """The title stands where the employer stood, unless a word such as "at" says which is which."""
        pair, values = self._random.choice(_PAIRS), _values(lines)
        entries = defaultdict(list)
        for mark in values:
            if mark.kind in pair:
                entries[mark.entry].append(mark)
        worded = (
            before.mark is None and before.token.text.rstrip(":@").isalpha() + (before.token.text in ":@")
            for line in lines
            for before, marked in zip(line.tokens, line.tokens[1:], strict=False)
            if marked.mark and marked.mark.kind in pair
        )
        if any(worded) or any(len(marks) != 2 for marks in entries.values()):
            return lines
        other = {mark: marks[1 - index] for marks in entries.values() for index, mark in enumerate(marks)}
        kinds = {mark: replace(mark, kind=partner.kind) for mark, partner in other.items()}
        exchanged = _replaced(lines, {mark: values[partner] for mark, partner in other.items()})
        return _mapped(exchanged, lambda m: Marked(m.token, kinds.get(m.mark, m.mark) if m.mark else None))

    def _with_other_separators(self, lines: Lines) -> Lines:
        new = {old: self._random.choice(_SEPARATORS) for old in _SEPARATORS}

        def tokens(line: MarkedLine) -> Iterator[Marked]:
            for before, marked, after in zip(
                [None, *line.tokens], line.tokens, line.tokens[1:], strict=False
            ):
                parts = before and before.mark and not before.mark.kind.is_date and after.token.gap
                if parts and not marked.mark and (text := new.get(marked.token.text)):
                    marked = Marked(marked.token._replace(text=text, gap=SPACE * (text not in ",;")), None)
                yield marked
            yield line.tokens[-1]

        return [line._replace(tokens=list(tokens(line))) for line in lines]

    def _with_capitals(self, lines: Lines) -> Lines:
        kinds = self._random.sample(sorted(_SWAPPED | {Kind.JOB_START}), 3)
        kinds += [Kind.JOB_END] * (Kind.JOB_START in kinds)
        change = self._random.choice([str.upper, str.upper, str.title, str.lower])

        def changed(marked: Marked) -> Marked:
            token, mark = marked
            applies = mark and mark.kind in kinds and token.text.isalpha()
            return Marked(token._replace(text=change(token.text)), mark) if applies else marked

        return _mapped(lines, changed)

    def _with_sections_moved(self, lines: Lines) -> Lines:
        sections: list[Lines] = [[]]
        for line in lines:
            if line.heading and sections[-1] and not sections[-1][-1].heading:
                sections.append([])
            sections[-1].append(line)
        top, *rest = sections
        self._random.shuffle(rest)
        # A sidebar is read before the name that stands beside it.
        rest.insert(self._random.choice([0, 0, 0, 0, 1, 2]), top)
        return [line for section in rest for line in section]

    def _with_lists_reset(self, lines: Lines) -> Lines:
        """Items are parted by another mark, by "and" before the last, or only by space, as on chips."""
        separator = self._random.choice([*_SEPARATORS, "", "", "and", "and", "and"])

        def tokens(line: MarkedLine) -> Iterator[Marked]:
            own = line.tokens
            commas = [
                index
                for index, (before, marked, after) in enumerate(zip(own, own[1:], own[2:], strict=False), 1)
                if marked.token.text == "," and not marked.mark and _is_item(before) and _is_item(after)
            ]
            commas = commas[-1:] if separator == "and" else commas
            for index, (token, mark) in enumerate(own):
                if index in commas and separator:
                    yield Marked(token._replace(text=separator, gap=SPACE * (separator not in ",;")), None)
                elif index - 1 in commas and not separator:
                    yield Marked(token._replace(gap=self._random.uniform(0.8, 2)), mark)
                elif index not in commas:
                    yield Marked(token, mark)

        return [line._replace(tokens=list(tokens(line))) for line in lines]

    def _with_cells_joined(self, lines: Lines) -> Lines:
        """Fields that follow each other with nothing but a space between."""
        joined: Lines = []
        for line in lines:
            if line.line.beside and joined and not joined[-1].heading and line.topics != (Topic.SKILLS,):
                joined[-1] = joined[-1]._replace(tokens=joined[-1].tokens + line.tokens)
            else:
                joined.append(line)
        return joined

    def _with_slips(self, lines: Lines) -> Lines:
        """What OCR and the guesses at a page's layout get wrong."""
        chance, debris = self._random.random, self._random.choice(_DEBRIS)
        slipped, with_debris = [], chance() < 0.4
        for line in lines:
            flags = line.line
            if with_debris and (flags.bullet or (line.topics == (Topic.CONTACT,) and chance() < 0.2)):
                token = line.tokens[0].token._replace(text=debris)
                slipped.append(line._replace(line=replace(flags, bullet=False), tokens=[Marked(token, None)]))
                flags = replace(flags, bullet=False, beside=True, gap=0)
            elif chance() < 0.1:
                flags = replace(flags, wrapped=not (flags.wrapped or flags.beside), bullet=False)
            slipped.append(line._replace(line=flags))

        def misspelt(marked: Marked) -> Marked:
            text = marked.token.text
            if len(text) < 5 or not text.isalpha() or chance() > 0.03:
                return marked
            at = self._random.randrange(1, len(text))
            return Marked(marked.token._replace(text=text[:at] + text[at + 1 :]), marked.mark)

        return _mapped(slipped, misspelt)

    def _without_some_headings(self, lines: Lines) -> Lines:
        """Headings that are pictures, or that the file stores elsewhere. Content must tell these topics."""
        told = {
            Topic.JOBS,
            Topic.EDUCATION,
            Topic.SUMMARY,
            Topic.LANGUAGES,
            Topic.CERTIFICATIONS,
            Topic.CONTACT,
        }
        return [
            line
            for line in lines
            if not (_is_plain_heading(line) and line.topics[0] in told and self._random.random() < 0.7)
        ]


def _is_item(marked: Marked) -> bool:
    return marked.mark is not None and marked.mark.kind in (Kind.SKILL, Kind.LANGUAGE, Kind.CERTIFICATION)


def _is_swapped(mark: Mark, value: Value) -> bool:
    has_year = any(len(text) == 4 and text.isdigit() for text, _ in value)
    return not mark.optional and (mark.kind in _SWAPPED or (mark.kind.is_date and has_year))


def _without_styles(lines: Lines) -> Lines:
    """As from plain text or from OCR."""
    plain = [line._replace(line=replace(line.line, ruled=False)) for line in lines]
    return _mapped(plain, lambda marked: Marked(marked.token._replace(style=Style()), marked.mark))


def _without_places(lines: Lines) -> Lines:
    return [line._replace(place=None) for line in lines]


def _without_name(lines: Lines) -> Lines:
    return [line for line in lines if not any(mark and mark.kind is Kind.NAME for _, mark in line.tokens)]


def _is_description(paragraph: Lines) -> bool:
    tokens = [marked for line in paragraph for marked in line.tokens]
    is_plain = not any(mark for _, mark in tokens) and not any(line.heading for line in paragraph)
    return is_plain and len(tokens) >= _PROSE and Topic.JOBS in paragraph[0].topics


def _is_plain_heading(line: MarkedLine) -> bool:
    words = all(
        not mark and token.text.isalpha() and token.text.lower() != "and" for token, mark in line.tokens
    )
    return line.heading and len(line.topics) == 1 and len(line.tokens) <= 4 and words


def _mapped(lines: Lines, change: Callable[[Marked], Marked]) -> Lines:
    return [line._replace(tokens=[change(marked) for marked in line.tokens]) for line in lines]


def _values(lines: Lines) -> dict[Mark, Value]:
    tokens = (marked for line in lines for marked in line.tokens)
    return {mark: _value(list(same)) for mark, same in groupby(tokens, lambda marked: marked.mark) if mark}


def _value(tokens: Sequence[Marked]) -> Value:
    return tuple((token.text, token.gap > 0) for token, _ in tokens)


def _cut(text: str) -> Value:
    return [(word, text[start - 1].isspace()) for word, start, _ in cut(text)]


def _like(old: Sequence[Marked], value: Value) -> list[Marked]:
    """The value in the style, the case and the mark of the tokens that it replaces."""
    (first, mark), written = old[0], "".join(token.text for token, _ in old)
    capitals = written.isupper() and len(written) > 5
    return [
        Marked(
            first._replace(
                text=text.upper() if capitals and text.isalpha() else text,
                gap=SPACE * spaced if index else first.gap,
            ),
            mark,
        )
        for index, (text, spaced) in enumerate(value)
    ]


def _replaced(lines: Lines, values: Mapping[Mark, Value]) -> Lines:
    """A value that ran over several lines is shared out among them."""
    lengths = {mark: len(value) for mark, value in _values(lines).items()}
    done: defaultdict[Mark, int] = defaultdict(int)
    changed = []
    for line in lines:
        tokens: list[Marked] = []
        for mark, group in groupby(line.tokens, lambda marked: marked.mark):
            old = list(group)
            if mark and mark in values:
                value, before = values[mark], done[mark]
                done[mark] += len(old)
                start, end = (-(-len(value) * count // lengths[mark]) for count in (before, done[mark]))
                old = _like(old, value[start:end])
            tokens += old
        if tokens:
            changed.append(line._replace(tokens=tokens))
    return changed
