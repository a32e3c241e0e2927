"""A resume as masked review shows and searches it."""

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models

from extraction.document import Span
from recruiter.models.resumes import Resume


class Mask(models.Model):
    """Derived: `indexing.masks` is the only writer. Only the resumes of masked applicants need one."""

    resume = models.OneToOneField(Resume, models.CASCADE, primary_key=True, related_name="mask")
    basis = models.CharField(max_length=32)  # a hash of all that it was made from
    names = ArrayField(models.TextField())  # those in this file, to cover in notes and messages
    span_records = models.JSONField()
    text = models.TextField()
    # As in `IndexedResume`, from the covered text.
    words = models.TextField()
    lexemes = SearchVectorField()
    digest_record = models.JSONField()

    class Meta:
        indexes = [GinIndex(fields=["lexemes"], name="mask_lexemes", gin_pending_list_limit=512)]

    def __str__(self) -> str:
        return f"Mask of resume {self.pk}"

    @property
    def spans(self) -> list[Span]:
        return list(map(Span._make, self.span_records))
