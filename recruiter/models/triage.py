"""What people did with an application: saw it, set its stage, wrote about it."""

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from recruiter.models.openings import Application, Stage
from recruiter.models.resumes import Attributed


class Seen(models.Model):
    application = models.ForeignKey(Application, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["application", "user"], name="seen_once")]

    def __str__(self) -> str:
        return f"Seen {self.pk}"


class StageChange(Attributed):
    """Only ever appended: an undo is a change too."""

    application = models.ForeignKey(Application, models.CASCADE, related_name="stage_changes")
    move = models.UUIDField(db_index=True)  # changes that were made together are undone together
    before = models.CharField(max_length=12, choices=Stage)
    after = models.CharField(max_length=12, choices=Stage)
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    changed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Stage change {self.pk}"


class ManagerAnswer(models.TextChoices):
    """A person's opinion. It sets no stage, and nothing counts it or orders by it."""

    INTERVIEW = "interview", "Interview"
    PASS = "pass", "Pass"
    DISCUSS = "discuss", "Discuss"


class Note(Attributed):
    """With an `answer`, it is a hiring manager's, and the text is their comment, which may be empty."""

    application = models.ForeignKey(Application, models.CASCADE, related_name="notes")
    text = models.TextField()
    answer = models.CharField(max_length=10, choices=ManagerAnswer, blank=True, default="")
    for_managers = models.BooleanField(default=False)  # otherwise only the opening's recruiters read it
    written_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    written_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True)
    read_by = ArrayField(models.BigIntegerField(), default=list)  # accounts, apart from its author

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Note {self.pk}"
