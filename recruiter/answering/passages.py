"""A resume's passages and vectors. They are made ahead, so that a new question has only to read them."""

from collections.abc import Sequence

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q

from extraction.questions.asking import PASSAGES_VERSION
from extraction.questions.encoder import Encoder, EncoderMissing, encoder_folder, load_encoder
from extraction.questions.passages import Passage, passages_of
from extraction.questions.vectors import vectors_of
from extraction.sections import Sections
from extraction.serialise import from_text, to_text
from recruiter.answering import stale
from recruiter.indexing import masks
from recruiter.indexing import store as index
from recruiter.models import Column, IndexedResume, IndexJob, Parse, Passages, Resume
from recruiter.processing import jobs

VERSION = str(PASSAGES_VERSION)


def encoder() -> Encoder | None:
    """For workers only. The status page tells admins when it is missing."""
    try:
        return load_encoder(settings.ENCODER_DIR)
    except EncoderMissing:
        return None


def encoder_problem() -> str:
    try:
        encoder_folder(settings.ENCODER_DIR)
    except EncoderMissing as missing:
        return str(missing)
    return ""


def listed(stored: Passages) -> tuple[Passage, ...]:
    return from_text(tuple[Passage, ...], stored.record)


def current(resume_ids: Sequence[int]) -> dict[int, Passages]:
    """Leaves out those that are missing or out of date, which `of` makes."""
    return Passages.objects.filter(version=VERSION, revision=F("resume__revision")).in_bulk(resume_ids)


def of(resume_id: int) -> Passages | None:
    """None for a resume that is not read."""
    return current([resume_id]).get(resume_id) or _cut(resume_id)


@transaction.atomic
def _cut(resume_id: int) -> Passages | None:
    resume = Resume.objects.select_for_update(no_key=True).filter(pk=resume_id).first()
    if resume is None or resume.extraction_id is None:
        return None
    parse = Parse.objects.get(pk=resume.extraction_id)
    cut = passages_of(parse.document, Sections(parse.readings), parse.cross_check)
    passages = Passages(resume=resume, version=VERSION, revision=resume.revision)
    passages.record = to_text(tuple[Passage, ...], cut)
    # A model run or a review changes the facts, and seldom a word of the passages.
    earlier = Passages.objects.filter(pk=resume_id, version=VERSION).first()
    if earlier and _quotes(listed(earlier)) == _quotes(cut):
        passages.vectors = earlier.vectors
    passages.save()
    return passages


def attempt(job: IndexJob) -> None:
    passages, vectors = None, None
    if job.attempts <= jobs.MAX_ATTEMPTS:
        for person in Resume.objects.filter(pk=job.resume_id).values_list("person", flat=True):
            masks.update(person)
    if job.attempts > jobs.MAX_ATTEMPTS:
        # A resume that breaks the encoder is answered from its words.
        passages, vectors = Passages.objects.filter(pk=job.resume_id, vectors=None).first(), b""
    elif (passages := of(job.resume_id)) and passages.vectors is None and (loaded := encoder()):
        vectors = vectors_of(listed(passages), loaded)
    with jobs.finishing(job) as resume:
        if passages and vectors is not None:
            if not Passages.objects.filter(pk=resume.pk, record=passages.record).update(vectors=vectors):
                index.order_indexing([resume.pk], wanted=job.wanted)  # they were cut again meanwhile
            stale.mark_resume(resume.pk, Column.IN_PLAIN_WORDS)
        if (
            resume.extraction
            and IndexedResume.objects.filter(pk=resume.pk, version__lt=index.VERSION).exists()
        ):
            index.store(resume, resume.extraction.parse.document, resume.facts.all())
            stale.mark_resume(resume.pk)


def order_outdated() -> None:
    """At each start: after an upgrade, or once the encoder has been fetched. The latest resumes go first."""
    outdated = ~Q(passages__version=VERSION) | Q(indexed__version__lt=index.VERSION)
    outdated |= Q(pk__in=masks.missing().values("pk"))
    if not encoder_problem():
        outdated |= Q(passages__vectors=None)
    resumes = Resume.objects.exclude(extraction=None).filter(outdated).order_by("-pk")
    index.order_indexing(list(resumes.values_list("pk", flat=True)))


def _quotes(passages: Sequence[Passage]) -> list[str]:
    return [each.quote for each in passages]
