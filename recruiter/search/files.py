"""Applicants' files, loaded for quoting: the text and the digest, and nothing bulkier."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from django.utils.dates import MONTHS_3

from extraction.claims import EntryType, Kind
from extraction.document import Span
from recruiter.indexing import masks
from recruiter.indexing.digest import ANOTHER_READING, Digest, IndexedFact
from recruiter.models import MASKED, Application, Mask, Resume, Upload
from recruiter.models.openings import masked_file_name

# Stands for the hyphen and the line break inside a word until it is quoted, so that offsets hold.
BROKEN_WORD = "\u00ad\u200b"
_HYPHENATED = re.compile(r"(?<=[^\W\d_])[-‐\u00ad]\n(?=[a-zß-ÿа-я])")


@dataclass(frozen=True, slots=True)
class IndexedEntry:
    """A job or a degree."""

    what: IndexedFact | None
    where: IndexedFact | None
    start: IndexedFact | None
    end: IndexedFact | None

    @property
    def when(self) -> str:
        return " to ".join(value_text(each) for each in (self.start, self.end) if each)

    @property
    def what_text(self) -> str:
        return value_text(self.what) if self.what else ""

    @property
    def where_text(self) -> str:
        return value_text(self.where) if self.where else ""

    @property
    def recency(self) -> tuple[str, ...]:
        """A sort key from the dates as written. "present" sorts after any year."""
        return tuple(each.value if each else "" for each in (self.end or self.start, self.start))


@dataclass(frozen=True, slots=True)
class Typed:
    """What came with a file through the apply link. It is no fact."""

    name: str
    email: str
    words: str


@dataclass(frozen=True)
class File:
    upload_id: int
    resume_id: int
    extraction_id: int | None
    name: str
    sha256: str
    format: str
    status: str
    reason: str
    text: str
    words: str  # as stored; empty until the file is read
    digest: Digest
    masked: bool = False
    sender: str = ""
    typed: Typed | None = None

    @property
    def stored(self) -> Resume:
        """Enough of the resume to find its files in the storage."""
        return Resume(pk=self.resume_id, sha256=self.sha256, sender=self.sender, format=self.format)

    @cached_property
    def entries(self) -> dict[str, IndexedEntry]:
        fields: dict[str, dict[str, IndexedFact]] = {key: {} for key in self.digest.entries}
        for fact in self.digest.facts:
            if fact.entry in fields and fact.doubt != ANOTHER_READING:
                fields[fact.entry][fact.kind.rpartition(".")[2]] = fact
        return {
            key: IndexedEntry(
                own.get("title") or own.get("degree"),
                own.get("employer") or own.get("institution"),
                own.get("start"),
                own.get("end"),
            )
            for key, own in fields.items()
        }

    @cached_property
    def paragraphs(self) -> str:
        """The text with wrapped lines joined, so that a quote keeps its sentence. Offsets are the same."""
        text = _HYPHENATED.sub(BROKEN_WORD, self.text)
        cuts = [-1, *(at for at in self.digest.wraps if text[at] != BROKEN_WORD[-1]), len(text)]
        return " ".join(text[start + 1 : end] for start, end in pairwise(cuts))

    def entry_at(self, span: Span) -> str:
        return next((key for key, around in self.digest.entries.items() if around.covers(span)), "")


def files_of(application_ids: Iterable[int]) -> dict[int, list[File]]:
    """Each application's files, the latest first. Those of masked applicants come covered."""
    ids = list(application_ids)
    files = _stored_files(ids)
    masked = list(Application.objects.filter(MASKED, pk__in=ids).values_list("pk", flat=True))
    own_masks = masks.of([file.resume_id for pk in masked for file in files[pk]])
    for pk in masked:
        files[pk] = [_covered(file, own_masks.get(file.resume_id)) for file in files[pk]]
    return files


def _covered(file: File, mask: Mask | None) -> File:
    return replace(
        file,
        masked=True,
        typed=None,
        name=masked_file_name(file.upload_id, file.name),
        text=mask.text if mask else "",
        words=mask.words if mask else "",
        digest=Digest.load(mask.digest_record) if mask else Digest([], {}, []),
    )


def _stored_files(application_ids: list[int]) -> dict[int, list[File]]:
    uploads = Upload.objects.filter(application__in=application_ids, duplicate_of=None).order_by("-id")
    rows = uploads.values_list(
        "application",
        "pk",
        "resume",
        "resume__extraction",
        "name",
        "resume__sha256",
        "resume__format",
        "resume__status",
        "resume__reason",
        "resume__extraction__text",
        "resume__indexed__words",
        "resume__indexed__digest_record",
        "resume__sender",
        "resume__submission__name",
        "resume__submission__email",
        "resume__submission__words",
    )
    files = defaultdict(list)
    for (
        application,
        upload,
        resume,
        extraction,
        path,
        sha256,
        format,
        status,
        reason,
        text,
        words,
        record,
        sender,
        *typed,
    ) in rows:
        files[application].append(
            File(
                upload_id=upload,
                resume_id=resume,
                extraction_id=extraction,
                name=path.rpartition("/")[2],
                sha256=sha256,
                format=format,
                status=status,
                reason=reason,
                text=text or "",
                words=words or "",
                digest=Digest.load(record) if record else Digest([], {}, []),
                sender=sender,
                typed=Typed(*typed) if any(typed) else None,
            )
        )
    return files


def latest_job(files: Iterable[File]) -> IndexedEntry | None:
    jobs = (entry for file in files for key, entry in file.entries.items() if key.startswith(EntryType.JOB))
    return max((job for job in jobs if job.what or job.where), key=lambda job: job.recency, default=None)


def value_text(fact: IndexedFact) -> str:
    """The fact's value as a page shows it, followed by any doubt in parentheses."""
    value = _date(fact.value) if Kind(fact.kind).is_date else fact.value
    return f"{value} ({fact.doubt})" if fact.doubt else value


def _date(value: str) -> str:
    year, _, month = value.partition("-")
    return f"{MONTHS_3[int(month)].title()} {year}" if month else value
