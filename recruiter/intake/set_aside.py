"""Files that are not one person's resume: which they are, and what a recruiter can do about them."""

from pathlib import PurePosixPath

from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from recruiter.accounts.names import name_of
from recruiter.intake import receiving
from recruiter.intake.unpacking import Incoming, label
from recruiter.models import Application, Batch, KeptAsResume, Opening, Resume, SetAside, Stage, Upload, log
from recruiter.processing.contents import part_paths


class CannotSplit(Exception):
    """Its message is for the person who asked."""


def reason() -> Subquery:
    """For annotating uploads. None where the file is not set aside."""
    where = Q(opening=None) | Q(opening=OuterRef("batch__opening"))
    return Subquery(
        SetAside.objects.filter(where, resume=OuterRef("resume")).order_by("-pk").values("reason")[:1]
    )


def applications(opening: Opening | None = None) -> QuerySet[Application]:
    """Those that the grid leaves out: every file is set aside, and nobody has set a stage or shared them."""
    rows = SetAside.objects.filter(Q(opening=None) | Q(opening=OuterRef(OuterRef("opening"))))
    resumes = Upload.objects.filter(application=OuterRef("pk")).exclude(resume__in=rows.values("resume"))
    some = Upload.objects.filter(resume__in=SetAside.objects.values("resume")).values("application")
    among = opening.applications.all() if opening else Application.objects.all()
    return among.filter(~Exists(resumes), pk__in=some, stage=Stage.NEW, shares=None)


def uploads(opening: Opening) -> QuerySet[Upload]:
    listed = Upload.objects.filter(application__in=applications(opening), duplicate_of=None)
    return listed.annotate(set_aside=reason()).select_related("resume", "batch", "application__opening")


def keep(user: User, upload: Upload) -> None:
    """It is one person's resume after all, and is read again as one."""
    with transaction.atomic():
        resume = _locked(upload)
        _, is_new = KeptAsResume.objects.get_or_create(resume=resume, defaults={"decided_by": user})
        resume.set_aside.filter(Q(opening=None) | Q(opening=upload.batch.opening)).delete()
        _record(log.Action.KEPT_AS_RESUME, user, upload)
    if is_new:
        receiving.extract_again([resume.pk])


@transaction.atomic
def put_aside(user: User, upload: Upload) -> None:
    why = {"kind": SetAside.Kind.OTHER, "reason": f"{name_of(user)} said that this is not a resume."}
    _locked(upload).set_aside.get_or_create(opening=upload.batch.opening, defaults=why)
    _record(log.Action.SET_ASIDE, user, upload)


def split(user: User, upload: Upload) -> Batch:
    """Sends each person's part to the opening. The whole file stays, set aside."""
    opening, suffix = (
        upload.batch.opening,
        ".pdf" if upload.resume and upload.resume.format == "pdf" else ".txt",
    )
    with transaction.atomic():
        resume = _locked(upload)
        if resume.set_aside.filter(opening=opening, kind=SetAside.Kind.SPLIT).exists():
            raise CannotSplit("This file has been split already.")
        if not (paths := part_paths(resume)):
            raise CannotSplit("This file was not found to hold several people.")
        parts = []
        for number, path in enumerate(paths, start=1):
            name = f"{upload.name}/{PurePosixPath(upload.sent_name).stem} ({number} of {len(paths)}){suffix}"
            with default_storage.open(path) as file:
                parts.append(Incoming(label(name), file.read()))
        why = f"{name_of(user)} split this file into {len(parts)} applicants."
        # In one transaction, so that the whole file is never set aside without its parts.
        batch = receiving.receive(opening, parts, sent_by=user)
        resume.set_aside.create(opening=opening, kind=SetAside.Kind.SPLIT, reason=why)
        _record(log.Action.SPLIT, user, upload)
    return batch


def _locked(upload: Upload) -> Resume:
    return Resume.objects.select_for_update(of=["self"]).get(uploads=upload)


def _record(action: log.Action, user: User, upload: Upload) -> None:
    theirs = [upload.application_id] if upload.application_id else []
    log.record(action, user, opening=upload.batch.opening_id, applications=theirs, resume=upload.resume_id)
