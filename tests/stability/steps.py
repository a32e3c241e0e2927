from django.db.models.functions import Now

from recruiter.stability import tasks
from recruiter.stability.models import Errand


def run_errands():
    """Do in this process what the worker does, without waiting for anything to fall due. Returns how many."""
    count = 0
    while Errand.objects.update(due_at=Now()):
        count += tasks.attempt_next()
    return count
