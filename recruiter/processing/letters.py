"""Gives a letter to the applicant whose resume it was sent with."""

from django.db import transaction
from django.db.models import Q, QuerySet

from extraction.claims import Kind
from extraction.vocabulary import fold
from recruiter.indexing import masks
from recruiter.models import Application, Distinction, Fact, Person, Resume, SetAside, Stage, Upload

_SIGNATURE = 200  # characters at the end of a letter


def attach(resume: Resume) -> None:
    """After any file is read, since the letter and the resume may be read in either order."""
    letters = Upload.objects.filter(
        batch__uploads__resume=resume, duplicate_of=None, resume__set_aside__kind=SetAside.Kind.LETTER
    )
    if not letters.exists():
        return
    own = resume.uploads.exclude(email="").values("email")
    related = Q(resume=resume) | Q(email__in=own)
    if name := resume.facts.filter(kind=Kind.NAME).values_list("value", flat=True).first():
        related |= Q(resume__extraction__text__icontains=name)
    for letter in letters.filter(related).select_related("resume__extraction"):
        if owner := _owner(letter):
            _move(letter, owner)


def _owner(letter: Upload) -> Upload | None:
    """The one resume in the letter's email, or else the one in its batch whose name it is signed with."""
    assert letter.resume
    others = letter.batch.uploads.filter(email=letter.email, resume__isnull=False, resume__set_aside=None)
    if letter.email and others.filter(resume__status=Resume.Status.WAITING).exists():
        return None
    others = others.filter(resume__status=Resume.Status.READ)
    if not letter.email or len(_applications(others)) > 1:
        ending = letter.resume.extraction.text[-_SIGNATURE:] if letter.resume.extraction else ""
        lines = {fold(line.strip(" ,.")) for line in ending.replace("\t", "\n").split("\n")}
        names = Fact.objects.filter(kind=Kind.NAME, resume__in=others.values("resume"))
        others = others.filter(
            resume__in=[pk for pk, name in names.values_list("resume", "value") if fold(name) in lines]
        )
    return others.first() if len(_applications(others)) == 1 else None


def _applications(uploads: QuerySet[Upload]) -> set[int | None]:
    return set(uploads.values_list("application", flat=True))


@transaction.atomic
def _move(letter: Upload, owner: Upload) -> None:
    # In the order in which a merge locks them.
    list(Resume.objects.filter(pk__in=[letter.resume_id, owner.resume_id]).select_for_update().order_by("pk"))
    people = Person.objects.filter(resumes__in=[letter.resume_id, owner.resume_id]).values("pk")
    list(Person.objects.filter(pk__in=people).select_for_update().order_by("pk"))
    going, kept = (
        Application.objects.filter(uploads=each.pk).select_for_update(of=["self"]).first()
        for each in (letter, owner)
    )
    if going and kept and going != kept and _is_untouched(going, letter):
        going.uploads.update(application=kept)
        Resume.objects.filter(uploads=letter).update(person=kept.person_id)
        going.person.delete()
        masks.update(kept.person_id)


def _is_untouched(application: Application, letter: Upload) -> bool:
    """Whether the applicant is this letter and nothing else, so that no person's work is lost or undone."""
    person = application.person_id
    return application.stage == Stage.NEW and not (
        Upload.objects.filter(resume__person=person).exclude(pk=letter.pk).exists()
        or application.notes.exists()
        or application.shares.exists()
        or letter.pending_shares.exists()
        or application.stage_changes.exists()
        or application.overrides.exists()
        or Distinction.objects.filter(Q(first=person) | Q(second=person)).exists()
    )
