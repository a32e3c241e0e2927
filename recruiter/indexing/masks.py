"""Makes and stores each resume's `Mask`. Any process may, since it takes no reader."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from django.contrib.postgres.expressions import ArraySubquery
from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, TextField, Value
from django.db.models.functions import MD5, Cast, Coalesce, Concat

from extraction.claims import Claim, Kind, Reader, Reading
from extraction.masking import text as masking
from extraction.masking.facts import cover_fact
from extraction.serialise import to_json
from recruiter.indexing import store
from recruiter.indexing.digest import Digest
from recruiter.models import MASKED, Application, Fact, Mask, Resume, StaleCell, Submission, Upload

_TYPED = ArraySubquery(
    Submission.objects.filter(resume__person=OuterRef("person")).order_by("pk").values("name")
)
_READ = ArraySubquery(
    Fact.objects.filter(
        resume__person=OuterRef("person"),
        kind=Kind.NAME,
        state__in=[Fact.State.VERIFIED, Fact.State.CONFIRMED],
    )
    .order_by("value")
    .values("value")
)
_BASIS = MD5(
    Concat(
        Value(f"{masking.VERSION}.{store.VERSION} "),
        "extraction",
        Value(" "),
        "revision",
        Cast(_READ, TextField()),
        Cast(_TYPED, TextField()),
        output_field=TextField(),
    )
)


def of(resume_ids: Collection[int]) -> dict[int, Mask]:
    """By resume, for those that are read. Any that is missing or out of date is made now."""
    if not resume_ids:
        return {}
    read = Resume.objects.filter(pk__in=resume_ids).exclude(extraction=None)
    masks = Mask.objects.defer("lexemes").in_bulk(resume_ids)
    return masks | {pk: mask for pk in _outdated(read).values_list("pk", flat=True) if (mask := _make(pk))}


def missing() -> QuerySet[Resume]:
    """The resumes of masked applicants that are read and have no current mask."""
    needed = Upload.objects.filter(application__in=Application.objects.filter(MASKED)).values("resume")
    return _outdated(Resume.objects.filter(pk__in=needed).exclude(extraction=None))


def update(person_id: int) -> None:
    """Ahead of any page, for search. All their files, since a name from one is covered in each."""
    for pk in missing().filter(person=person_id).values_list("pk", flat=True):
        _make(pk)


def covered_facts(facts: Iterable[Fact], text: str) -> Iterator[Fact]:
    """Copies to show, and never to save."""
    for fact in facts:
        if evidence := cover_fact(fact.evidence, text):
            yield Fact(
                pk=fact.pk,
                resume_id=fact.resume_id,
                key=fact.key,
                kind=fact.kind,
                entry=fact.entry,
                value=evidence.value,
                start=fact.start,
                state=fact.state,
                reported=fact.reported,
                decision_id=fact.decision_id,
                record=to_json(evidence),
            )


def _outdated(resumes: QuerySet[Resume]) -> QuerySet[Resume]:
    made_from = Coalesce("mask__basis", Value(""))
    return resumes.alias(basis=_BASIS, made_from=made_from).exclude(made_from=F("basis"))


def _make(resume_id: int) -> Mask | None:
    loaded = Resume.objects.select_related("extraction__parse").annotate(
        basis=_BASIS, read=_READ, typed=_TYPED
    )
    resume = loaded.filter(pk=resume_id).first()
    if resume is None or resume.extraction is None:
        return None
    document, facts = resume.extraction.parse.document, list(resume.facts.all())
    readings = (_identity_among(facts), *resume.extraction.parse.readings)
    spans = masking.find_covered(document, readings, [*resume.read, *resume.typed])
    text = masking.cover(document.text, spans)
    digest = Digest.of(covered_facts(facts, text), resume.entries, replace(document, text=text))
    words = store.stored_words(text, digest)
    mask = Mask(
        resume_id=resume_id,
        basis=resume.basis,
        # Its own alone: once a merge is undone, the rest are another's, whose erasure would miss them.
        names=masking.names_in(document, readings),
        span_records=spans,
        text=text,
        words=words,
        lexemes=store.lexemes_of(words),
        digest_record=digest.record(),
    )
    with transaction.atomic():
        # A page may hold other locks, so it does not wait. Whoever holds this one is changing the resume.
        unchanged = Resume.objects.filter(pk=resume_id, revision=resume.revision)
        if unchanged.select_for_update(no_key=True, skip_locked=True).exists():
            if Mask.objects.filter(pk=resume_id).exclude(text=text).exists():
                quoting = Application.objects.filter(MASKED, uploads__resume=resume_id).distinct()
                StaleCell.objects.bulk_create(StaleCell(application=each) for each in quoting)
            mask.save()
    return mask


def _identity_among(facts: Iterable[Fact]) -> Reading:
    """So that what a model found or a reviewer added is covered too."""
    found = (fact.evidence for fact in facts if fact.kind in masking.IDENTITY)
    return Reading(
        "facts", Reader.MODEL, tuple(Claim(each.kind, each.quote, span=each.span) for each in found)
    )
