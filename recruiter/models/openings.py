"""Openings, who applied to them, and the record of every file that was sent."""

import re

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone

from recruiter.models.resumes import Person, Resume

_EXTENSION = re.compile(r"\.(pdf|docx?|odt|rtf|txt|md|html?|png|jpe?g|tiff?|webp|hei[cf]|pages|zip|eml|msg)$")


class Opening(models.Model):
    class Status(models.TextChoices):
        OPEN = "open"
        CLOSED = "closed"
        ARCHIVED = "archived"  # closed, and off the home page

    name = models.CharField(
        max_length=200, unique=True, error_messages={"unique": "There is an opening with this name already."}
    )
    advert = models.TextField(blank=True, default="", editable=False)
    status = models.CharField(
        max_length=10, choices=Status, default=Status.OPEN, db_default=Status.OPEN, editable=False
    )
    # Empty while the apply link is off.
    apply_token = models.CharField(max_length=32, blank=True, default="", db_default="", editable=False)
    # The stage that reveals an applicant, or empty while masked review is off. Set through `masking`.
    masked_until = models.CharField(max_length=12, blank=True, default="", db_default="", editable=False)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, editable=False, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("opening", args=[self.pk])

    def clean(self) -> None:
        twins = Opening.objects.filter(name__iexact=self.name).exclude(name=self.name).exclude(pk=self.pk)
        if twins.exists() and not Opening.objects.filter(pk=self.pk, name=self.name).exists():
            raise ValidationError({"name": "There is an opening with this name already."})

    @property
    def takes_applications(self) -> bool:
        """By its link or by mail. Its recruiters can add resumes at any time."""
        return self.status == self.Status.OPEN

    @classmethod
    def named(cls, name: str) -> "Opening | None":
        """In any case of letters. Stored openings may differ in nothing else, so the very name goes first."""
        return cls.objects.filter(name=name).first() or cls.objects.filter(name__iexact=name).last()


class Stage(models.TextChoices):
    NEW = "new", "New"
    SHORTLISTED = "shortlisted", "Shortlisted"
    ON_HOLD = "on_hold", "On hold"
    DECLINED = "declined", "Declined"
    INTERVIEW = "interview", "Interview"
    OFFER = "offer", "Offer"
    HIRED = "hired", "Hired"


# A condition on applications, equal to `Application.masked`.
MASKED = models.Q(revealed=False, opening__masked_until__gt="")


class Application(models.Model):
    opening = models.ForeignKey(Opening, models.CASCADE, related_name="applications")
    person = models.ForeignKey(Person, models.CASCADE, related_name="applications")
    received_at = models.DateTimeField(default=timezone.now)
    stage = models.CharField(max_length=12, choices=Stage, default=Stage.NEW)  # set through `triage`
    revealed = models.BooleanField(default=False, db_default=False)  # set through `masking`

    class Meta:
        constraints = [models.UniqueConstraint(fields=["opening", "person"], name="one_application_a_person")]

    def __str__(self) -> str:
        return f"Application {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("application", args=[self.pk])

    @property
    def masked(self) -> bool:
        return not self.revealed and bool(self.opening.masked_until)


class Batch(models.Model):
    """The files that were sent together."""

    opening = models.ForeignKey(Opening, models.CASCADE, related_name="batches")
    sent_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    sent_at = models.DateTimeField(default=timezone.now)
    complete = models.BooleanField(default=False)  # every file of it has its Upload
    # Kept fresh while files are being stored. An incomplete batch for which it is old or unset broke off.
    storing_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        verbose_name = "bulk upload"

    def __str__(self) -> str:
        return f"Upload {self.pk} to {self.opening}"


class Outcome(models.TextChoices):
    READ = "read"
    DUPLICATE = "duplicate"
    REFUSED = "refused"
    WAITING = "waiting"
    ERASED = "erased"


class Upload(models.Model):
    """One file as it was sent. With no `resume`, it could not be stored and `reason` says why.

    With no `name` either, it was erased, and is only there to be counted.
    """

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="uploads")
    name = models.TextField()  # a label, with the folders of its ZIP; never a path
    resume = models.ForeignKey(Resume, models.CASCADE, null=True, related_name="uploads")
    application = models.ForeignKey(Application, models.CASCADE, null=True, related_name="uploads")
    duplicate_of = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    reason = models.TextField(blank=True)
    email = models.TextField(blank=True)  # the text of the email that it was attached to

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["application", "resume"],
                condition=models.Q(duplicate_of=None),
                name="one_first_upload_a_resume",
            )
        ]

    def __str__(self) -> str:
        return f"Upload {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("resume", args=[self.batch.opening_id, self.resume_id])

    @property
    def masked(self) -> bool:
        return self.application.masked if self.application else bool(self.batch.opening.masked_until)

    @property
    def shown_path(self) -> str:
        """`name` as pages and exports show it."""
        return masked_file_name(self.pk, self.name) if self.name and self.masked else self.name

    @property
    def file_name(self) -> str:
        return self.shown_path.rpartition("/")[2]

    @property
    def sent_name(self) -> str:
        """Never masked, so it is for erasure and access requests alone."""
        return self.name.rpartition("/")[2]


def masked_file_name(upload_id: int, name: str) -> str:
    """Only a known extension stays, since in "cv.Lind" it is a name."""
    extension = _EXTENSION.search(name.lower())
    return f"File {upload_id}{extension[0] if extension else ''}"
