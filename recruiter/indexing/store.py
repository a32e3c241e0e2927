"""Writes a resume's row of the search index."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from django.contrib.postgres.search import SearchVectorField
from django.db.models import Func, Value

from extraction.document import Document
from recruiter.indexing.digest import CurrentFact, Digest
from recruiter.indexing.fields import BREAK, FIELD_OF, SHORT_NAME, Field, fact_words, marked
from recruiter.indexing.words import other_readings, short_names, spellings_of, words_of
from recruiter.models import IndexedResume, IndexJob, Resume

# Raise it when the same text gives other words. Stored rows are then rebuilt in the background.
VERSION = 2

# A tsvector holds 1 MB. A text with more gets this lexeme alone, and every search reads its words.
OVERLONG = "!overlong"
MOST_LEXEME_BYTES = 900_000


def store(resume: Resume, document: Document, facts: Iterable[CurrentFact]) -> None:
    """Writes the resume's row of the index. The caller holds the lock on `resume`."""
    digest = Digest.of(facts, resume.entries, document)
    words = stored_words(document.text, digest)
    lexemes = lexemes_of(words)
    IndexedResume.objects.bulk_create(
        [
            IndexedResume(
                resume=resume, words=words, lexemes=lexemes, digest_record=digest.record(), version=VERSION
            )
        ],
        update_conflicts=True,
        unique_fields=["resume"],
        update_fields=["words", "lexemes", "digest_record", "version"],
    )
    order_indexing([resume.pk])


def lexemes_of(words: str) -> Func:
    # As one string, because psycopg quotes the items of a list one by one, in Python.
    listed = Func(Value("\n".join(_lexemes(words.split()))), Value("\n"), function="string_to_array")
    return Func(listed, function="array_to_tsvector", output_field=SearchVectorField())


def order_indexing(resume_ids: Iterable[int], *, wanted: bool = False) -> None:
    """Queues the slow part, passages and vectors. Those that are `wanted` go first."""
    ordered = [IndexJob(resume_id=pk, wanted=wanted) for pk in resume_ids]
    if wanted:
        IndexJob.objects.bulk_create(
            ordered, update_conflicts=True, unique_fields=["resume"], update_fields=["wanted"]
        )
    else:
        IndexJob.objects.bulk_create(ordered, batch_size=2000, ignore_conflicts=True)


def stored_words(text: str, digest: Digest) -> str:
    parts = [f" {' '.join(words_of(text))} "]
    parts += [f" {' '.join(word for word, _ in words)} " for words in other_readings(text)]
    parts += [f" {word} " for word in marked(SHORT_NAME, (word for word, _ in short_names(text)))]
    parts += [
        fact_words(FIELD_OF[fact.kind], fact.value, bool(fact.doubt))
        for fact in digest.facts
        if fact.kind in FIELD_OF
    ]
    return BREAK.join(dict.fromkeys(parts))


def typed_words(name: str, email: str) -> str:
    """Kept apart from a resume's words, so that search finds them and no column does."""
    plain = (f" {' '.join(words)} " for text in (name, email) for words in spellings_of(text))
    return BREAK.join([*plain, fact_words(Field.NAME, name, False)])


def pairs(words: Sequence[str]) -> list[str]:
    """Lexemes for neighbouring words. With them the index alone answers a phrase of two.

    Postgres's own phrase search reads every candidate row, and stops counting positions at 16,383.
    """
    return [f"~{one} {other}" for one, other in pairwise(words) if BREAK not in (one, other)]


def _lexemes(words: Sequence[str]) -> list[str]:
    lexemes = {*words, *pairs(words)} - {BREAK}
    return list(lexemes) if sum(len(each.encode()) for each in lexemes) <= MOST_LEXEME_BYTES else [OVERLONG]
