"""Audits and their jobs. A row that holds words of a resume refers to it, and is erased with it."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from extraction.audit.trials import Setup, Trial
from extraction.serialise import from_json
from recruiter.models import ModelCheck, Pause, Resume
from recruiter.models.jobs import Leased


class Audit(models.Model):
    class State(models.TextChoices):
        RUNNING = "running"
        STOPPED = "stopped"
        FINISHED = "finished"

    started_at = models.DateTimeField(default=timezone.now)
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    source = models.TextField(blank=True)  # the opening's name; empty for generated resumes
    setup_record = models.JSONField()
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    problem = models.TextField(blank=True)  # why it stopped by itself
    report_record = models.JSONField(null=True)  # figures only, so it outlives the resumes

    class Meta:
        ordering = ["-id"]
        verbose_name = "placebo audit"

    def __str__(self) -> str:
        return f"Audit {self.pk}"

    @property
    def setup(self) -> Setup:
        return from_json(Setup, self.setup_record)

    @property
    def status(self) -> str:
        """The state in words. An admin's pause holds audits back too."""
        is_paused = (
            self.state == self.State.RUNNING and Pause.objects.filter(cause=Pause.Cause.ADMIN).exists()
        )
        return "Waiting until model runs are resumed" if is_paused else self.get_state_display()


class AuditedResume(models.Model):
    audit = models.ForeignKey(Audit, models.CASCADE, related_name="resumes")
    number = models.PositiveSmallIntegerField()
    resume = models.ForeignKey(Resume, models.CASCADE, null=True, related_name="+")  # None when generated

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"Resume {self.number} of audit {self.audit_id}"


class TrialRecord(models.Model):
    audited = models.ForeignKey(AuditedResume, models.CASCADE, related_name="trials")
    edit = models.CharField(max_length=20)
    record = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["audited", "edit"], name="one_trial_an_edit")]

    def __str__(self) -> str:
        return f"Trial {self.pk}"

    @property
    def trial(self) -> Trial:
        return from_json(Trial, self.record)


class StabilityJob(Leased):
    """An audit's next trial, or a model check. The transaction that saves the result deletes the row."""

    audit = models.OneToOneField(Audit, models.CASCADE, null=True, related_name="job")
    model_check = models.OneToOneField(ModelCheck, models.CASCADE, null=True, related_name="job")

    class Meta:
        # An audit gets a new job after each trial, so a check never waits for the whole of it.
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Stability job {self.pk}"
