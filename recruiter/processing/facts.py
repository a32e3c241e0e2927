"""Keeps a resume's Fact rows and its index row equal to its cross-check plus the decisions that stand."""

from extraction.claims import Kind
from extraction.document import Document, Notice
from extraction.facts import CrossCheck
from extraction.serialise import to_json
from recruiter.indexing.store import store
from recruiter.models import Decision, Fact, Person, Resume
from recruiter.processing.overlay import Overlay, Standing


def rebuild(resume: Resume, document: Document, checked: CrossCheck) -> None:
    """The caller holds the lock on `resume`."""
    overlay = Overlay(document, checked)
    for decision in resume.decisions.filter(undone_by=None, undoes=None).order_by("id"):
        overlay.apply(decision)

    resume.facts.exclude(key__in=[each.key for each in overlay.standing]).delete()
    rows = Fact.objects.bulk_create(
        [_row(resume, each) for each in overlay.standing],
        update_conflicts=True,
        unique_fields=["resume", "key"],
        update_fields=["entry", "value", "start", "state", "reported", "decision", "record"],
    )

    notices = [*document.notices, *checked.notices, *map(_lost_notice, overlay.lost)]
    resume.notice_records = [to_json(notice) for notice in notices]
    resume.entry_records = [to_json(entry) for entry in sorted(overlay.entries, key=lambda entry: entry.span)]
    resume.revision += 1
    resume.save(update_fields=["notice_records", "entry_records", "revision"])

    store(resume, document, rows)

    # From any of the person's files, so that a covering letter with no name doesn't blank it.
    names = Fact.objects.filter(resume__person=resume.person_id, kind=Kind.NAME)
    name = names.exclude(state=Fact.State.REJECTED).order_by("resume", "start").first()
    Person.objects.filter(pk=resume.person_id).update(name=name.value if name else "")


def _row(resume: Resume, standing: Standing) -> Fact:
    evidence = standing.evidence
    return Fact(
        resume=resume,
        key=standing.key,
        kind=evidence.kind,
        entry=evidence.entry or "",
        value=evidence.value,
        start=evidence.span.start,
        state=standing.state,
        reported=standing.reported,
        decision=standing.decision,
        record=to_json(evidence),
    )


def _lost_notice(decision: Decision) -> Notice:
    message = "A reviewer confirmed text that the latest extraction did not find in the file."
    return Notice("decision-not-located", message, detail=decision.value)
