"""Putting an opening's questions to the model: what it would cost, a preview, and then everyone."""

from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.db.models import Count, QuerySet

from recruiter.answering import model_answers, stale
from recruiter.models import Column, ModelAnswer, Opening, QuestionJob, Resume


@dataclass(frozen=True, slots=True)
class Estimate:
    resumes: int
    calls: int  # one a run. A resume too long for the model's context takes more.


def questions(opening: Opening) -> list[Column]:
    return list(opening.columns.filter(kind=Column.Kind.QUESTION))


def estimate(opening: Opening, *, preview: bool = False) -> Estimate:
    """For all the opening's questions together, less the resumes whose answers are stored."""
    assert settings.ENDPOINT
    resumes = Resume.objects.filter(uploads__application__opening=opening).exclude(
        status=Resume.Status.REFUSED
    )
    resumes = resumes.exclude(pk__in=model_answers.not_resumes().values("resume"))
    if preview:
        resumes = resumes.filter(uploads__application__in=model_answers.previewed(opening.pk))
    texts = {each.text for each in questions(opening)}
    ids = set(resumes.values_list("pk", flat=True))
    calls = model_answers.missing_runs(ids, texts, settings.ENDPOINT)
    return Estimate(len(ids), calls)


def failures(opening: Opening) -> list[tuple[str, int]]:
    """Why runs were given up, each with the number of resumes."""
    failed = _failed(opening).values_list("failure").annotate(resumes=Count("resume", distinct=True))
    return list(failed.order_by("-resumes")[:3])


def _failed(opening: Opening) -> QuerySet[ModelAnswer]:
    own = ModelAnswer.objects.filter(resume__uploads__application__opening=opening)
    return own.filter(question__in=opening.columns.values("text")).exclude(failure="")


@transaction.atomic
def ask(opening: Opening, use: Column.ModelUse) -> None:
    """Asking for everyone also tries again the runs that failed. Stopping keeps the answers for later."""
    columns = opening.columns.filter(kind=Column.Kind.QUESTION)
    if use == Column.ModelUse.PREVIEW:
        columns = columns.filter(model_use=Column.ModelUse.NOBODY)
    elif use == Column.ModelUse.EVERYONE:
        _failed(opening).delete()
    else:
        QuestionJob.objects.filter(opening=opening).delete()
    columns.update(model_use=use, basis="")
    stale.check(questions(opening))
