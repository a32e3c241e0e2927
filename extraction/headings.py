"""What a heading's words say about its section."""

import re
from functools import cache, lru_cache

from extraction.claims import Topic
from extraction.vocabulary import CJK, any_of, fold, is_term, squeeze, terms

_MAX_LENGTH = 60
# Where a heading names several topics, as "Volunteer experience" does, the narrower one is meant.
_NARROW_FIRST = (Topic.VOLUNTEERING, Topic.PROJECTS, Topic.REFERENCES, Topic.PUBLICATIONS, Topic.LANGUAGES)
_VAGUE_LAST = (Topic.SUMMARY, Topic.CONTACT, Topic.OTHER)


@cache
def _topics() -> dict[str, Topic]:
    return {squeeze(term): topic for topic in reversed(Topic) for term in terms("headings", topic)}


@cache
def _keywords() -> re.Pattern[str]:
    words = any_of(fold(term) for topic in Topic for term in terms("headings", topic))
    return re.compile(rf"(?<![^\W{CJK}]){words}(?![^\W{CJK}])")


@cache
def _conjunction() -> re.Pattern[str]:
    return re.compile(rf"\s{any_of(terms('words', 'and'))}\s|[,/&・、+|与及和]", re.I)


@cache
def _trailer() -> re.Pattern[str]:
    """What may follow a heading: "(continued)", a form's instructions, or the total that job boards print."""
    unit = any_of(terms("dates", "durations"))
    return re.compile(rf"\s*\([^)]{{2,}}\)$|(?-i:(?<=[A-Z]{{4}}))\.\s.*$|[\s—–-]*(?:\d+\s*{unit}\s*)+$", re.I)


def _qualified(text: str) -> Topic | None:
    """The topic of a known heading with words such as "Key" or "Professional" around it."""
    words = text.split()
    while words and not (topic := _topics().get(squeeze("".join(words)))):
        if is_term(words[0], "words", "qualifier"):
            words.pop(0)
        elif is_term(words[-1], "words", "qualifier"):
            words.pop()
        else:
            return None
    return topic if words else None


@lru_cache(maxsize=4096)
def named_topics(text: str) -> tuple[Topic, ...]:
    """The topics of a heading that is made of known headings and nothing else."""
    bare = (
        re.sub(r"^(?:\d{1,2}[.)]?|[IVX]{1,4}[.)])\s+", "", _trailer().sub("", text))
        if len(text) < 2 * _MAX_LENGTH
        else text
    )
    if len(bare) > _MAX_LENGTH:
        return ()
    if topic := _topics().get(squeeze(text)) or _qualified(bare):
        return (topic,)
    topics = [_qualified(part) for part in _conjunction().split(bare) if squeeze(part)]
    # A Japanese form's box lists what may go in it, and ends with "and so on".
    known = all(topics) or (bool(topics[0]) and bare.endswith(("など", "等")))
    return tuple(dict.fromkeys(filter(None, topics))) if topics and known else ()


def _by_stem(text: str) -> list[Topic]:
    words = fold(text).split()
    stems = ((topic, tuple(map(fold, terms("stems", topic)))) for topic in Topic)
    return [topic for topic, starts in stems if any(word.startswith(starts) for word in words)]


@lru_cache(maxsize=4096)
def hinted_topics(text: str) -> tuple[Topic, ...]:
    """The topics that a heading such as "Selected clinical experience" mentions, likeliest first."""
    if len(text) > _MAX_LENGTH:
        return ()
    if named := named_topics(text):
        return named
    topics: list[Topic] = []
    for part in _conjunction().split(text):
        words = _keywords().findall(fold(part))
        # "Leadership" is volunteering only where no other word says more.
        words = [word for word in words if not is_term(word, "words", "catch_all")] or words
        found = [_topics()[squeeze(word)] for word in words]
        stemmed = _by_stem(part)
        found += [t for t in stemmed if t is Topic.VOLUNTEERING] if set(found) - set(_VAGUE_LAST) else stemmed
        narrow = [topic for topic in found if topic in _NARROW_FIRST]
        topics += narrow[:1] or [topic for topic in found if topic not in _VAGUE_LAST][-1:] or found[-1:]
    return tuple(sorted(dict.fromkeys(topics), key=_VAGUE_LAST.__contains__))
