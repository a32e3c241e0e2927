from datetime import datetime
from functools import partial
from typing import Annotated, Any

from django.http import FileResponse, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Header, Query, Router, Schema, Status, UploadedFile

from recruiter.accounts import permissions
from recruiter.api import changes, retries
from recruiter.api.errors import ApiError, or_error
from recruiter.api.paging import Pager, Removed, SyncedPage, Syncing
from recruiter.api.values import Account, PathId, account
from recruiter.display.masks import NO_ORIGINAL
from recruiter.intake import ledger
from recruiter.models import Batch, Outcome, log
from recruiter.views import files as stored
from recruiter.views.access import recruiting_for

router = Router(tags=["Uploads"])

_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_A_FILE = {"responses": {200: {"description": "OK", "content": _BYTES}}}


class Tally(Schema):
    sent: int
    read: int
    duplicate: int
    refused: int
    waiting: int
    erased: int
    model_runs: int = Field(description="Still to come. Facts may change until they are in.")


class ShownBatch(Schema):
    id: int
    opening_id: int
    sent_at: datetime
    sent_by: Account | None = Field(description="Null for a command, the apply link or the mailbox.")
    complete: bool = Field(description="False while files are being stored, and if that broke off.")
    tally: Tally


class Batches(SyncedPage):
    items: list[ShownBatch]
    removed: list[Removed]


class Line(Schema):
    id: int = Field(description="Of the upload.")
    path: str = Field(description="With the ZIP or the email that it came in. Empty once erased.")
    outcome: Outcome
    reason: str | None = Field(description="Why it was refused.")
    set_aside: str | None = Field(description="Why it does not count as a resume.")
    application_id: int | None
    resume_id: int | None
    duplicate_of: int | None


class Ledger(SyncedPage):
    items: list[Line]
    removed: list[Removed]


@router.post(
    "/openings/{opening_id}/uploads",
    response=or_error({200: ShownBatch, 202: ShownBatch}, 409),
)
def upload_files(
    request: HttpRequest,
    opening_id: PathId,
    files: File[list[UploadedFile]],
    key: Annotated[str, Header(alias="Idempotency-Key", max_length=255)] = "",
) -> Status[ShownBatch]:
    """Resumes, ZIPs and emails. They are read afterwards, so ask for the batch until none is waiting.

    A request that is sent again gives the same batch, with 200. It is known by its `Idempotency-Key`, or
    without one by having the same files within a day.
    """
    user, opening = permissions.user_of(request), recruiting_for(request, opening_id)
    batch, is_new = retries.receive_once(user, opening, [(each.name or "", each) for each in files], key)
    return Status(202 if is_new else 200, _shown(batch))


@router.get("/openings/{opening_id}/uploads", response=or_error({200: Batches}, 410))
def list_batches(request: HttpRequest, opening_id: PathId, asked: Query[Syncing]) -> dict[str, Any]:
    """A batch is the files that were sent together."""
    pager = Pager(request, asked)
    user, opening = permissions.user_of(request), recruiting_for(request, opening_id)
    page = pager.window(opening.batches.all(), partial(changes.batches, user, opening))
    log.record(log.Action.VIEWED_LEDGER, user, opening=opening.pk)
    batches = opening.batches.filter(pk__in=page.ids).select_related("sent_by").order_by("pk")
    return page.links | {
        "items": list(map(_shown, batches)),
        "removed": [Removed(id=pk) for pk in page.removed],
    }


@router.get("/batches/{batch_id}", response=or_error({200: ShownBatch}))
def get_batch(request: HttpRequest, batch_id: PathId) -> ShownBatch:
    """It names nobody, so asking again and again leaves nothing in the log."""
    return _shown(_visible_batch(request, batch_id))


@router.get("/batches/{batch_id}/ledger", response=or_error({200: Ledger}, 410))
def get_ledger(request: HttpRequest, batch_id: PathId, asked: Query[Syncing]) -> dict[str, Any]:
    """What became of each file."""
    pager = Pager(request, asked)
    user, batch = permissions.user_of(request), _visible_batch(request, batch_id)
    page = pager.window(batch.uploads.all(), partial(changes.ledger, user, batch))
    log.record(log.Action.VIEWED_LEDGER, user, opening=batch.opening_id, batch=batch.pk)
    return page.links | {
        "items": list(map(_line, ledger.lines(batch).filter(pk__in=page.ids))),
        "removed": [Removed(id=pk) for pk in page.removed],
    }


@router.get("/uploads/{upload_id}/original", response=or_error({}, 503), openapi_extra=_A_FILE)
def get_original(request: HttpRequest, upload_id: PathId) -> FileResponse:
    """The file as it was sent, unless its applicant is masked."""
    user = permissions.user_of(request)
    upload = get_object_or_404(permissions.uploads(user), pk=upload_id)
    if upload.masked:
        raise ApiError(403, "masked", NO_ORIGINAL)
    try:
        return stored.download(user, upload)
    except OSError as error:
        raise ApiError(503, "storage", f"The storage failed: {error.strerror}. Try again.") from error


def _visible_batch(request: HttpRequest, batch_id: int) -> Batch:
    return get_object_or_404(permissions.batches(permissions.user_of(request)), pk=batch_id)


def _shown(batch: Batch) -> ShownBatch:
    return ShownBatch(
        id=batch.pk,
        opening_id=batch.opening_id,
        sent_at=batch.sent_at,
        sent_by=account(batch.sent_by) if batch.sent_by else None,
        complete=batch.complete,
        tally=Tally.from_orm(ledger.tally_of(batch)),
    )


def _line(upload: Any) -> Line:
    return Line(
        id=upload.pk,
        path=upload.shown_path,
        outcome=upload.outcome,
        reason=(upload.resume or upload).reason if upload.outcome == Outcome.REFUSED else None,
        set_aside=upload.set_aside,
        application_id=upload.application_id,
        resume_id=upload.resume_id,
        duplicate_of=upload.duplicate_of_id,
    )
