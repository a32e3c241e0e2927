from django import template
from django.db.models import QuerySet

from recruiter.intake import ledger
from recruiter.models import Batch, Opening
from recruiter.processing.upgrades import may_succeed

register = template.Library()
register.filter(may_succeed)


@register.filter
def broken_uploads(opening: Opening) -> QuerySet[Batch]:
    return ledger.left_broken(opening.batches.all())
