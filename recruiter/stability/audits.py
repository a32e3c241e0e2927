"""An audit in the database, one trial at a time."""

from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from extraction.audit.edits import Edit
from extraction.audit.report import Report, report
from extraction.audit.subjects import generated, subject
from extraction.audit.trials import Interrupted, Setup, run_trial
from extraction.document import Document
from extraction.questions.encoder import encoder_or_none
from extraction.serialise import from_json, to_json
from recruiter.models import Parse, Resume
from recruiter.processing import jobs
from recruiter.stability.models import Audit, AuditedResume, StabilityJob, TrialRecord


class Progress(NamedTuple):
    done: int
    trials: int
    calls_to_come: int


@transaction.atomic
def start(
    user: User, resumes: Sequence[Resume | None], source: str = "", *, ask_model: bool = False
) -> Audit:
    """Starts an audit. None in `resumes` stands for a generated resume."""
    setup = to_json(Setup.of(settings.ENDPOINT, ask_model=ask_model))
    audit = Audit.objects.create(started_by=user, source=source, setup_record=setup)
    AuditedResume.objects.bulk_create(
        AuditedResume(audit=audit, number=number, resume=resume) for number, resume in enumerate(resumes)
    )
    StabilityJob.objects.create(audit=audit)
    return audit


@transaction.atomic
def stop(audit: Audit, problem: str = "") -> None:
    if _in_state(audit, Audit.State.RUNNING).update(state=Audit.State.STOPPED, problem=problem):
        StabilityJob.objects.filter(audit=audit).delete()


@transaction.atomic
def go_on(audit: Audit) -> None:
    if _in_state(audit, Audit.State.STOPPED).update(state=Audit.State.RUNNING, problem=""):
        StabilityJob.objects.create(audit=audit)


def progress(audit: Audit) -> Progress:
    setup = audit.setup
    done, trials = _trials(audit).count(), audit.resumes.count() * len(setup.edits)
    return Progress(done, trials, setup.calls(trials - done))


def report_of(audit: Audit) -> Report:
    """The audit's report, or a report on the trials so far if it has not finished."""
    if audit.report_record:
        return from_json(Report, audit.report_record)
    return report(audit.setup, [each.trial for each in _trials(audit)])


def attempt(job: StabilityJob, audit: Audit) -> None:
    if audit.setup != Setup.of(settings.ENDPOINT, ask_model=bool(audit.setup.questions_version)):
        stop(
            audit,
            "The model's settings or Verbatim's version have changed. Restore them, or start a new audit.",
        )
    elif following := _next_trial(audit):
        _make_trial(job, audit, *following)
    else:
        record = to_json(report_of(audit))
        with transaction.atomic():
            _in_state(audit, Audit.State.RUNNING).update(state=Audit.State.FINISHED, report_record=record)
            jobs.close(job)


def _next_trial(audit: Audit) -> tuple[AuditedResume, Edit] | None:
    resumes = {audited.number: audited for audited in audit.resumes.select_related("resume")}
    todo = audit.setup.remaining(resumes, set(_trials(audit).values_list("audited__number", "edit")))
    return next(((resumes[number], edit) for number, edit in todo), None)


def _make_trial(job: StabilityJob, audit: Audit, audited: AuditedResume, edit: Edit) -> None:
    try:
        trial = run_trial(
            subject(audited.number, _document(audited)),
            edit,
            settings.ENDPOINT,
            encoder=encoder_or_none(settings.ENCODER_DIR),
            ask_model=bool(audit.setup.questions_version),
        )
    except Interrupted as error:
        stop(audit, str(error))
        return
    with transaction.atomic():
        # Locked first, as `stop` does, so that the two cannot pass each other.
        Audit.objects.select_for_update().filter(pk=audit.pk).first()
        jobs.close(job)
        StabilityJob.objects.create(audit=audit)
        # The resume may have been erased meanwhile.
        if AuditedResume.objects.select_for_update().filter(pk=audited.pk).first():
            TrialRecord.objects.create(audited=audited, edit=edit.key, record=to_json(trial))


def _document(audited: AuditedResume) -> Document:
    from extraction.reading.formats import read_document

    if audited.resume:
        return Parse.objects.get(pk=audited.resume.extraction_id).document
    return read_document(generated(audited.number))


def _trials(audit: Audit) -> QuerySet[TrialRecord]:
    return TrialRecord.objects.filter(audited__audit=audit)


def _in_state(audit: Audit, state: Audit.State) -> QuerySet[Audit]:
    return Audit.objects.filter(pk=audit.pk, state=state)
