"""The spaCy pipeline, which marks the words that the data files know and then runs the trained reader."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple, cast

import spacy
from spacy.attrs import NORM
from spacy.language import Language
from spacy.matcher import PhraseMatcher
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.tokens import Span as TokenSpan
from spacy.util import filter_spans

from extraction.claims import Reading
from extraction.document import Document, Span
from extraction.skills import EXACT, Skills
from extraction.trained.reader import TRAINED_READER
from extraction.vocabulary import CJK, HANGUL, fold, listed, locales, terms


class Tag(StrEnum):
    """Most are the keys of a language file's `[words]` table."""

    TITLE = "title"
    RANK = "rank"
    LEGAL_FORM = "legal_form"
    ORGANISATION = "organisation"
    UNIT = "unit"
    SCHOOL = "school"
    DEGREE = "degree"
    SUBJECT = "subject"
    CERTIFICATE = "certificate"
    LEVEL = "level"
    ARRANGEMENT = "arrangement"
    GRADE = "grade"
    LEAD_IN = "lead_in"
    NEGATION = "negation"
    NEGATION_AFTER = "negation_after"
    WISH = "wish"
    WISH_AFTER = "wish_after"
    PLACE = "place"
    REGION = "region"
    LANGUAGE = "language"
    DIALECT = "dialect"
    LANGUAGE_WORD = "language_word"
    KNOWING = "knowing"
    PAUSE = "pause"
    SURNAME = "surname"
    REFEREE = "referee"
    SKILL = "skill"


class Term(NamedTuple):
    span: Span
    tag: Tag


def _regions() -> list[str]:
    countries = (name for locale in locales() for code, name in locale.territories.items() if code.isalpha())
    return [*listed("regions.txt"), *countries]


def _language_names() -> Iterator[str]:
    # Of CLDR's three-letter codes most are tiny languages, and many share their name with a common word.
    wanted = re.compile(r"[a-z]{2}(_[A-Za-z]+)?|yue|fil|ceb|gsw|haw|hmn|kok|mai|pap|ilo")
    for locale in locales():
        yield from (
            name
            for code, name in locale.languages.items()
            if wanted.fullmatch(code) and (len(name) > 2 or not name.isascii())
        )


def _entries(tag: Tag, skills: Skills) -> list[str]:
    entries = list(terms("words", tag))
    if tag is Tag.SKILL:
        entries += [EXACT * alias.exact + alias.text for alias in skills.aliases]
    elif tag is Tag.PLACE:
        entries += [*_regions(), *terms("words", Tag.REGION), *listed("cities.txt")]
    elif tag is Tag.REGION:
        entries += _regions()
    elif tag is Tag.LANGUAGE:
        entries += [*_language_names(), *terms("words", Tag.DIALECT)]
    return list(dict.fromkeys(entries))


class TermMatcher:
    """Fills `doc.spans` with the longest matches of each tag."""

    def __init__(self, nlp: Language) -> None:
        self._nlp = nlp
        self._folded = PhraseMatcher(nlp.vocab, attr="NORM")
        self._exact = PhraseMatcher(nlp.vocab)
        self._affixes: dict[Tag, re.Pattern[str]] = {}

    def learn(self, skills: Skills) -> None:
        nlp = self._nlp
        for tag in Tag:
            entries = _entries(tag, skills)
            # An asterisk in a skill's name is part of the name.
            stems = [] if tag is Tag.SKILL else [entry for entry in entries if "*" in entry]
            self._exact.add(tag.value, [nlp.make_doc(entry[1:]) for entry in entries if entry[0] == EXACT])
            self._folded.add(
                tag.value, [nlp.make_doc(e) for e in entries if e[0] != EXACT and e not in stems]
            )
            # German and Russian build words from stems: "*ingenieur", "университет*".
            if stems:
                self._affixes[tag] = re.compile(
                    "|".join(re.escape(fold(s)).replace(r"\*", r"\w*") for s in stems)
                )

    def __call__(self, doc: Doc) -> Doc:
        matches = [*self._folded(doc, as_spans=True), *self._exact(doc, as_spans=True)]
        places = defaultdict(list)
        for token in doc:
            places[token.norm_].append(token)
        words = [word for word, tokens in places.items() if any(len(token) > 3 for token in tokens)]
        for tag, pattern in self._affixes.items():
            hits = (token for word in filter(pattern.fullmatch, words) for token in places[word])
            matches += [TokenSpan(doc, token.i, token.i + 1, tag.value) for token in hits]
        by_tag = defaultdict(list)
        for match in matches:
            by_tag[match.label_].append(match)
        for tag in Tag:
            doc.spans[tag.value] = filter_spans(by_tag[tag.value])
        return doc


@Language.factory("term_matcher")
def _term_matcher(nlp: Language, name: str) -> TermMatcher:
    return TermMatcher(nlp)


def _stands_alone(doc: Doc, skill: TokenSpan) -> bool:
    """The R of "R&D" and the Go of "go-to-market" are parts of other words."""
    before = doc[skill.start - 1] if skill.start else None
    after = doc[skill.end] if skill.end < len(doc) else None
    glue = "&-'’@_" if len(skill.text) <= 2 else "@_"
    in_a_domain = skill.text[0] == "." and before is not None and before.is_ascii and before.is_alpha
    glued_before = (
        before is not None and not before.whitespace_ and (before.text in glue + "." or in_a_domain)
    )
    glued_after = after is not None and not skill[-1].whitespace_ and after.text in glue
    return not glued_before and not glued_after


@Language.component("whole_skills")
def _whole_skills(doc: Doc) -> Doc:
    doc.spans[Tag.SKILL.value] = [skill for skill in doc.spans[Tag.SKILL.value] if _stands_alone(doc, skill)]
    return doc


@lru_cache(maxsize=1)
def pipeline(skills: Skills) -> Language:
    nlp = spacy.blank("xx")
    nlp.vocab.lex_attr_getters = {NORM: fold}  # type: ignore[attr-defined]
    # Every mark is a token, so that "•Java" and "C#" need no special cases. So is every Chinese,
    # Japanese or Korean character, which lets phrases match where no space ends a word.
    alone = re.compile(rf"[\W_{CJK}{HANGUL}]")
    opening = re.compile(
        rf"[\W_]|[{CJK}{HANGUL}](?![{CJK}{HANGUL}])"
    )  # the tokenizer skips an infix at the very start
    nlp.tokenizer = Tokenizer(nlp.vocab, prefix_search=opening.match, infix_finditer=alone.finditer)
    cast(TermMatcher, nlp.add_pipe("term_matcher")).learn(skills)
    nlp.add_pipe("whole_skills")
    nlp.add_pipe(TRAINED_READER)
    return nlp


def run_pipeline(
    text: str, skills: Skills, document: Document | None = None
) -> tuple[list[Term], Reading | None]:
    """The known words. Given the text's document, the trained reader reads too."""
    nlp = pipeline(skills)
    # Without the zone, a worker's vocabulary would keep every word of every resume.
    with nlp.memory_zone():
        doc = nlp.make_doc(text)
        doc._.document = document
        doc = nlp(doc)
        found = (
            Term(Span(span.start_char, span.end_char), tag) for tag in Tag for span in doc.spans[tag.value]
        )
        return sorted(found), doc._.trained_reading
