"""What the tests do again and again, through the product's own functions."""

import io
from itertools import chain
from zlib import crc32

from django.db.models.functions import Now

from recruiter.applicants import merging
from recruiter.intake import ledger, receiving
from recruiter.intake.unpacking import unpack
from recruiter.models import Drawing, Job, Person, QuestionJob, Queue, Wakeup
from recruiter.queues import COLUMNS, STABILITY, attempt_next
from recruiter.stability.models import StabilityJob
from tests.support.files import resume_pdf
from tests.support.model_server import says

HTMX = {"HX-Request": "true"}

# Every run takes a phrase from the first job's duties for its title, against spaCy's readings.
DISPUTES_THE_TITLE = says(
    jobs=[
        {
            "employer": "Harlow Freight Ltd",
            "title": "Depot Supervisor",
            "start": "June 2019",
            "end": "Present",
        }
    ]
)


def send(opening, files):
    return receiving.receive(
        opening, chain(*(unpack(name, io.BytesIO(data)) for name, data in files.items()))
    )


def work_off(*queues):
    """Do in this process what the workers do, without waiting for retries to fall due."""
    queues = queues or list(Queue)
    drawings = Drawing.objects.all() if Queue.READ in queues else Drawing.objects.none()
    while Job.objects.filter(queue__in=queues).update(due_at=Now()) + drawings.update(due_at=Now()):
        if not sum(attempt_next(queue) for queue in queues):
            return  # model runs are paused


def answer_columns():
    """Do in this process what the workers do for columns: cells, vectors and questions to the model."""
    while attempt_next(COLUMNS) or (QuestionJob.objects.update(due_at=Now()) and attempt_next(Queue.MODEL)):
        pass


def run_stability_jobs():
    """Do in this process what the stability worker does, due or not. Returns how many jobs."""
    count = 0
    while StabilityJob.objects.update(due_at=Now()):
        count += attempt_next(STABILITY)
    return count


def apply(opening, name, **contact):
    """A read application. Unless told otherwise, its email and phone are this name's alone."""
    own = {
        "email": f"{name.split()[0].lower()}@example.org",
        "phone": f"+44 20 7946 {crc32(name.encode()) % 1000:04}",
    }
    upload = send(opening, {f"{name}.pdf": resume_pdf(name, **own | contact)}).uploads.get()
    work_off()
    return upload.application


def messages():
    """Those that wait for the workers that read. Every upload also wakes the worker for columns."""
    return Wakeup.objects.exclude(queue=COLUMNS)


def outcomes(batch):
    return {upload.name: upload.outcome for upload in ledger.lines(batch)}


def reasons(batch):
    return {upload.name: upload.reason or upload.resume.reason for upload in ledger.lines(batch)}


def values(resume, kind):
    return {fact.value: fact.state for fact in resume.facts.filter(kind=kind)}


def merge(user, *person_ids):
    """Gives the first answer to whatever the merge asks."""
    questions = merging.plan(user, *Person.objects.filter(pk__in=person_ids).order_by("pk")).questions
    return merging.merge(user, *person_ids, {each.name: each.choices[0][0] for each in questions})
