"""The admins' switch. A question sends the descriptions of the work whole, which not everyone may allow."""

from django.conf import settings

from recruiter.models import QuestionJob, QuestionSwitch


def is_on() -> bool:
    """Whether there is a model, and questions may go to it."""
    return bool(settings.ENDPOINT) and not QuestionSwitch.objects.exists()


def turn(*, on: bool) -> None:
    if on:
        QuestionSwitch.objects.all().delete()
    else:
        QuestionSwitch.objects.get_or_create(pk=1)
        QuestionJob.objects.all().delete()
