"""A name as the first and last name that an ATS asks for. Not every name has the two, so a guess says so."""

import re
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from nameparser import Parser, locales, parser_for

from extraction.vocabulary import fold, is_term

_UNSPACED_HAN = re.compile("[\u3005\u3400-\u9fff\uf900-\ufaff]{3,}")
# Two capitals are initials, unless they are a syllable: "AJ Patel", but "LI Wei".
_CAPITALS = re.compile(r"[^\W\d_][^.,]{2,}|[^\W\d_][AEIOUÊ]|NG")
# Vietnamese, Chinese and Hungarian family names, which often keep their place in front.
_STANDS_FIRST = re.compile(
    "nguyen|tran|le|pham|hoang|huynh|phan|vu|vo|[dđ]ang|bui|[dđ]o|ngo|duong|truong"
    "|wang|li|zhang|liu|chen|yang|huang|zhao|wu|zhou|xu|zhu|hu|guo|gao|luo|zheng"
    "|nagy|kovacs|toth|szabo|horvath|varga|molnar|nemeth"
    r"|[а-я]{3,}(ова?|ева?|ск(ии|ая)|енко)"
)
# The first of two Spanish or Portuguese family names, or the first half of an Arabic one.
_STARTS_LAST = re.compile(
    "[a-z]{3,}ez|garcia|ruiz|diaz|moreno|romero|torres|flores|silva|santos|oliveira|pereira|ferreira"
    "|abd|abdul|عبد"
)


class NameParts(NamedTuple):
    first: str
    last: str  # empty for someone with one name
    is_guess: bool = False


def split(name: str) -> NameParts:
    """Only honorifics, nicknames, former names and what follows the name, such as "PhD", are left out."""
    words = name.split()
    if _UNSPACED_HAN.fullmatch(name) and (len(name) > 3 or not _parser().parse(name).given):
        # Most Japanese family names have two characters, and so have those of Chinese names of four.
        return NameParts(name[2:], name[:2], is_guess=True)
    if "," not in name and 0 < (count := len(list(takewhile(_is_in_capitals, words)))) < len(words):
        rest = " ".join(words[count:])
        if rest != rest.upper():  # "DUPONT Jean", but a design may stress a first name in the same way
            return NameParts(rest, " ".join(words[:count]), is_guess=True)

    parsed = _parser().parse(name)
    # Prince, Judge and Md. are names too.
    titles = [each for each in parsed.title.split() if not is_term(each.strip("."), "words", "honorific")]
    given, family = f"{' '.join(titles)} {parsed.given} {parsed.middle}".split(), parsed.family
    if not family:
        given += parsed.suffix.split() if "," not in name else []  # "Anh DO" is no doctor of osteopathy
        family = given.pop() if len(given) > 1 else ""
    if not (given and family):
        return NameParts(" ".join(given) or family or name, "")
    if name.rfind(family) < name.find(given[0]):  # as a comma, the script or a patronymic has shown
        return NameParts(" ".join(given), family)
    return _corrected(given, family)


def _corrected(given: list[str], family: str) -> NameParts:
    """The parser takes the last word for the family name. The words themselves may say otherwise."""
    is_marked = _is_in_capitals(family) and not _is_in_capitals(given[0])
    if _STANDS_FIRST.fullmatch(fold(given[0])) and not (is_marked or _STANDS_FIRST.fullmatch(fold(family))):
        return NameParts(" ".join([*given[1:], family]), given[0], is_guess=True)
    has_middle_name = any(len(each.strip(".")) > 1 for each in given[1:])
    if len(given) > 1 and (
        _STARTS_LAST.fullmatch(fold(given[-1])) or (is_marked and _is_in_capitals(given[-1]))
    ):
        given, family = given[:-1], f"{given[-1]} {family}"
    return NameParts(" ".join(given), family, is_guess=has_middle_name)


def _is_in_capitals(word: str) -> bool:
    return word.isupper() and bool(_CAPITALS.fullmatch(word))


@cache
def _parser() -> Parser:
    return parser_for(locales.ZH, locales.RU, locales.TR_AZ)
