"""What people did with an application: saw it, set its stage, wrote about it."""

from django.conf import settings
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


class Note(Attributed):
    application = models.ForeignKey(Application, models.CASCADE, related_name="notes")
    text = models.TextField()
    for_managers = models.BooleanField(default=False)  # otherwise only the opening's recruiters read it
    written_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    written_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Note {self.pk}"
