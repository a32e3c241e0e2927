"""What a merge must remember to be undone exactly.

A person's id does not outlast a merge, but their files do. So everything here knows a person by the ids of
their resumes.
"""

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from recruiter.models.openings import Application, Stage
from recruiter.models.resumes import Person
from recruiter.models.teams import Membership


class Merge(models.Model):
    """Deleted when files are taken out again in a way that parts the ones listed here."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="merges")
    kept_files = ArrayField(models.BigIntegerField())
    joined_files = ArrayField(models.BigIntegerField())
    joined_person = models.BigIntegerField(db_index=True)  # the id that ended
    merged_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    merged_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Merge {self.pk}"


class FormerApplication(models.Model):
    """One of two applications to an opening, as it was when a merge made them one."""

    application = models.ForeignKey(Application, models.CASCADE, related_name="former")
    former_id = models.BigIntegerField(db_index=True)
    files = ArrayField(models.BigIntegerField())
    stage = models.CharField(max_length=12, choices=Stage)
    received_at = models.DateTimeField()
    seen_by = ArrayField(models.BigIntegerField())

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Former application {self.former_id}"


class FormerShare(models.Model):
    """It lets nobody see anything. A separation makes it a `Share` again."""

    former = models.ForeignKey(FormerApplication, models.CASCADE, related_name="shares")
    manager = models.ForeignKey(Membership, models.CASCADE, related_name="former_shares")
    shared_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    shared_at = models.DateTimeField()
    message = models.TextField(blank=True, default="")

    def __str__(self) -> str:
        return f"Former share {self.pk}"
