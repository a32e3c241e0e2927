"""Work that is still to do."""

from django.db import models
from django.db.models.functions import Now

from recruiter.models.contents.extractions import Extraction
from recruiter.models.resumes import Resume


class Queue(models.TextChoices):
    """The queues of `Job`. Each has its own workers, so slow work never holds up first results."""

    READ = "read"
    OCR = "ocr"
    MODEL = "model"


class Leased(models.Model):
    """Work that one worker at a time may hold."""

    attempts = models.PositiveSmallIntegerField(default=0)
    # A worker holds its lease by keeping this in the future. If the worker dies, the work falls due again.
    due_at = models.DateTimeField(db_default=Now())
    leased = models.BooleanField(default=False)
    sent_at = models.DateTimeField(null=True)  # when a worker was last woken for it
    problem = models.TextField(blank=True)  # why the last attempt failed

    class Meta:
        abstract = True


class Job(Leased):
    """Extracting from a file, or one model run. The transaction that saves the result deletes the row."""

    queue = models.CharField(max_length=10, choices=Queue)
    resume = models.ForeignKey(Resume, models.CASCADE, related_name="jobs")
    extraction = models.ForeignKey(Extraction, models.CASCADE, null=True, related_name="jobs")
    run = models.PositiveSmallIntegerField(null=True)
    # The file's place in its batch. Lower goes first, so a single upload passes a running batch.
    position = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]
        indexes = [
            models.Index(fields=["queue", "position", "id"], name="job_order"),
            models.Index(fields=["queue"], condition=models.Q(sent_at=None), name="unsent_jobs"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["resume"], condition=models.Q(extraction=None), name="one_reading_job_a_resume"
            )
        ]

    def __str__(self) -> str:
        return f"Job {self.pk} on resume {self.resume_id}"


class Drawing(Leased):
    """Drawing a resume's page pictures, which the read queue's workers do."""

    resume = models.OneToOneField(Resume, models.CASCADE, related_name="+")
    wanted = models.BooleanField(default=False)  # someone has the page open

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["wanted", "id"], name="drawing_order")]

    def __str__(self) -> str:
        return f"Drawing of resume {self.resume_id}"


class Wakeup(models.Model):
    """A Celery message, where there is no outside broker."""

    queue = models.CharField(max_length=200)
    message = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["queue", "id"], name="wakeup_order")]

    def __str__(self) -> str:
        return f"Wakeup {self.pk}"
