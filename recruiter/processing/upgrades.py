"""Resumes whose facts come from another version of the reader than this one."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from extraction import nlp
from recruiter.models import Job, Resume
from recruiter.processing import jobs

# A job's position is its file's place in its batch, and no batch is this long.
BEHIND_UPLOADS = 1_000_000_000
# Refusals that say more about the server than about the file.
_ABOUT_THE_SERVER = ("reader-failed", "crashed", "too-slow", "no-converter")


def outdated() -> QuerySet[Resume]:
    """Without those that this reader has tried and refused, which keep their older facts."""
    older = Resume.objects.filter(extraction__isnull=False).exclude(extraction__reader_version=nlp.VERSION)
    return older.exclude(refused_by=nlp.VERSION)


def may_succeed(refused: Resume) -> bool:
    """Whether reading a refused file again could end otherwise."""
    return refused.refusal_code in _ABOUT_THE_SERVER or refused.refused_by != nlp.VERSION


def queued() -> Exists:
    """A condition on resumes: whether they wait to be read."""
    return Exists(Job.objects.filter(resume=OuterRef("pk"), extraction=None))


@transaction.atomic
def read_again() -> int:
    """Queues the outdated resumes, the newest first, and returns how many. The caller wakes the workers."""
    # Locked, so that none is erased before its job is saved. One that is being written to is left for later.
    waiting = outdated().filter(~queued()).select_for_update(of=["self"], no_key=True, skip_locked=True)
    resumes = list(waiting.only("format").order_by("-pk"))
    jobs.add_extractions(resumes, position=BEHIND_UPLOADS)
    return len(resumes)
