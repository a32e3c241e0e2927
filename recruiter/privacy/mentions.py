"""Where a person appears in rows that are not their own, which deleting the person would leave behind."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from django.db.models import Q, QuerySet

from extraction.claims import Kind
from recruiter.models import Application, Decision, Fact, Note, Opening, Person, Upload
from recruiter.privacy.names import ERASED, Names


@dataclass
class Mentions:
    """The rows in `uploads`, `notes` and `decisions` are changed to what they will say, and not yet saved."""

    unstored: list[Upload] = field(default_factory=list)  # the person's own files, refused at the door
    uploads: list[Upload] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)  # for what was written with a report
    # Applicants who have the name, or a file or an email with it. They may be the same person.
    alike: dict[int, str] = field(default_factory=dict)


def find(people: Collection[int], within: QuerySet[Opening]) -> Mentions:
    search, found = _Search(people), Mentions()
    others = Application.objects.filter(opening__in=within).exclude(person__in=people)
    named = others.filter(search.hinted("person__name")).values_list("person", "person__name")
    namesakes = {pk for pk, name in named if search.whole.search(name)}
    found.alike = dict.fromkeys(namesakes, "The same name")

    own = Upload.objects.filter(application__person__in=people).exclude(email="")
    emails = set(own.values_list("email", flat=True))
    uploads = Upload.objects.filter(batch__opening__in=within).exclude(application__person__in=people)
    attached = _beside(own)
    found.unstored = list(uploads.filter(attached, resume=None)) if attached else []
    suspects = uploads.filter(search.hinted("name") | search.hinted("email") | Q(email__in=emails))
    # A letter or a certificate may be the person's. A resume with a name of its own is somebody else's.
    entries = Fact.objects.filter(resume__in=suspects.values("resume")).exclude(entry="")
    strangers = set(entries.exclude(resume__person__name="").values_list("resume__person", flat=True))
    for upload in suspects.select_related("batch", "application"):
        opening, before = upload.batch.opening_id, (upload.name, upload.email)
        label = search.in_label(opening).sub(ERASED, upload.name)
        if upload.application is None:
            if label != upload.name and upload not in found.unstored:
                found.unstored.append(upload)
            continue
        owner = upload.application.person_id
        if owner not in namesakes:
            if label != upload.name:
                found.alike[owner] = "A file has their name"
            upload.name, upload.email = label, search.in_prose(opening).sub(ERASED, upload.email)
        if before[1] in emails:
            # An email that brought both people's files is about the erased one in ways that no pattern finds.
            upload.email = ""
        if upload.email != before[1] and owner not in strangers:
            reason = "Attached to the same email" if before[1] in emails else "Its email has their name"
            found.alike.setdefault(owner, reason)
        if (upload.name, upload.email) != before:
            found.uploads.append(upload)

    not_namesakes = others.exclude(person__in=namesakes)
    found.notes = list(_in_notes(search, not_namesakes))
    found.decisions = list(_in_decisions(search, not_namesakes))
    return found


def _in_notes(search: "_Search", among: QuerySet[Application]) -> Iterator[Note]:
    notes = Note.objects.filter(search.hinted("text"), application__in=among)
    for note in notes.select_related("application__person"):
        note.text, changes = search.in_prose(note.application.opening_id).subn(ERASED, note.text)
        if changes:
            yield note


def _in_decisions(search: "_Search", among: QuerySet[Application]) -> Iterator[Decision]:
    decisions = Decision.objects.filter(search.hinted("note"), resume__person__in=among.values("person"))
    for decision in decisions.select_related("resume__person"):
        before = decision.note
        for opening in among.filter(person=decision.resume.person_id).values_list("opening", flat=True):
            decision.note = search.in_prose(opening).sub(ERASED, decision.note)
        if decision.note != before:
            yield decision


class _Search:
    def __init__(self, people: Collection[int]) -> None:
        facts = Fact.objects.filter(resume__person__in=people).exclude(state=Fact.State.REJECTED)
        # A covering letter's first line may pass for a name, and must not be taken out of others' notes.
        surer = facts.filter(Q(kind__in=[Kind.EMAIL, Kind.PHONE]) | ~Q(entry="")).values("resume")
        named = facts.filter(kind=Kind.NAME).values_list("value", flat=True)
        names = Names.of(
            named.filter(resume__in=surer) or named,
            facts.filter(kind=Kind.EMAIL).values_list("value", flat=True),
        )
        self._clues = names.clues
        self._applied_to = set(
            Application.objects.filter(person__in=people).values_list("opening", flat=True)
        )
        # A surname by itself means this person only where they applied, and only if nobody there shares it.
        fellows = Person.objects.filter(applications__opening__in=self._applied_to).exclude(pk__in=people)
        surnames = [each for each in names.surnames if not fellows.filter(name__icontains=each).exists()]
        self.whole = names.pattern()
        self._label, self._prose = names.pattern(surnames), names.pattern(surnames, prose=True)

    def in_label(self, opening: int) -> re.Pattern[str]:
        return self._label if opening in self._applied_to else self.whole

    def in_prose(self, opening: int) -> re.Pattern[str]:
        return self._prose if opening in self._applied_to else self.whole

    def hinted(self, column: str) -> Q:
        return Q(Q(pk__in=[]), *((f"{column}__icontains", clue) for clue in self._clues), _connector=Q.OR)


def _beside(attachments: QuerySet[Upload]) -> Q:
    """An attachment's label begins with that of its email."""
    places = {(batch, name.rpartition("/")[0]) for batch, name in attachments.values_list("batch", "name")}
    return Q(*(Q(batch=batch, name__startswith=f"{email}/") for batch, email in places), _connector=Q.OR)
