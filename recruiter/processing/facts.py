"""Keeps a resume's Fact rows and its index row equal to its cross-check plus the decisions that stand."""

import json

from django.db import connection

from extraction.document import Document, Notice
from extraction.facts import CrossCheck
from extraction.serialise import to_json
from recruiter.indexing import masks
from recruiter.indexing.store import store
from recruiter.models import Decision, LostDecision, Resume
from recruiter.processing.overlay import Overlay, Standing

_COLUMNS = ("entry", "value", "start", "state", "reported", "decision_id", "record")
# Through `bulk_create`, saving the facts took a tenth of a batch's time.
_SAVE = f"""
    INSERT INTO recruiter_fact (resume_id, key, kind, {", ".join(_COLUMNS)})
    SELECT resume_id, key, kind, {", ".join(_COLUMNS)} FROM json_populate_recordset(NULL::recruiter_fact, %s)
    ON CONFLICT (resume_id, key) DO UPDATE SET {", ".join(f"{c} = excluded.{c}" for c in _COLUMNS)}"""
# From any of the person's files, so that a covering letter with no name doesn't blank it. No name is
# better than a wrong one, so an unstable one does not count. One typed with a file goes before its own.
_NAME = """
    UPDATE recruiter_person AS person SET (name, name_is_typed) = (
        SELECT value, typed FROM (
            SELECT value, false AS typed, name_priority, resume_id, start
            FROM recruiter_fact JOIN recruiter_resume AS resume ON resume.id = resume_id
            WHERE person_id = person.id AND kind = 'name' AND state IN ('verified', 'confirmed')
            UNION ALL SELECT name, true, name_priority, resume_id, -1
            FROM recruiter_submission JOIN recruiter_resume AS resume ON resume.id = resume_id
            WHERE person_id = person.id
            UNION ALL SELECT '', false, -1, 0, 0
        ) AS names ORDER BY name_priority DESC, resume_id, start LIMIT 1
    ) WHERE id = %s"""


def rebuild(resume: Resume, document: Document, checked: CrossCheck, *, is_first: bool = False) -> None:
    """Saves `resume` too, which the caller has locked. A first extraction has no earlier facts."""
    overlay = Overlay(document, checked)
    if not is_first:
        for decision in resume.decisions.filter(undone_by=None, undoes=None).order_by("id"):
            overlay.apply(decision)
        resume.facts.exclude(key__in=[each.key for each in overlay.standing]).delete()
        LostDecision.objects.filter(decision__resume=resume).exclude(decision__in=overlay.lost).delete()
        lost = (LostDecision(decision=each) for each in overlay.lost)
        LostDecision.objects.bulk_create(lost, ignore_conflicts=True)
    with connection.cursor() as cursor:
        cursor.execute(_SAVE, [json.dumps([_row(resume, each) for each in overlay.standing])])

    notices = [
        *document.notices,
        *checked.notices,
        *(_lost_notice(each) for each in overlay.lost if each.result),
    ]
    resume.notice_records = [to_json(notice) for notice in notices]
    resume.entry_records = [to_json(entry) for entry in sorted(overlay.entries, key=lambda entry: entry.span)]
    resume.revision += 1
    resume.save()

    store(resume, document, overlay.standing)
    update_name(resume.person_id)


def update_name(person_id: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(_NAME, [person_id])
    masks.update(person_id)


def _row(resume: Resume, standing: Standing) -> dict[str, object]:
    evidence = standing.evidence
    return {
        "resume_id": resume.pk,
        "key": standing.key,
        "kind": evidence.kind,
        "entry": evidence.entry or "",
        "value": evidence.value,
        "start": evidence.span.start,
        "state": standing.state,
        "reported": standing.reported,
        "decision_id": standing.decision and standing.decision.pk,
        "record": to_json(evidence),
    }


def _lost_notice(decision: Decision) -> Notice:
    message = "A reviewer confirmed text that the latest extraction did not find in the file."
    return Notice("decision-not-located", message, detail=decision.value)
