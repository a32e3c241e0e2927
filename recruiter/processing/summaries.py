"""Takes an extraction's figures for the dashboard."""

from collections import Counter
from collections.abc import Sequence

from extraction.facts import CrossCheck, State
from extraction.llm.endpoint import ModelRun
from recruiter.models import Extraction, KindCount, Summary
from recruiter.processing import spot_checks


def summarise(extraction: Extraction, checked: CrossCheck, runs: Sequence[ModelRun] = ()) -> None:
    """Saves the figures. Call it in the transaction that ends the last job, after the facts are saved."""
    flagged = [fact for fact in checked.facts if fact.state is State.UNSTABLE]
    names = {run.reading.name for run in runs}
    summary = Summary.objects.create(
        extraction=extraction,
        model=", ".join(dict.fromkeys(run.reading.model for run in runs if run.reading.model)),
        seconds=extraction.seconds + sum(run.seconds for run in runs),
        runs=len(runs),
        failed_runs=sum(run.reading.failure is not None for run in runs),
        prompt_tokens=sum(run.prompt_tokens or 0 for run in runs) or None,
        reply_tokens=sum(run.reply_tokens or 0 for run in runs) or None,
        claims=sum(len(run.reading.claims) for run in runs),
        discards=Counter(discard.code for discard in checked.discards if discard.reading in names),
        flagged=[(fact.kind, fact.span.start) for fact in flagged],
    )
    unstable = Counter(fact.kind for fact in flagged)
    KindCount.objects.bulk_create(
        KindCount(summary=summary, kind=kind, facts=count, flagged=unstable[kind])
        for kind, count in Counter(fact.kind for fact in checked.facts).items()
    )
    spot_checks.draw(summary)
