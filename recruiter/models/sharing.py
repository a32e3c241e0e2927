"""Invitations to a team, and the emails that tell its members what is new."""

from datetime import timedelta

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from recruiter.models.jobs import Leased
from recruiter.models.openings import Opening, Upload
from recruiter.models.teams import Role


class Invitation(models.Model):
    opening = models.ForeignKey(Opening, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role)
    email = models.EmailField(blank=True)
    # The link went to that address and nobody else saw it, so using it proves the address.
    mailed = models.BooleanField(default=False)
    token_hash = models.CharField(max_length=64, unique=True)
    columns = ArrayField(models.BigIntegerField(), null=True)  # as a `Membership` has them
    invited_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    expires_at = models.DateTimeField()
    accepted_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Invitation {self.pk}"

    @property
    def invitee(self) -> str:
        return self.email or f"Link {self.pk}"

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()


class PendingShare(models.Model):
    """It becomes a `Share` when the invitation is accepted.

    It names a file and not an application, so it stays right through merges and separations.
    """

    invitation = models.ForeignKey(Invitation, models.CASCADE, related_name="shares")
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="pending_shares")
    message = models.TextField(blank=True)
    shared_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    shared_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["invitation", "upload"], name="pending_once")]

    def __str__(self) -> str:
        return f"Pending share {self.pk}"


class EmailDigest(Leased):
    """One account's digest. The row stays, and falls due each time that it is worth looking for news."""

    class Frequency(models.TextChoices):
        HOURLY = "hourly", "At most once an hour"
        DAILY = "daily", "At most once a day"
        NEVER = "never", "Never"

    GAPS = {Frequency.HOURLY: timedelta(hours=1), Frequency.DAILY: timedelta(days=1)}

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="email_digest")
    frequency = models.CharField(max_length=10, choices=Frequency, default=Frequency.HOURLY)
    # Moves on only once the mail server has taken the email, so an outage loses nothing.
    told_until = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["due_at"]

    def __str__(self) -> str:
        return f"Email digest {self.pk}"

    @classmethod
    def wanted(cls) -> models.QuerySet["EmailDigest"]:
        own = cls.objects.filter(user__is_active=True).exclude(user__email="")
        return own.exclude(frequency=cls.Frequency.NEVER)
