"""The tables of `stability` that processing writes or reads. They keep that app's label and migrations."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from extraction.audit.drift import Answer
from extraction.audit.findings import Finding, Level
from extraction.audit.trials import Setup
from extraction.serialise import from_json
from recruiter.models.contents.extractions import Extraction
from recruiter.models.contents.facts import Fact


class Summary(models.Model):
    """An extraction in figures, taken when its last run has ended and before anyone has reviewed it."""

    extraction = models.OneToOneField(Extraction, models.CASCADE, related_name="summary")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    model = models.TextField(blank=True)
    seconds = models.FloatField()
    runs = models.PositiveSmallIntegerField()
    failed_runs = models.PositiveSmallIntegerField()
    prompt_tokens = models.PositiveIntegerField(null=True)  # None where the server does not count
    reply_tokens = models.PositiveIntegerField(null=True)
    claims = models.PositiveIntegerField()  # of the model runs
    discards = models.JSONField()  # how many of those claims were discarded, by code
    flagged = models.JSONField()  # the kind and start of each unstable fact

    class Meta:
        app_label = "stability"
        verbose_name_plural = "dashboard"

    def __str__(self) -> str:
        return f"Summary of extraction {self.extraction_id}"


class KindCount(models.Model):
    summary = models.ForeignKey(Summary, models.CASCADE, related_name="counts")
    kind = models.CharField(max_length=40)
    facts = models.PositiveIntegerField()
    flagged = models.PositiveIntegerField()

    class Meta:
        app_label = "stability"

    def __str__(self) -> str:
        return f"Count {self.pk}"


class SpotCheck(models.Model):
    """A verified fact that goes to review all the same. The fact's decision is the outcome."""

    summary = models.OneToOneField(Summary, models.CASCADE)
    fact = models.OneToOneField(Fact, models.CASCADE, related_name="spot_check")

    class Meta:
        app_label = "stability"

    def __str__(self) -> str:
        return f"Spot check {self.pk}"


class ModelCheck(models.Model):
    """A test of the connection and, unless that is all that was asked for, a reading of the canaries."""

    class Reason(models.TextChoices):
        CONNECTION = "connection", "Connection test"
        ASKED = "asked", "Canaries, on request"
        SCHEDULE = "schedule", "Canaries, on schedule"
        SETUP = "setup", "Canaries, for new settings"

    reason = models.CharField(max_length=10, choices=Reason)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    setup_record = models.JSONField()
    finding_records = models.JSONField(default=list)
    answer_records = models.JSONField(default=list)
    shifted = models.BooleanField(default=False)  # from the baseline
    is_baseline = models.BooleanField(default=False)  # the latest such check is the baseline
    accepted_at = models.DateTimeField(null=True)
    accepted_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    class Meta:
        app_label = "stability"
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Model check {self.pk}"

    @property
    def setup(self) -> Setup:
        return from_json(Setup, self.setup_record)

    @property
    def findings(self) -> list[Finding]:
        return [from_json(Finding, record) for record in self.finding_records]

    @property
    def problems(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level is Level.PROBLEM]

    @property
    def answers(self) -> list[Answer]:
        return [from_json(Answer, record) for record in self.answer_records]
