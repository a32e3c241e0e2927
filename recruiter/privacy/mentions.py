"""Where a person may appear in rows that are not their own, which deleting the person would leave behind."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from django.db.models import F, Model, Q, QuerySet

from extraction.claims import Kind
from recruiter.applicants.names import display_name
from recruiter.models import (
    MASKED,
    Application,
    Decision,
    Fact,
    FormerShare,
    Mail,
    Note,
    Opening,
    PendingShare,
    Resume,
    Share,
    Submission,
    Upload,
)
from recruiter.privacy import waiting_mail
from recruiter.privacy.identifiers import Hit, Identifiers
from recruiter.privacy.names import ERASED

AROUND = 60  # characters of context


@dataclass
class Mention:
    """Some words of a text. Many rows may have that text, as the files of one ZIP have its name."""

    place: str
    text: str
    hit: Hit
    column: str  # empty for what goes whole: waiting mail, or the line of a file that was never stored
    rows: list[Model] = field(default_factory=list)

    @property
    def key(self) -> str:
        """Changes with the text, so that a tick is never for words that were not shown."""
        seen = (self.rows[0]._meta.label, self.rows[0].pk, self.column, self.text, self.hit[:2])
        return hashlib.sha256(repr(seen).encode()).hexdigest()[:16]

    @property
    def excerpt(self) -> tuple[str, str, str]:
        start, end, _ = self.hit
        words = self.text[start:end]
        shown = words if len(words) <= 3 * AROUND else f"{words[: 3 * AROUND]}…"
        if any(map(_is_masked, self.rows)):  # the words around may name the applicant whose record it is
            return "", shown, ""
        return self.text[max(start - AROUND, 0) : start], shown, self.text[end : end + AROUND]


class Search:
    def __init__(
        self, people: Collection[int], within: QuerySet[Opening], mail: QuerySet[Mail] | None = None
    ) -> None:
        self._mail = Mail.objects.none() if mail is None else mail
        self._people, self._identifiers = people, Identifiers(people)
        self._others = Application.objects.filter(opening__in=within).exclude(person__in=people)
        self._own = Upload.objects.filter(application__person__in=people).exclude(email="")
        self._emails = set(self._own.values_list("email", flat=True))
        hinted, beside = self._identifiers.hinted, _beside(self._own)
        uploads = Upload.objects.filter(batch__opening__in=within).exclude(application__person__in=people)
        self._unstored_attachments = set(uploads.filter(beside, resume=None)) if beside else set()
        suspects = uploads.filter(hinted("name") | hinted("email") | Q(email__in=self._emails) | beside)
        self._uploads = list(
            suspects.exclude(name="").select_related("batch__opening", "application__person")
        )
        names = Fact.objects.filter(
            hinted("value"), kind=Kind.NAME, resume__person__in=self._others.values("person")
        )
        typed = Submission.objects.filter(hinted("name"), resume__person__in=self._others.values("person"))
        self._namesakes = {
            person
            for person, name in (
                *names.exclude(state=Fact.State.REJECTED).values_list("resume__person", "value"),
                *typed.values_list("resume__person", "name"),
            )
            if self._identifiers.whole.search(name)
        }

    def alike(self) -> dict[int, str]:
        """Applicants who have the name, or a file or an email with it. They may be the same person."""
        found, whole = dict.fromkeys(self._namesakes, "The same name"), self._identifiers.whole
        # A letter or a certificate may be the person's. A resume with a name of its own is somebody else's.
        entries = Fact.objects.filter(resume__in=[each.resume_id for each in self._uploads]).exclude(entry="")
        resumes = set(entries.values_list("resume__person", flat=True))
        for upload in self._uploads:
            if upload.application is None:
                continue
            owner = upload.application.person
            is_stranger = bool(owner.name) and owner.pk in resumes
            in_part = not owner.name and self._identifiers.names.surnames.search(upload.sent_name)
            if whole.search(upload.name if owner.pk not in resumes else upload.sent_name) or in_part:
                found.setdefault(owner.pk, "A file has their name")
            elif upload.email in self._emails and not is_stranger:
                found.setdefault(owner.pk, "Attached to the same email")
            elif whole.search(upload.email) and not is_stranger:
                found.setdefault(owner.pk, "Its email has their name")
        return found

    def mentions(self) -> list[Mention]:
        """The sure ones first."""
        found = [
            *self._in_notes(),
            *self._in_cover_messages(),
            *self._in_reports(),
            *self._in_labels(),
            *self._in_emails(),
            *self._in_waiting_mail(),
        ]
        return sorted(found, key=lambda mention: not mention.hit.sure)

    def other_resumes(self) -> QuerySet[Resume]:
        """Other people's own files are never changed, though they may name a referee or a colleague."""
        named = Q(
            Q(pk__in=[]),
            *(("extraction__text__icontains", each) for each in self._identifiers.names.printed),
            _connector=Q.OR,
        )
        return Resume.objects.filter(named, person__in=self._others.values("person"))

    def _hits(self, text: str, about: Collection[int | None]) -> list[Hit]:
        """In a namesake's own rows, the name is likelier to be theirs."""
        is_doubtful = not self._namesakes.isdisjoint(about)
        return [hit._replace(sure=hit.sure and not is_doubtful) for hit in self._identifiers.hits(text)]

    def _in_notes(self) -> Iterator[Mention]:
        notes = Note.objects.filter(self._identifiers.hinted("text"), application__in=self._others)
        for note in notes.select_related("application__person").order_by("pk"):
            for hit in self._hits(note.text, [note.application.person_id]):
                yield Mention(f"A note on {display_name(note.application)}", note.text, hit, "text", [note])

    def _in_cover_messages(self) -> Iterator[Mention]:
        """Each applicant who was shared with a message has a copy of it."""
        copies: dict[str, list[Model]] = defaultdict(list)
        about = defaultdict(set)
        places: dict[type[Model], str] = {
            Share: "application",
            FormerShare: "former__application",
            PendingShare: "upload__application",
        }
        for model, path in places.items():
            shares = model._default_manager.filter(
                self._identifiers.hinted("message"), **{f"{path}__in": self._others}
            )
            for share in shares.annotate(text=F("message"), person=F(f"{path}__person")).order_by("pk"):
                copies[share.text].append(share)
                about[share.text].add(share.person)
        for text, rows in copies.items():
            for hit in self._hits(text, about[text]):
                yield Mention("A cover message to a hiring manager", text, hit, "message", list(rows))

    def _in_reports(self) -> Iterator[Mention]:
        reports = Decision.objects.filter(
            self._identifiers.hinted("note"), resume__person__in=self._others.values("person")
        )
        for report in reports.order_by("pk"):
            about = self._others.filter(person__resumes=report.resume_id)[0]
            for hit in self._hits(report.note, [about.person_id]):
                yield Mention(
                    f"A report on a fact of {display_name(about)}", report.note, hit, "note", [report]
                )

    def _in_labels(self) -> Iterator[Mention]:
        folders: dict[tuple[int, str, Hit], list[Upload]] = defaultdict(list)
        for upload in self._uploads:
            ledger, folder_ends = f"in {upload.batch.opening}", upload.name.rfind("/")
            hits = self._hits(upload.name, _owners([upload]))
            own = [hit for hit in hits if hit.end > folder_ends]
            if upload.application is None and (own or upload in self._unstored_attachments):
                sure = upload in self._unstored_attachments or any(hit.sure for hit in own)
                line = Hit(0, len(upload.name), sure)
                yield Mention(f"The line of a refused file {ledger}", upload.name, line, "", [upload])
            else:
                yield from (
                    Mention(f"A file’s name {ledger}", upload.name, hit, "name", [upload]) for hit in own
                )
            for hit in (hit for hit in hits if hit not in own):
                folders[upload.batch_id, upload.name[: upload.name.index("/", hit.end)], hit].append(upload)
        for (_, folder, hit), inside in folders.items():
            place = f"A folder, ZIP or email in {inside[0].batch.opening}, with {len(inside):,} of its files"
            yield Mention(place, folder, hit, "name", list(inside))

    def _in_emails(self) -> Iterator[Mention]:
        attached = defaultdict(list)
        for upload in self._uploads:
            attached[upload.email].append(upload)
        for email, uploads in attached.items():
            place = f"The email that brought {uploads[0].file_name}"
            # An email that brought their file too is about them in ways that no pattern finds.
            hits = (
                [Hit(0, len(email), True)] if email in self._emails else self._hits(email, _owners(uploads))
            )
            yield from (Mention(place, email, hit, "email", list(uploads)) for hit in hits)

    def _in_waiting_mail(self) -> Iterator[Mention]:
        """It goes whole. One that may be someone else's application too is therefore never sure."""
        theirs = set(waiting_mail.of(self._people).values_list("pk", flat=True))
        theirs_alone = set(waiting_mail.only_of(self._people).values_list("pk", flat=True))
        hinted = self._identifiers.hinted
        suspects = self._mail.filter(Q(pk__in=theirs) | hinted("text") | hinted("file_names"))
        for mail in suspects.order_by("pk"):
            text = "\n".join([mail.text or mail.sender, *mail.file_names])
            if mail.pk in theirs or self._identifiers.hits(text):
                place = f"{mail}, which waits in the mailbox, with its files"
                yield Mention(place, text, Hit(0, len(text), mail.pk in theirs_alone), "", [mail])


def _is_masked(row: Model) -> bool:
    match row:
        case Upload():
            return row.masked
        case Note() | Share():
            return row.application.masked
        case FormerShare():
            return row.former.application.masked
        case PendingShare():
            return row.upload.masked
        case Decision():
            return Application.objects.filter(MASKED, uploads__resume=row.resume_id).exists()
    return False


def take_out(mentions: Iterable[Mention]) -> None:
    """From the end of each text to its start, so that the other places in it stay where they are."""
    changed: dict[tuple[type[Model], str], set[Model]] = defaultdict(set)
    for mention in sorted(mentions, key=lambda each: -each.hit.start):
        for row in mention.rows:
            text, (start, end, _) = getattr(row, mention.column), mention.hit
            left = text[:start] + ERASED + text[end:]
            setattr(row, mention.column, "" if (mention.column, left) == ("email", ERASED) else left)
            changed[type(row), mention.column].add(row)
    for (model, column), rows in changed.items():
        model._default_manager.bulk_update(rows, [column], batch_size=500)


def _owners(uploads: Iterable[Upload]) -> set[int | None]:
    return {each.application.person_id for each in uploads if each.application}


def _beside(attachments: QuerySet[Upload]) -> Q:
    """An attachment's label begins with that of its email."""
    places = {(batch, name.rpartition("/")[0]) for batch, name in attachments.values_list("batch", "name")}
    return Q(*(Q(batch=batch, name__startswith=f"{email}/") for batch, email in places), _connector=Q.OR)
