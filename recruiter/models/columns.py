"""What a recruiter wants to see of each applicant to an opening, and what was found."""

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from recruiter.models.jobs import Leased
from recruiter.models.openings import Application, Opening
from recruiter.models.resumes import Attributed, Resume

LONGEST_LABEL = 60


class Finding(models.TextChoices):
    FOUND = "found", "found"
    LOOK = "look", "needs a look"
    ABSENT = "absent", "not found in the resume"
    UNREAD = "unread", "not read yet or unreadable"


class Column(models.Model):
    class Kind(models.TextChoices):
        # These three are typed in plain words, and the wording tells which it is.
        QUESTION = "question", "Question"
        TIME = "time", "Time"
        CREDENTIAL = "credential", "Credential"
        # These look for the very words.
        SKILL = "skill", "Skill"
        CERTIFICATION = "certification", "Certification or licence"
        LANGUAGE = "language", "Language"
        DEGREE = "degree", "Degree"
        TITLE = "title", "Job title"
        EMPLOYER = "employer", "Employer"
        LOCATION = "location", "Location"
        SEARCH = "search", "Search"

    class ModelUse(models.TextChoices):
        """Whose resumes go to the model with this question. Calls cost money, so a recruiter says."""

        NOBODY = "nobody"
        PREVIEW = "preview"
        EVERYONE = "everyone"

    IN_PLAIN_WORDS = (Kind.QUESTION, Kind.TIME, Kind.CREDENTIAL)

    opening = models.ForeignKey(Opening, models.CASCADE, related_name="columns")
    kind = models.CharField(max_length=20, choices=Kind)
    text = models.TextField()
    label = models.CharField(max_length=LONGEST_LABEL, blank=True, default="")
    position = models.PositiveIntegerField(default=0)
    for_managers = models.BooleanField(default=True)
    model_use = models.CharField(max_length=10, choices=ModelUse, default=ModelUse.NOBODY)
    # A hash of all that the cells were made from, apart from the resumes. Empty until they are ordered.
    basis = models.CharField(max_length=64, blank=True, default="")

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.text}"

    @property
    def heading(self) -> str:
        return self.label or self.text

    @property
    def in_plain_words(self) -> bool:
        return self.kind in self.IN_PLAIN_WORDS


class Cell(models.Model):
    """What the machine found for one column in one applicant's files."""

    application = models.ForeignKey(Application, models.CASCADE, related_name="cells", db_index=False)
    column = models.ForeignKey(Column, models.CASCADE, related_name="cells")
    finding = models.CharField(max_length=10, choices=Finding)
    remark = models.TextField(blank=True)
    quote_records = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["application", "column"], name="one_cell_a_column")]

    def __str__(self) -> str:
        return f"Cell {self.pk}"


class Override(Attributed):
    """A person's answer for a cell. Only ever appended: the latest that is not undone stands."""

    application = models.ForeignKey(Application, models.CASCADE, related_name="overrides")
    column = models.ForeignKey(Column, models.CASCADE, related_name="overrides")
    stated = models.BooleanField()
    # The passage that they pointed at, if any.
    resume = models.ForeignKey(Resume, models.CASCADE, null=True, related_name="+")
    anchor = models.JSONField(null=True)
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    decided_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Override {self.pk}"


class Findings(models.Model):
    """One applicant's cells and overrides in a few bytes, so that counting reads a row an applicant."""

    application = models.OneToOneField(Application, models.CASCADE, primary_key=True, related_name="findings")
    codes = ArrayField(models.BigIntegerField())  # see `answering.findings.code`

    def __str__(self) -> str:
        return f"Findings of application {self.pk}"


class StaleCell(Leased):
    """A cell to make again. With no column, it is all of the applicant's cells.

    Triggers on uploads and resumes add the latter, so that no way of changing an applicant's files can leave
    their cells behind. Nothing is unique or constrained here, so adding a row never waits for a worker.
    """

    application = models.ForeignKey(Application, models.CASCADE, related_name="+", db_constraint=False)
    column = models.ForeignKey(Column, models.CASCADE, null=True, related_name="+", db_constraint=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Stale cell {self.pk}"
