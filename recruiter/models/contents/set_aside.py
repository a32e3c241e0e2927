"""Files that are kept out of the grid because they are not one person's resume."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from recruiter.models.openings import Opening
from recruiter.models.resumes import Resume


class SetAside(models.Model):
    """Verbatim sets a file aside everywhere, and anew at each extraction. A person does in one opening."""

    class Kind(models.TextChoices):
        LETTER = "letter"
        OTHER = "other"
        SPLIT = "split"

    resume = models.ForeignKey(Resume, models.CASCADE, related_name="set_aside")
    opening = models.ForeignKey(Opening, models.CASCADE, null=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    reason = models.TextField()

    def __str__(self) -> str:
        return f"Resume {self.resume_id} set aside"


class KeptAsResume(models.Model):
    """Someone said that the file is one person's resume, whatever it looks like."""

    resume = models.OneToOneField(Resume, models.CASCADE, primary_key=True, related_name="+")
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    decided_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Resume {self.resume_id} kept"
