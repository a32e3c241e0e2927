"""What the machine read. Extracting again adds rows and changes none."""

from django.db import models
from django.utils import timezone

from extraction.claims import Reading
from extraction.document import Document, Page
from extraction.facts import CrossCheck
from extraction.llm.endpoint import ModelRun
from extraction.serialise import from_json, from_text
from recruiter.models.resumes import Resume


class Extraction(models.Model):
    resume = models.ForeignKey(Resume, models.CASCADE, related_name="extractions")
    number = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    reader_version = models.CharField(max_length=60)
    seconds = models.FloatField()  # until the first facts, with no model
    runs_planned = models.PositiveSmallIntegerField()
    text = models.TextField()
    page_records = models.JSONField()

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["resume", "number"], name="extraction_number")]

    def __str__(self) -> str:
        return f"Extraction {self.number} of resume {self.resume_id}"

    @property
    def pages(self) -> list[Page]:
        return [from_json(Page, record) for record in self.page_records]


class Parse(models.Model):
    """An extraction's bulky records, apart from it so that lists don't load them.

    They are JSON as text: no query looks inside, and jsonb takes several times as long to write and read.
    """

    extraction = models.OneToOneField(Extraction, models.CASCADE, primary_key=True)
    document_record = models.TextField()
    reading_records = models.TextField()  # the rules' and the trained reader's
    cross_check_record = models.TextField()  # follows from the readings, so it is redone as each run arrives

    def __str__(self) -> str:
        return f"Parse {self.pk}"

    @property
    def document(self) -> Document:
        return from_text(Document, self.document_record)

    @property
    def readings(self) -> tuple[Reading, ...]:
        return from_text(tuple[Reading, ...], self.reading_records)

    @property
    def cross_check(self) -> CrossCheck:
        return from_text(CrossCheck, self.cross_check_record)


class Run(models.Model):
    """One finished model run, failed or not."""

    extraction = models.ForeignKey(Extraction, models.CASCADE, related_name="runs")
    number = models.PositiveSmallIntegerField()
    finished_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField()
    server = models.TextField(blank=True)
    failure = models.TextField(blank=True)
    record = models.JSONField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["extraction", "number"], name="run_number")]

    def __str__(self) -> str:
        return f"Run {self.number} of extraction {self.extraction_id}"

    @property
    def model_run(self) -> ModelRun:
        return from_json(ModelRun, self.record)
