"""What people do about facts: report, accept, correct, reject, add and undo."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from extraction.claims import Entry, Kind
from extraction.document import Document, Span
from extraction.serialise import to_json
from extraction.values import value_at
from recruiter.accounts import permissions
from recruiter.models import Decision, Fact, LostDecision, Parse, Resume, log
from recruiter.processing import facts
from recruiter.processing.anchors import Anchor
from recruiter.processing.overlay import head_of

LONGEST_QUOTE = 500
FEWEST_PHONE_DIGITS = 5
_WANTED = {Kind.EMAIL: "an email address", Kind.PHONE: "a phone number", Kind.LINK: "a link"}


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
        if choice and (evidence.kind.is_date or evidence.kind in (Kind.EMAIL, Kind.PHONE, Kind.LINK)):
            # The other reading may have taken these words for another kind of fact.
            draft.selection(evidence.kind, chosen.span, chosen.quote)
        return draft.decide(
            user, Decision.Action.ACCEPT, fact, version, confirmed=(chosen.span, chosen.value)
        )


@transaction.atomic
def accept_together(user: User, resume: Resume, versions: Mapping[int, str]) -> list[Decision]:
    """Accepts each of these facts as it is shown, or none of them. `versions` is by the facts' ids."""
    shown = list(resume.facts.filter(pk__in=versions))
    if len(shown) < len(versions):
        raise ReviewError("Not saved: this entry has changed meanwhile. Look at it again.")
    return [accept(user, fact, versions[fact.pk]) for fact in shown]


def correct(user: User, fact: Fact, version: str, span: Span, quote: str) -> Decision:
    with _deciding(fact.resume_id) as draft:
        confirmed = draft.selection(Kind(fact.kind), span, quote)
        return draft.decide(user, Decision.Action.CORRECT, fact, version, confirmed=confirmed)


def add(user: User, resume: Resume, kind: Kind, span: Span, quote: str, entry: str = "") -> Decision:
    """A field goes to the job or degree named by `entry`, else to one at its place, else to a new one."""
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
            key=f"{kind}:{entry}" if entry else "",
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


@transaction.atomic
def dismiss(user: User, lost: LostDecision) -> None:
    if LostDecision.objects.filter(pk=lost.pk, dismissed=False).update(dismissed=True):
        log.record(log.Action.DISMISSED_DECISION, user, resume=lost.decision.resume_id)


def last_undoable(user: User) -> Decision | None:
    own = Decision.objects.filter(decided_by=user, resume__in=permissions.resumes(user))
    return own.filter(facts__isnull=False).first()


@contextmanager
def _deciding(resume_id: int) -> Iterator["_Draft"]:
    with transaction.atomic():
        resume = Resume.objects.select_for_update().filter(pk=resume_id).first()
        if resume is None:
            raise ReviewError("Not saved: this resume was erased meanwhile.")
        parse = Parse.objects.get(pk=resume.extraction_id)
        document = parse.document
        draft = _Draft(resume, document)
        yield draft
        facts.rebuild(resume, document, parse.cross_check)
        made = resume.decisions.select_related("decided_by").latest("pk")
        draft.check_outcome(made)
        log.record(
            log.Action.DECIDED_ON_FACT,
            made.decided_by,
            resume=resume.pk,
            decision=made.action,
            kind=made.kind,
        )


class _Draft:
    """A decision in the making, with the resume locked."""

    def __init__(self, resume: Resume, document: Document) -> None:
        self.resume, self.document, self.text = resume, document, document.text
        self.shown: Fact | None = None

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
        self.shown = fact
        return self.resume.decisions.create(
            action=action,
            kind=fact.kind,
            value=confirmed[1] if confirmed else fact.value,
            target=self.anchor(fact.evidence.span),
            result=self.anchor(confirmed[0]) if confirmed else None,
            entry=self.entry_anchor(fact.entry) if fact.evidence.kind.entry_type else None,
            key=fact.key,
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

    def check_outcome(self, made: Decision) -> None:
        """Raises, and so saves nothing, unless the decision is on the fact that was shown and makes sense."""
        if made.undoes_id:
            return
        decided = made.facts.first()
        if decided is None or (self.shown and decided.pk != self.shown.pk):
            raise ReviewError("Not saved: this fact cannot be told from another with the same words.")
        kind = Kind(decided.kind)
        if made.result and kind.is_date:
            standing = self.resume.facts.filter(entry=decided.entry).exclude(state=Fact.State.REJECTED)
            values = dict(standing.values_list("kind", "value"))
            _check_order(values.get(f"{kind.entry_type}.start"), values.get(f"{kind.entry_type}.end"))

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
        span = Span(start, start + len(selected))
        value = value_at(self.document, kind, span)
        if not value or (kind == Kind.PHONE and sum(map(str.isdigit, value)) < FEWEST_PHONE_DIGITS):
            wanted = "a date" if kind.is_date else _WANTED.get(kind, "this kind of fact")
            raise ReviewError(f"“{selected}” cannot be read as {wanted}. Select only the words that give it.")
        return span, value

    def entry_for(self, kind: Kind, span: Span, chosen: str) -> str:
        entries = [entry for entry in self.resume.entries if entry.type == kind.entry_type]
        if not (chosen and kind.entry_type):
            around = [entry for entry in entries if entry.span.overlaps(span)]
            around = around or [entry for entry in entries if self._continues(entry, kind, span)]
            return max(around, key=lambda entry: entry.span.start).key if around else ""
        if chosen not in [entry.key for entry in entries]:
            raise ReviewError("A job's field needs a job, and a degree's field a degree.")
        return chosen

    def _continues(self, entry: Entry, kind: Kind, span: Span) -> bool:
        """Whether a person began this entry on the same or a neighbouring line, and it lacks the field."""
        fields = self.resume.facts.filter(entry=entry.key, kind__startswith=entry.type)
        return not fields.filter(Q(kind=kind) | ~Q(state=Fact.State.CONFIRMED)).exists() and any(
            self.text[min(span.end, other.end) : max(span.start, other.start)].count("\n") <= 1
            for other in (each.evidence.span for each in fields)
        )

    def anchor(self, span: Span) -> Any:
        return to_json(Anchor.at(self.text, span))

    def entry_anchor(self, key: str) -> Any:
        return next((self.anchor(head_of(entry)) for entry in self.resume.entries if entry.key == key), None)


def _check_order(start: str | None, end: str | None) -> None:
    if start == "present":
        raise ReviewError("Not saved: “present” can only be an end.")
    # A year alone is compared with the other's year.
    if start and end and start[: len(end)] > end[: len(start)]:
        raise ReviewError(
            f"Not saved: the start, {start}, would be after the end, {end}. Put the other date right first."
        )
