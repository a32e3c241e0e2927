"""These rows outlive the people whom they are about, so they hold ids and never a name."""

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Now

from recruiter.models import Opening

LONGEST_PERIOD = 36_500  # days


class Variable(models.Model):
    """An environment variable at the last start, for noticing that it has changed."""

    name = models.TextField(primary_key=True)
    digest = models.CharField(max_length=64)  # keyed, because the value may be a password

    def __str__(self) -> str:
        return self.name


class Retention(models.Model):
    """An opening with no such row keeps everything."""

    opening = models.OneToOneField(Opening, models.CASCADE, primary_key=True, related_name="retention")
    days = models.PositiveIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(LONGEST_PERIOD)]
    )
    legal_hold = models.BooleanField(default=False)
    due_at = models.DateTimeField(db_default=Now())  # when the sweeper next looks for what has expired

    class Meta:
        verbose_name_plural = "retention"

    def __str__(self) -> str:
        return f"Retention of opening {self.pk}"


class Erasure(models.Model):
    """Saved in the transaction that deletes the rows, so that what remains to do cannot be forgotten."""

    at = models.DateTimeField("time", db_default=Now())
    erased_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    person = models.BigIntegerField(null=True)  # None for the lines of files that were never stored
    expired_in = models.ForeignKey(Opening, models.PROTECT, null=True, related_name="+")  # None on request
    scrub_due_at = models.DateTimeField(null=True, db_index=True)  # None once the database is scrubbed
    scrub_problem = models.TextField(blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Erasure {self.pk}"


class Leftover(models.Model):
    """The folder of an erased resume, until the storage has deleted it."""

    erasure = models.ForeignKey(Erasure, models.PROTECT, related_name="leftovers")
    sha256 = models.CharField(max_length=64)
    sender = models.CharField(max_length=16, blank=True, default="", db_default="")
    due_at = models.DateTimeField(db_default=Now())
    problem = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Leftover {self.pk}"
