"""People and their files. Deleting a `Person` deletes all their rows. Files lie in `Resume.folder`."""

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.core.files.storage import default_storage
from django.db import models
from django.utils import timezone

from extraction.claims import Entry
from extraction.document import Notice
from extraction.serialise import from_json


class Person(models.Model):
    # A verified or confirmed name fact, or what they typed into the apply form. It is kept here for lists.
    name = models.TextField(blank=True)
    name_is_typed = models.BooleanField(default=False, db_default=False)

    class Meta:
        verbose_name_plural = "people"

    def __str__(self) -> str:
        return self.name or f"Person {self.pk}"


class Attributed(models.Model):
    """A row that must find its way back to the right person when a merge is undone."""

    # Set by a merge, to the resumes that the row was about until then. None means all that there are now.
    files = ArrayField(models.BigIntegerField(), null=True)

    class Meta:
        abstract = True


class Distinction(Attributed):
    """Someone said that these are two people, so merging them is not suggested again."""

    first = models.ForeignKey(Person, models.CASCADE, related_name="+", db_index=False)  # the lower id
    second = models.ForeignKey(Person, models.CASCADE, related_name="+")
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="told_apart_once")]

    def __str__(self) -> str:
        return f"Distinction {self.pk}"


class Resume(models.Model):
    """One file, known by its content. Whoever changes its facts locks this row first."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        READ = "read"
        REFUSED = "refused"

    person = models.ForeignKey(Person, models.CASCADE, related_name="resumes")
    sha256 = models.CharField(max_length=64)
    # Anyone can send anyone's file to an apply link, so each sender there has a copy of their own, which this
    # digest tells apart. It is empty for every other file.
    sender = models.CharField(max_length=16, blank=True, default="", db_default="")
    size = models.PositiveIntegerField()
    format = models.CharField(max_length=20)
    received_at = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    refusal_code = models.CharField(max_length=60, blank=True)
    reason = models.TextField(blank=True)
    refused_by = models.CharField(max_length=60, blank=True, db_default="")  # the reader's version
    extraction = models.OneToOneField("Extraction", models.SET_NULL, null=True, related_name="+")
    # Rebuilt together with the Fact rows.
    entry_records = models.JSONField(default=list)
    notice_records = models.JSONField(default=list)
    revision = models.PositiveIntegerField(default=0)
    # Of a person's files that have a name, the highest names them. Choosing a name in a merge raises it.
    name_priority = models.PositiveIntegerField(db_default=0, default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sha256", "sender"], name="one_resume_a_content")]

    def __str__(self) -> str:
        return f"Resume {self.pk}"

    @property
    def entries(self) -> list[Entry]:
        return [from_json(Entry, record) for record in self.entry_records]

    @property
    def notices(self) -> list[Notice]:
        return [from_json(Notice, record) for record in self.notice_records]

    @property
    def folder(self) -> str:
        return f"resumes/{self.sha256[:2]}/{self.sha256}" + (f"-{self.sender}" if self.sender else "")

    @property
    def original_path(self) -> str:
        return f"{self.folder}/original"

    @property
    def placement_path(self) -> str:
        """Where the words of a word processor's file stand on its page pictures."""
        return f"{self.folder}/placement.json"

    def picture_path(self, page: int) -> str:
        return f"{self.folder}/page-{page}.webp"

    def original(self) -> bytes:
        with default_storage.open(self.original_path) as file:
            return bytes(file.read())
