"""Masked review, switched on as a recruiter would."""

from django.contrib.auth.models import User

from recruiter.applicants import masking
from recruiter.indexing import masks
from recruiter.models import Stage


def mask(opening, until=Stage.INTERVIEW):
    """It also does the workers' part, so that search finds those who applied before."""
    masking.switch(User.objects.get_or_create(username="mara")[0], opening, until)
    masks.of(list(masks.missing().values_list("pk", flat=True)))
