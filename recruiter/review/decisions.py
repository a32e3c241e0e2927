"""What people do about facts: report, accept, correct, reject, add and undo."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from extraction.claims import Kind
from extraction.document import Span
from extraction.serialise import to_json
from extraction.values import value_of
from recruiter.models import Decision, Fact, Parse, Resume, log
from recruiter.processing import facts
from recruiter.processing.anchors import Anchor

LONGEST_QUOTE = 500
ENTRY_ANCHOR_LENGTH = 60


class ReviewError(Exception):
    """Nothing was saved. The message is for the reviewer."""


def report(user: User, fact: Fact, version: str, note: str) -> Decision:
    with _deciding(fact.resume_id) as draft:
        return draft.decide(user, Decision.Action.REPORT, fact, version, note=note)


def reject(user: User, fact: Fact, version: str) -> Decision:
    with _deciding(fact.resume_id) as draft:
        return draft.decide(user, Decision.Action.REJECT, fact, version)


def accept(user: User, fact: Fact, version: str, choice: int = 0) -> Decision:
    """`choice` is 0 for the value shown, or counts the competing values from 1."""
    with _deciding(fact.resume_id) as draft:
        draft.check_unchanged(fact, version)
        evidence = fact.evidence
        if not 0 <= choice <= len(evidence.alternatives):
            raise ReviewError("This fact has no such reading.")
        chosen = evidence.alternatives[choice - 1] if choice else evidence
        if choice and evidence.kind.is_date:
            # The other reading may have taken these words for another kind of fact.
            draft.selection(evidence.kind, chosen.span, chosen.quote)
        return draft.decide(
            user, Decision.Action.ACCEPT, fact, version, confirmed=(chosen.span, chosen.value)
        )


def correct(user: User, fact: Fact, version: str, span: Span, quote: str) -> Decision:
    with _deciding(fact.resume_id) as draft:
        confirmed = draft.selection(Kind(fact.kind), span, quote)
        return draft.decide(user, Decision.Action.CORRECT, fact, version, confirmed=confirmed)


def add(user: User, resume: Resume, kind: Kind, span: Span, quote: str, entry: str = "") -> Decision:
    """A field goes to the job or degree named by `entry`, else to the one around it, else to a new one."""
    with _deciding(resume.pk) as draft:
        span, value = draft.selection(kind, span, quote)
        entry = draft.entry_for(kind, span, entry)
        existing = draft.resume.facts.filter(kind=kind).exclude(state=Fact.State.REJECTED)
        for other in existing.filter(entry=entry) if kind.entry_type else existing:
            if kind.entry_type or kind == Kind.NAME or other.evidence.span.overlaps(span):
                raise ReviewError(f"There is such a fact already: “{other.value}”. Correct that one instead.")
        return draft.resume.decisions.create(
            action=Decision.Action.ADD,
            kind=kind,
            value=value,
            result=draft.anchor(span),
            entry=draft.entry_anchor(entry),
            decided_by=user,
        )


def undo(user: User, decision: Decision) -> Decision:
    with _deciding(decision.resume_id) as draft:
        if decision.decided_by_id != user.pk:
            raise ReviewError("Only the person who made a decision can undo it.")
        if not draft.resume.facts.filter(decision=decision).exists():
            raise ReviewError("This decision was undone already, or a later one has replaced it.")
        return draft.resume.decisions.create(
            action=Decision.Action.UNDO,
            kind=decision.kind,
            value=decision.value,
            undoes=decision,
            decided_by=user,
        )


def last_undoable(user: User) -> Decision | None:
    return Decision.objects.filter(decided_by=user, facts__isnull=False).first()


@contextmanager
def _deciding(resume_id: int) -> Iterator["_Draft"]:
    with transaction.atomic():
        resume = Resume.objects.select_for_update().get(pk=resume_id)
        parse = Parse.objects.get(pk=resume.extraction_id)
        document = parse.document
        yield _Draft(resume, document.text)
        facts.rebuild(resume, document, parse.cross_check)
        made = resume.decisions.select_related("decided_by").latest("pk")
        log.record(
            log.Action.DECIDED_ON_FACT,
            made.decided_by,
            resume=resume.pk,
            decision=made.action,
            kind=made.kind,
        )


class _Draft:
    """A decision in the making, with the resume locked."""

    def __init__(self, resume: Resume, text: str) -> None:
        self.resume = resume
        self.text = text

    def decide(
        self,
        user: User,
        action: Decision.Action,
        fact: Fact,
        version: str,
        *,
        confirmed: tuple[Span, str] | None = None,
        note: str = "",
    ) -> Decision:
        self.check_unchanged(fact, version)
        return self.resume.decisions.create(
            action=action,
            kind=fact.kind,
            value=confirmed[1] if confirmed else fact.value,
            target=self.anchor(fact.evidence.span),
            result=self.anchor(confirmed[0]) if confirmed else None,
            entry=self.entry_anchor(fact.entry) if fact.evidence.kind.entry_type else None,
            note=note,
            decided_by=user,
        )

    def check_unchanged(self, fact: Fact, version: str) -> None:
        current = self.resume.facts.filter(pk=fact.pk).first()
        if current and current.version == fact.version == version:
            return
        if current and current.decision:
            done = current.decision.get_action_display().lower()
            raise ReviewError(f"Not saved: {current.decision.decided_by} has {done} this fact meanwhile.")
        raise ReviewError("Not saved: this fact has changed meanwhile. Look at it again.")

    def selection(self, kind: Kind, span: Span, quote: str) -> tuple[Span, str]:
        """Selected text, trimmed, with the value that follows from it."""
        selected = self.text[span.start : span.end]
        if not quote.strip():
            raise ReviewError("Select the words in the resume's text first.")
        # Browsers send a line break as CR LF.
        if not 0 <= span.start < span.end <= len(self.text) or selected.split() != quote.split():
            raise ReviewError("Not saved: the resume's text has changed meanwhile. Select the words again.")
        if len(selected) > LONGEST_QUOTE:
            raise ReviewError(f"Select at most {LONGEST_QUOTE} characters.")
        start = span.end - len(selected.lstrip())
        selected = selected.strip()
        value = value_of(kind, selected)
        if not value:
            wanted = "a date" if kind.is_date else "this kind of fact"
            raise ReviewError(f"“{selected}” cannot be read as {wanted}. Select only the words that give it.")
        return Span(start, start + len(selected)), value

    def entry_for(self, kind: Kind, span: Span, chosen: str) -> str:
        entries = [entry for entry in self.resume.entries if entry.type == kind.entry_type]
        around = next((entry.key for entry in entries if entry.span.overlaps(span)), "")
        if not (chosen and kind.entry_type):
            return around
        if chosen not in [entry.key for entry in entries]:
            raise ReviewError("A job's field needs a job, and a degree's field a degree.")
        return chosen

    def anchor(self, span: Span) -> Any:
        return to_json(Anchor.at(self.text, span))

    def entry_anchor(self, key: str) -> Any:
        for entry in self.resume.entries:
            if entry.key == key:
                start, end = entry.span
                return self.anchor(Span(start, min(end, start + ENTRY_ANCHOR_LENGTH)))
        return None
