"""Certificates, licences and degrees: their aliases and families, and whether one is held."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from extraction.claims import EntryType, Kind, Topic
from extraction.document import Span
from extraction.questions.answers import Answer, Finding, Standing
from extraction.questions.matching.aliases import Form, form_of, variants
from extraction.questions.matching.index import Index
from extraction.questions.matching.statements import distinct, quote_of
from extraction.questions.matching.words import DATA, ENGLISH, has_phrase, listed, stems, tidied, without
from extraction.questions.requirement import Requirement
from extraction.questions.resume import Resume
from extraction.skills import EXACT
from extraction.vocabulary import fold, split_terms

AMBIGUOUS = "?"  # before a spelling that counts only where a degree or a certificate is expected: MA, master
_NEAR = 6  # words on either side of a name that say how it stands
_SHORT = 5  # words of a list item that names a credential and no more
_NOTES = {Standing.HELD: "", Standing.STUDYING: "studying for it", Standing.MENTIONED: "only mentioned"}
# "CPA firm", "Scrum Master training": the name describes something else.
_DESCRIBING = {
    "firm",
    "firms",
    "office",
    "client",
    "clients",
    "guidelines",
    "standards",
    "procedures",
    "review",
}


@dataclass(frozen=True, slots=True)
class Credential:
    """`families` are the wider names that it answers to: an MBA is a "master's degree"."""

    name: str
    aliases: tuple[str, ...] = ()
    families: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class CredentialQuestion:
    text: str
    names: tuple[str, ...]  # every spelling that answers it
    topics: tuple[str, ...]  # these answer it beside a word such as "certified": "food safety"
    subject: Requirement | None = None  # "in nursing"
    studying_counts: bool = False


class Credentials:
    def __init__(self, credentials: Iterable[Credential]) -> None:
        self.credentials = tuple(credentials)
        self._named: defaultdict[tuple[str, ...], list[Credential]] = defaultdict(list)
        self._members: defaultdict[tuple[str, ...], list[Credential]] = defaultdict(list)
        for credential in self.credentials:
            for spelling in (credential.name, *credential.aliases):
                self._named[_key(spelling)].append(credential)
            for family in credential.families:
                self._members[_key(family)].append(credential)

    def spellings(self, name: str) -> tuple[str, ...]:
        """Of the credential or family with this name or alias, and of all its members. Empty if unknown."""
        key = _key(name)
        # A degree's abbreviations are members of its level, so that "MBA" does not find an MSc.
        found, waiting = {}, [*self._named.get(key, ()), *self._members.get(key, ())]
        while waiting:
            credential = waiting.pop()
            if credential not in found:
                found[credential] = (credential.name, *credential.aliases)
                waiting += [each for own in found[credential] for each in self._members.get(_key(own), ())]
        return tuple(dict.fromkeys(spelling for own in found.values() for spelling in own))

    def or_higher(self, name: str) -> tuple[str, ...]:
        names = (credential.name for credential in self._named.get(_key(name), ()))
        return tuple(spelling for each in names for spelling in self.spellings(f"{each} or higher"))


def _key(name: str) -> tuple[str, ...]:
    """Equal for "food-safety certificate" and "Food Safety Certification"."""
    return tuple(
        "certif" if root.startswith("certif") else root for root in stems(name.lstrip(AMBIGUOUS + EXACT))
    )


@cache
def built_in_credentials() -> Credentials:
    lines = (DATA / "credentials.txt").read_text(encoding="utf-8").replace("\n  ", " ").splitlines()
    credentials = []
    for line in (line for line in lines if line and not line.startswith("#")):
        members, _, families = line.partition("<")
        for name, *aliases in map(split_terms, members.split(";")):
            credentials.append(Credential(name, tuple(aliases), tuple(split_terms(families))))
    return Credentials(credentials)


def read_credential_question(text: str, credentials: Credentials) -> tuple[CredentialQuestion, str] | None:
    """The question and the words for its subject, or None when it asks for anything but credentials."""
    asked = re.sub(r"[()?]|\.{2,}|…|\.$", ",", without(tidied(text), "higher", "towards"))
    separator = r"(?i),|/|\bor\b|\bsuch as\b|\be\.g\.|\blike\b"
    pieces = [piece for each in re.split(separator, asked) if (piece := _trimmed(each))]
    names: list[str] = []
    topics: list[str] = []
    subject = ""
    for number, piece in enumerate(pieces):
        head, *rest = re.split(r"(?i) (?:in|of|en) ", piece, maxsplit=1)
        if found := _known(piece, text, credentials):
            names += found
        elif rest and (found := _known(head, text, credentials)):
            names += found
            subject = " or ".join([*rest, *pieces[number + 1 :]])
            break
        elif not (has_phrase(piece, "certificate") and len(piece.split()) <= _SHORT and _is_name(piece)):
            return None
        # "Forklift licence" is about forklifts, but "registered nurse" is not about any certified nurse.
        about = not found or has_phrase(piece.split()[-1], "certificate")
        if about and not (found and has_phrase(piece, "degree")):
            topics += filter(None, [_trimmed(without(piece, "certificate"))])
    if not (names or topics):
        return None
    studying = has_phrase(text, "towards")
    return CredentialQuestion(
        text, tuple(dict.fromkeys(names)), tuple(topics), studying_counts=studying
    ), subject


def _known(piece: str, text: str, credentials: Credentials) -> tuple[str, ...]:
    for name in (piece, _trimmed(without(piece, "certificate")), f"{piece} degree"):
        higher = credentials.or_higher(name) if has_phrase(text, "higher") else ()
        if found := higher or credentials.spellings(name):
            return found
    return ()


def _is_name(piece: str) -> bool:
    """ "Forklift licence" and "certified in welding" are, but not "managed software licences"."""
    words = [fold(word) for word in piece.split()]
    if words[0] in listed("certificate"):
        return not words[-1].endswith("s") or len(words) == 1 or words[1] == "in"
    return words[-1] in listed("certificate") and not words[0].endswith("ed") and not words[-1].endswith("s")


def _trimmed(piece: str) -> str:
    words = piece.split()
    spare = [word for word in words if not stems(word) or fold(word) in listed("light") | listed("valid")]
    while words and words[0] in spare:
        words.pop(0)
    while words and words[-1] in spare and not (len(words) > 1 and words[-1].isupper()):
        words.pop()
    return " ".join(words)


def answer_credential(question: CredentialQuestion, resume: Resume) -> Answer:
    standings: dict[int, Standing] = {}
    order = list(Standing)
    for passage, standing in _standings(question, resume):
        standings[passage] = min(standing, standings.get(passage, standing), key=order.index)
    if not standings:
        return Answer(Finding.NOT_FOUND)
    counting = (Standing.HELD, Standing.STUDYING) if question.studying_counts else (Standing.HELD,)
    on_subject = _on_subject(question.subject, resume) if question.subject else set(standings)

    def rank(passage: int) -> tuple[bool, bool, int, bool]:
        standing, formal = standings[passage], _is_formal(resume, passage)
        return standing not in counting, passage not in on_subject, order.index(standing), not formal

    ranked = sorted(standings, key=rank)
    quotes = [replace(quote_of(resume, i, note=_NOTES[standings[i]]), standing=standings[i]) for i in ranked]
    if standings[ranked[0]] is Standing.MENTIONED:
        note = "It is mentioned, but not as held."
    elif standings[ranked[0]] not in counting:
        note = "They seem to be studying for it."
    else:
        note = "" if ranked[0] in on_subject else "The subject is not stated beside it."
    return Answer(Finding.NEEDS_A_LOOK if note else Finding.FOUND, distinct(quotes), note)


def _on_subject(subject: Requirement, resume: Resume) -> set[int]:
    """The passages that name the subject, or whose degree has it on another line."""
    index = resume.index(subject.language)
    naming: set[int] = set()
    for reading in (reading for part in subject.parts for reading in part):
        naming |= set.intersection(*(set(index.find(term.own | term.aliases)) for term in reading.terms))
    degrees = {entry.key for entry in resume.entries if entry.type is EntryType.EDUCATION}
    entries = {resume.passages[passage].entry for passage in naming} & degrees
    return naming | {number for number, passage in enumerate(resume.passages) if passage.entry in entries}


@cache
def _forms(spelling: str) -> tuple[Form, ...]:
    """An abbreviation of a few letters must be in capitals, since most are also words."""
    text = spelling.removeprefix(AMBIGUOUS)
    bare = tidied(text)
    if bare.isalpha() and len(bare) <= 3 and bare[1:] != bare[1:].lower():
        return tuple(form_of(EXACT + each) for each in {bare, bare.upper()})
    return tuple(form for form in variants(text) if form.stems)


def _standings(question: CredentialQuestion, resume: Resume) -> Iterator[tuple[int, Standing]]:
    index = resume.index(ENGLISH)
    for name in question.names:
        for passage, places in index.find(_forms(name)).items():
            for place in places:
                if not name.startswith(AMBIGUOUS) or _is_expected(resume, passage, place):
                    yield passage, _standing(resume, passage, place)
    for topic in question.topics:
        yield from _beside_certificate(topic, index, resume)


def _beside_certificate(topic: str, index: Index, resume: Resume) -> Iterator[tuple[int, Standing]]:
    for passage, places in index.find(_forms(topic)).items():
        words, own = resume.words[passage], resume.passages[passage]
        listed_as_one = own.topic is Topic.CERTIFICATIONS or own.kind is Kind.CERTIFICATION
        for place in places:
            near = " ".join(words[max(place.start - 3, 0) : place.end + 3])
            if listed_as_one or has_phrase(near, "certificate"):
                yield passage, _standing(resume, passage, place)


def _is_formal(resume: Resume, passage: int) -> bool:
    own = resume.passages[passage]
    return own.topic in (Topic.EDUCATION, Topic.CERTIFICATIONS) or own.kind in (
        Kind.EDUCATION_DEGREE,
        Kind.CERTIFICATION,
    )


def _is_expected(resume: Resume, passage: int, place: Span) -> bool:
    """Not "Boston, MA", "MS Access" or "Scrum Master"."""
    words = resume.words[passage]
    before, name, after = words[: place.start], words[place.start], [*words[place.end :], "", ""]
    if fold(after[0]) in ("degree", "degrees") or (
        after[0] == "in" and (name.isupper() or name.endswith("s"))
    ):
        return True
    if after[0] == "of" and name.istitle() and fold(after[1]) in listed("faculties"):
        return True
    if not _is_formal(resume, passage) or fold(after[0]) in listed("not_subjects"):
        return False
    degrees = (tidied(entry.title) for entry in resume.entries if entry.key == resume.passages[passage].entry)
    if any(re.match(rf"{re.escape(name)}\b", degree) for degree in degrees):
        return True
    opens = not before or not before[-1].isalpha()
    return opens and (before[-1:] != [","] or (after[0] in (",", ":") and after[1].isalpha()))


def _standing(resume: Resume, passage: int, place: Span) -> Standing:
    words, own = resume.words[passage], resume.passages[passage]
    before = _clause(words[max(place.start - _NEAR, 0) : place.start][::-1])[::-1]
    after = _clause(words[place.end : place.end + 2 * _NEAR])
    name, near = " ".join(words[slice(*place)]), " ".join([*before, "…", *after])
    if has_phrase(near, "lapsed") or has_phrase(" ".join(before[-3:]), "denying"):
        return Standing.MENTIONED
    passed = (
        has_phrase(near, "certificate") and has_phrase(near, "holding") and not has_phrase(near, "towards")
    )
    if (has_phrase(near, "studying") and not passed) or _ends_later(resume, own.entry):
        return Standing.STUDYING
    if has_phrase(" ".join(before), "wishing") or (after and fold(after[0]) in _DESCRIBING):
        return Standing.MENTIONED
    if _is_formal(resume, passage) or own.kind is Kind.JOB_TITLE:
        return Standing.HELD
    if has_phrase(" ".join(before), "for_others"):
        return Standing.MENTIONED
    said = has_phrase(" ".join([*before[-3:], name, *after[:3]]), "certificate", "holding")
    alone = not (before and before[-1].isalpha()) or len(words) <= _SHORT
    about_self = own.topic not in (Topic.JOBS, Topic.PROJECTS) and (alone or own.topic is Topic.SUMMARY)
    return Standing.HELD if said or about_self else Standing.MENTIONED


def _clause(words: list[str]) -> list[str]:
    return words[: next((at for at, word in enumerate(words) if word in ";|"), len(words))]


def _ends_later(resume: Resume, key: str | None) -> bool:
    ends = (entry.end for entry in resume.entries if entry.key == key and entry.type is EntryType.EDUCATION)
    # "present" sorts after every year.
    return any(end and end > f"{resume.received:%Y-%m}" for end in ends)
