"""Who works on an opening, and which applicants a hiring manager was given."""

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from recruiter.models.openings import Application, Opening


class Role(models.TextChoices):
    RECRUITER = "recruiter", "Recruiter"
    MANAGER = "manager", "Hiring manager"


class Membership(models.Model):
    opening = models.ForeignKey(Opening, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    # The ids of the columns chosen for a hiring manager. None means all that are for managers, now or later.
    columns = ArrayField(models.BigIntegerField(), null=True, editable=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["opening", "user"], name="one_role_an_opening")]

    def __str__(self) -> str:
        return f"{self.user} in {self.opening}"


class Share(models.Model):
    """It refers to the membership, so that whoever leaves the team loses what was shared with them."""

    application = models.ForeignKey(Application, models.CASCADE, related_name="shares")
    manager = models.ForeignKey(Membership, models.CASCADE, related_name="shares")
    shared_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    shared_at = models.DateTimeField(default=timezone.now)
    message = models.TextField(blank=True, default="")  # the cover message

    class Meta:
        constraints = [models.UniqueConstraint(fields=["application", "manager"], name="shared_once")]

    def __str__(self) -> str:
        return f"Share {self.pk}"
