"""All that is kept of one person, as a ZIP: a page to read, the same as JSON, and the original files."""

import json
import shutil
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Q
from django.template.loader import render_to_string
from django.utils import timezone

from extraction.claims import Kind
from extraction.output import Json, fact_json
from recruiter.accounts import permissions
from recruiter.accounts.names import name_of
from recruiter.display import kinds
from recruiter.export.table import document_extension
from recruiter.models import (
    Application,
    Event,
    Extraction,
    FormerShare,
    Mail,
    PendingShare,
    Person,
    Resume,
    Share,
    Submission,
    log,
)
from recruiter.models.actions import Action
from recruiter.models.connections import webhooks
from recruiter.privacy import answers, waiting_mail
from recruiter.privacy.models import Retention


def write(user: User | None, person: Person, output: IO[bytes]) -> None:
    """Raises OSError if the storage fails: a bundle must not look whole when it is not."""
    resumes = list(person.resumes.order_by("pk"))
    applications = list(person.applications.select_related("opening").order_by("pk"))
    visible = permissions.waiting_mail(user) if user else Mail.waiting()
    mails = visible.filter(pk__in=waiting_mail.of([person.pk]).values("pk")).order_by("pk")
    theirs_alone = set(waiting_mail.only_of([person.pk]).values_list("pk", flat=True))
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        data = {
            "person": person.pk,
            "name": person.name,
            "exported_at": timezone.now(),
            "applications": [_application(each) for each in applications],
            "files": [_file(each, _add_original(archive, each)) for each in resumes],
            "waiting_mail": [
                _add_mail(archive, each, is_theirs_alone=each.pk in theirs_alone) for each in mails
            ],
            "log": _events(applications, resumes),
        }
        with timezone.override("UTC"):  # as the page says, since its reader is not the one who exports it
            archive.writestr("index.html", render_to_string("privacy/bundle.html", data))
        archive.writestr("data.json", json.dumps(data, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2))
    log.record(Action.BUNDLED, user, applications=[each.pk for each in applications], person=person.pk)


def _add_original(archive: ZipFile, resume: Resume) -> str | None:
    sent_as = resume.uploads.values_list("name", flat=True).first() or ""
    name = f"originals/{resume.pk}{document_extension(sent_as, resume.format)}"
    try:
        original = default_storage.open(resume.original_path)
    except FileNotFoundError:
        return None
    with original, archive.open(name, "w") as member:
        shutil.copyfileobj(original, member)
    return name


def _add_mail(archive: ZipFile, mail: Mail, *, is_theirs_alone: bool) -> Json:
    if not is_theirs_alone:
        left_out = f"{mail} is left out, because it may hold other people’s applications."
        return {"at": mail.taken_at, "text": left_out, "original": None}
    name = None if mail.refusal else f"mail/{mail.pk}.eml"
    if name:
        archive.writestr(name, bytes(mail.content))
    return {"at": mail.taken_at, "text": mail.text, "original": name}


def _application(application: Application) -> Json:
    retention = Retention.objects.filter(opening=application.opening).first() or Retention()
    return {
        "opening": application.opening.name,
        "received_at": application.received_at,
        "stage": application.get_stage_display(),
        "retention_days": retention.days,
        "legal_hold": retention.legal_hold,
        "uploads": [
            {"file": each.resume_id, "name": each.sent_name, "at": each.batch.sent_at, "email": each.email}
            for each in application.uploads.select_related("batch")
        ],
        "stage_changes": [
            {"at": each.changed_at, "by": name_of(each.changed_by), "stage": each.get_after_display()}
            for each in application.stage_changes.select_related("changed_by").order_by("pk")
        ],
        "notes": [
            {"at": each.written_at, "by": name_of(each.written_by), "text": each.text, "answer": each.answer}
            for each in application.notes.select_related("written_by").order_by("pk")
        ],
        **answers.of_application(application),
        "shares": _shares(application),
        "webhook_deliveries": _deliveries(application),
    }


def _shares(application: Application) -> list[Json]:
    """With the cover messages that a merge has put away, and those that wait with an invitation."""
    former = FormerShare.objects.filter(former__application=application).exclude(message="")
    given: list[Share | FormerShare] = [*application.shares.all(), *former]
    pending = PendingShare.objects.filter(upload__application=application)
    found = {(each.shared_at, name_of(each.manager.user), each.message) for each in given}
    found |= {(each.shared_at, "someone who is invited", each.message) for each in pending}
    return [{"at": at, "with": name, "message": message} for at, name, message in sorted(found)]


def _deliveries(application: Application) -> list[Json]:
    ids = webhooks.ids_of(Application.objects.filter(pk=application.pk))
    return [
        {
            "at": each.happened_at,
            "event": each.get_event_display(),
            "to": each.webhook.host,
            "state": each.state,
        }
        for each in webhooks.about(ids).select_related("webhook")
    ]


def _file(resume: Resume, original: str | None) -> Json:
    return {
        "file": resume.pk,
        "original": original,
        "sha256": resume.sha256,
        "received_at": resume.received_at,
        "status": resume.status,
        "reason": resume.reason,
        "typed": _typed(resume),
        "text": resume.extraction.text if resume.extraction else "",
        "notices": [{"message": each.message, "text": each.detail} for each in resume.notices],
        "facts": [
            fact_json(each.evidence) | {"label": kinds.LABELS[Kind(each.kind)], "state": each.state}
            for each in resume.facts.all()
        ],
        "decisions": [
            {
                "at": each.decided_at,
                "by": name_of(each.decided_by),
                "action": each.get_action_display(),
                "value": each.value,
                "note": each.note,
            }
            for each in resume.decisions.select_related("decided_by").order_by("pk")
        ],
        **answers.of_resume(resume),
        "extractions": [_extraction(each) for each in resume.extractions.order_by("pk")],
    }


def _typed(resume: Resume) -> Json | None:
    submission = Submission.objects.filter(resume=resume).select_related("notice").first()
    if submission is None:
        return None
    notice = {"version": submission.notice.version, "text": submission.notice.text}
    return {"name": submission.name, "email": submission.email, "privacy_notice": notice}


def _extraction(extraction: Extraction) -> Json:
    return {
        "at": extraction.created_at,
        "reader_version": extraction.reader_version,
        "model_runs": [
            {
                "at": each.finished_at,
                "server": each.server,
                "model": each.model_run.reading.model,
                "failure": each.failure,
                "replies": each.model_run.replies,
            }
            for each in extraction.runs.all()
        ],
    }


def _events(applications: list[Application], resumes: list[Resume]) -> list[dict[str, Any]]:
    ids = {each.pk for each in applications}
    # A merge ends applications, and the log knows them by their old ids.
    for merge in Event.objects.filter(action=Action.MERGED).order_by("-pk").only("applications"):
        if ids.intersection(merge.applications):
            ids.update(merge.applications)
    about = Q(applications__overlap=sorted(ids)) | Q(resume__in=[each.pk for each in resumes])
    events = Event.objects.filter(about).select_related("user").defer("applications").order_by("pk")
    return [{"at": each.at, "by": each.user and name_of(each.user), "action": each.label} for each in events]
