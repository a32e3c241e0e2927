"""The search index."""

from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models

from recruiter.models.resumes import Resume


class IndexedResume(models.Model):
    """Derived: `indexing.store` is the only writer, and it runs whenever the facts change."""

    resume = models.OneToOneField(Resume, models.CASCADE, primary_key=True, related_name="indexed")
    words = models.TextField()  # of the text in order, then of the facts
    lexemes = SearchVectorField()  # the same words, and each pair of neighbours
    digest_record = models.JSONField()
    version = models.PositiveSmallIntegerField(default=0)  # of the code that made it

    class Meta:
        # Every search scans the list of pending entries, which is 4 MB by default.
        indexes = [GinIndex(fields=["lexemes"], name="resume_lexemes", gin_pending_list_limit=512)]

    def __str__(self) -> str:
        return f"Index of resume {self.pk}"
