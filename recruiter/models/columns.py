"""What a recruiter wants to see of each applicant to an opening."""

from django.db import models

from recruiter.models.openings import Opening


class Column(models.Model):
    """Only the question is stored. Cells follow from the search index whenever they are shown."""

    class Kind(models.TextChoices):
        SKILL = "skill", "Skill"
        CERTIFICATION = "certification", "Certification or licence"
        LANGUAGE = "language", "Language"
        DEGREE = "degree", "Degree"
        TITLE = "title", "Job title"
        EMPLOYER = "employer", "Employer"
        LOCATION = "location", "Location"
        SEARCH = "search", "Search"

    opening = models.ForeignKey(Opening, models.CASCADE, related_name="columns")
    kind = models.CharField(max_length=20, choices=Kind)
    text = models.TextField()
    position = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.text}"
