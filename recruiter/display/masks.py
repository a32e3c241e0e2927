"""A resume as it may be shown: whole, or covered for a masked applicant."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from extraction.document import Document, Notice
from extraction.masking.text import cover, cover_free_text
from recruiter.indexing import masks
from recruiter.models import Application, Fact, Mask, Resume, Submission

NO_ORIGINAL = "The applicant is masked. A recruiter can reveal them."


@dataclass(frozen=True)
class ShownResume:
    resume: Resume
    masked: bool

    @cached_property
    def mask(self) -> Mask:
        """An empty one, which lets nothing be seen, for a resume that is not read or is gone."""
        return masks.of([self.resume.pk]).get(self.resume.pk) or Mask(text="", names=[], span_records=[])

    @property
    def text(self) -> str:
        if self.masked:
            return self.mask.text
        return self.resume.extraction.text if self.resume.extraction else ""

    @cached_property
    def facts(self) -> list[Fact]:
        facts = self.resume.facts.all()
        return list(masks.covered_facts(facts, self.text) if self.masked else facts)

    @property
    def notices(self) -> list[Notice]:
        """A notice's detail is text that is not on the page, so no reader has looked for names in it."""
        return [replace(each, detail="") if self.masked else each for each in self.resume.notices]

    def document(self, stored: Document) -> Document:
        return covered_document(stored, self.text) if self.masked else stored

    def fits(self, stored: Document) -> bool:
        """Whether the mask was made from this text. The file may have been read again a moment ago."""
        return cover(stored.text, self.mask.spans) == self.mask.text


def shown_resume(resume: Resume, *, masked: bool) -> ShownResume:
    return ShownResume(resume, masked)


def covered_document(stored: Document, text: str) -> Document:
    """With none of its own words, so that it is safe even if the file was read again a moment ago."""
    return replace(stored, text=text, links=(), notices=())


def covered(application: Application, text: str) -> str:
    """What someone typed about an applicant, such as a note, without a masked one's name and contacts."""
    return covered_for_all([application], text)


def covered_for_all(applications: Iterable[Application], text: str) -> str:
    """For a text that is about several. The same few queries, however many they are."""
    masked = [each for each in applications if each.masked] if text else []
    if not masked:
        return text
    resumes = list(Resume.objects.filter(uploads__application__in=masked).values_list("pk", flat=True))
    typed = Submission.objects.filter(resume__in=resumes).values_list("name", flat=True)
    read = (name for mask in masks.of(resumes).values() for name in mask.names)
    return cover_free_text(text, {*(each.person.name for each in masked), *typed, *read} - {""})
