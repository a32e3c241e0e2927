"""What identifies the people who are being erased, and where a text has it."""

import re
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from django.db.models import Q

from extraction.claims import Kind
from recruiter.models import Extraction, Fact, Submission, Upload
from recruiter.privacy.names import Names

_ADDRESS = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
_DIGIT_GAP = r"[ ().\u00a0/-]{0,3}"
_LOCAL_DIGITS, _NATIONAL_DIGITS = 7, 9
_NO_NAME = re.compile(
    r"(?i)cv|r[eé]sum[eé]|curriculum|vitae|lebenslauf|cover|letter|final|copy|new|old|scan|v"
)
_RESUMES_CONSULTED = 500  # to tell a name from ordinary words


class Hit(NamedTuple):
    start: int
    end: int
    sure: bool


class Identifiers:
    def __init__(self, people: Collection[int]) -> None:
        facts = Fact.objects.filter(resume__person__in=people).exclude(state=Fact.State.REJECTED)
        typed = Submission.objects.filter(resume__person__in=people)
        addresses = set(facts.filter(kind=Kind.EMAIL).values_list("value", flat=True))
        addresses.update(typed.values_list("email", flat=True))
        locals_ = {each.partition("@")[0] for each in addresses}
        phones = (
            re.sub(r"\D", "", each) for each in facts.filter(kind=Kind.PHONE).values_list("value", flat=True)
        )
        self._phones = {each for each in phones if len(each) >= _LOCAL_DIGITS}

        # A covering letter's first line may pass for a name.
        surer = facts.filter(Q(kind__in=[Kind.EMAIL, Kind.PHONE]) | ~Q(entry="")).values("resume")
        named = facts.filter(kind=Kind.NAME)
        read = dict((named.filter(resume__in=surer) or named).values_list("value", "state"))
        labels = Upload.objects.filter(application__person__in=people).values_list("name", flat=True)
        filed = {name for label in labels if (name := _name_in(label))}
        trusted = {name for name, state in read.items() if state != Fact.State.UNSTABLE}
        believed = trusted.union(typed.values_list("name", flat=True)) or filed
        sure = [
            name
            for name in {*read, *believed}
            if read.get(name) == Fact.State.CONFIRMED
            or (name in read and _is_borne_out(name, locals_, filed))
            or (name in believed and _looks_like_a_name(name, people))
        ]

        self.names = Names.of({*read, *believed})
        self.whole, self.parts = self.names.whole, self.names.parts
        self._clues = self.names.clues | locals_
        self._sure = [Names.of(sure).whole, _any_of(addresses), *map(_phone, self._phones)]
        # "ines.lind84" can be nothing else, and "info" can.
        self._sure.append(_any_of({each for each in locals_ if not each.isalpha()}))
        self._possible = [self.whole, self.parts, _any_of({each for each in locals_ if len(each) > 2})]

    def hinted(self, column: str) -> Q:
        """A quick condition that every text with a hit passes."""
        clues = [(f"{column}__icontains", clue) for clue in self._clues]
        phones = [(f"{column}__regex", r"\D{0,3}".join(each[-_LOCAL_DIGITS:])) for each in self._phones]
        return Q(Q(pk__in=[]), *clues, *phones, _connector=Q.OR)

    def hits(self, text: str) -> list[Hit]:
        """In order, and none inside another."""
        kept: list[Hit] = []
        for hit in sorted(self._hits(text), key=lambda hit: (hit.start - hit.end, not hit.sure)):
            if all(hit.end <= other.start or other.end <= hit.start for other in kept):
                kept.append(hit)
        return sorted(kept)

    def _hits(self, text: str) -> Iterator[Hit]:
        addresses = [match.span() for match in _ADDRESS.finditer(text)]
        for patterns, sure in ((self._sure, True), (self._possible, False)):
            for match in (match for pattern in patterns for match in pattern.finditer(text)):
                is_local_number = (
                    "phone" in match.groupdict() and sum(map(str.isdigit, match[0])) < _NATIONAL_DIGITS
                )
                # Half an address would still identify them.
                around = (span for span in addresses if span[0] <= match.start() < span[1])
                yield Hit(*next(around, match.span()), sure and not is_local_number)


def _name_in(label: str) -> str:
    """Of a file that could not be read, the name is all that there is."""
    stem = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", PurePosixPath(label).stem)
    words = [word for word in re.findall(r"[^\W\d_]+", stem) if not _NO_NAME.fullmatch(word)]
    return " ".join(words).title() if 2 <= len(words) <= 4 else ""


def _is_borne_out(name: str, locals_: Collection[str], filed: Collection[str]) -> bool:
    words = [word for word in re.findall(r"[^\W\d_]+", name.lower()) if len(word) > 2]
    return name.title() in filed or any(word in local.lower() for word in words for local in locals_)


def _looks_like_a_name(name: str, people: Collection[int]) -> bool:
    """A misread heading such as "Problem Solving" is made of words that other resumes have in their prose."""
    words = name.split()
    others = Extraction.objects.exclude(resume__person__in=people).values("pk")[:_RESUMES_CONSULTED]
    texts = Extraction.objects.filter(pk__in=others)
    return not words[-1].islower() and any(
        not texts.filter(text__contains=f" {word.lower()} ").exists() for word in words
    )


def _any_of(texts: Collection[str]) -> re.Pattern[str]:
    listed = "|".join(map(re.escape, sorted(filter(None, texts), key=len, reverse=True)))
    return re.compile(rf"(?<![^\W_])(?:{listed or '(?!)'})(?![^\W_])", re.IGNORECASE)


def _phone(digits: str) -> re.Pattern[str]:
    """However it is spaced, and with as much as was written of its country code, area code or trunk zero."""
    lead = "".join(
        rf"(?:\(?{digit}{_DIGIT_GAP})?(?:\(?0{_DIGIT_GAP})?" for digit in digits[:-_LOCAL_DIGITS][-6:]
    )
    return re.compile(rf"(?P<phone>(?<!\d)(?:\+|00?)?{lead}{_DIGIT_GAP.join(digits[-_LOCAL_DIGITS:])})(?!\d)")
