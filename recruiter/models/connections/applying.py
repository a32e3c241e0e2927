"""The apply link's tables: the notices that it has shown, what applicants typed, and its rate."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from recruiter.models.openings import Opening
from recruiter.models.resumes import Resume


class PrivacyNotice(models.Model):
    """Never changed: a new wording is a new version."""

    opening = models.ForeignKey(Opening, models.CASCADE, related_name="privacy_notices", db_index=False)
    version = models.PositiveIntegerField()
    text = models.TextField()
    written_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    written_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-version"]
        constraints = [models.UniqueConstraint(fields=["opening", "version"], name="one_notice_a_version")]

    def __str__(self) -> str:
        return f"Privacy notice {self.version} of opening {self.opening_id}"


class Submission(models.Model):
    """What came with a file through the apply link. Nobody has checked it, so it is no fact.

    It belongs to the file, and so follows it through merges, separations, expiry and erasure.
    """

    resume = models.OneToOneField(Resume, models.CASCADE, primary_key=True, related_name="submission")
    name = models.TextField()
    email = models.TextField()
    words = models.TextField()  # of both, as search compares them
    notice = models.ForeignKey(PrivacyNotice, models.RESTRICT, related_name="submissions")  # the one shown

    def __str__(self) -> str:
        return f"Submission {self.pk}"


class FormPost(models.Model):
    """One use of an apply link, which is counted and kept for an hour."""

    opening = models.ForeignKey(Opening, models.CASCADE, related_name="form_posts")
    browser = models.CharField(max_length=32, blank=True)  # a random cookie; empty for those with none
    network = models.CharField(max_length=16, blank=True)  # a keyed digest of the address, if it is known
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Form post {self.pk}"
