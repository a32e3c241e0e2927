"""An application as JSON: in brief for lists, and whole with its facts."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum

from django.http import HttpRequest
from ninja import Field, Schema

from extraction.claims import Kind
from extraction.output import fact_json, notice_json
from recruiter.accounts import permissions
from recruiter.answering.cells import CellQuote
from recruiter.api.values import Account, FileStatus, account, address
from recruiter.applicants import replies
from recruiter.display import masks
from recruiter.grid.cells import ShownCell
from recruiter.grid.rows import Row
from recruiter.indexing.digest import ANOTHER_READING
from recruiter.models import Fact, Finding, ManagerAnswer, Note, Resume, Stage
from recruiter.search.files import File


class ShownFinding(StrEnum):
    """In the words of `ask --json`."""

    FOUND = "found"
    LOOK = "needs-a-look"
    ABSENT = "not-found"
    UNREAD = "not-read"


class Passage(Schema):
    resume_id: int
    quote: str
    start: int
    end: int
    context: str = Field(description="The quote with the words around it.")
    place: str
    doubt: str | None


class Cell(Schema):
    column_id: int
    heading: str
    finding: ShownFinding = Field(description="About the resume, and no judgement of the person.")
    remark: str | None
    decided_by: Account | None = Field(description="Set where a person's answer overrides the machine's.")
    quotes: list[Passage]


class Contact(Schema):
    value: str
    doubt: str | None
    typed: bool = Field(description="The applicant typed it into the apply form. It is not a fact.")


class Answer(Schema):
    """A hiring manager's opinion. It sets no stage."""

    answer: ManagerAnswer
    comment: str
    written_by: Account
    written_at: datetime


class BriefFile(Schema):
    upload_id: int
    resume_id: int
    file: str
    status: FileStatus
    reason: str | None


class BriefApplication(Schema):
    id: int
    opening_id: int
    name: str = Field(description="A number while masked. With no name to trust, that of the latest file.")
    name_is_typed: bool
    masked: bool
    stage: Stage
    received_at: datetime
    emails: list[Contact]
    phones: list[Contact]
    files: Sequence[BriefFile] = Field(description="The latest first.")
    findings: list[Cell]
    answers: list[Answer]
    url: str


class Box(Schema):
    """Fractions of the page, from its top left."""

    page: int
    x0: float
    top: float
    x1: float
    bottom: float


class Flag(Schema):
    code: str
    message: str


class Notice(Flag):
    start: int | None = None
    end: int | None = None


class Quoted(Schema):
    value: str
    quote: str = Field(description="`text[start:end]` of its file, in code points.")
    start: int
    end: int
    boxes: list[Box]
    flags: list[Flag]


class Alternative(Quoted):
    readings: list[str]


class Readings(Schema):
    agree: int
    of: int


class ShownFact(Quoted):
    resume_id: int
    kind: Kind
    entry: str | None
    state: Fact.State = Field(description="Verified means checked against the resume, not that it is true.")
    readings: Readings
    read_by: str
    alternatives: list[Alternative]
    canonical: str | None
    reported: bool


class WholeFile(BriefFile):
    text: str
    notices: list[Notice]


class WholeApplication(BriefApplication):
    files: Sequence[WholeFile] = Field(description="The latest first.")
    facts: list[ShownFact]


def brief(request: HttpRequest, rows: Sequence[Row]) -> list[BriefApplication]:
    answers = replies.answers(permissions.user_of(request), [row.application.pk for row in rows])
    return [_brief(request, row, answers.get(row.application.pk, [])) for row in rows]


def whole(request: HttpRequest, row: Row) -> WholeApplication:
    resumes = Resume.objects.select_related("extraction").in_bulk([file.resume_id for file in row.files])
    files, facts = [], []
    for file in (each for each in row.files if each.resume_id in resumes):  # unless erased a moment ago
        shown = masks.shown_resume(resumes[file.resume_id], masked=row.application.masked)
        notices = [Notice(**notice_json(each)) for each in shown.notices]
        files.append(WholeFile(**dict(_file(file)), text=shown.text, notices=notices))
        facts += [_fact(each) for each in shown.facts if each.state != Fact.State.REJECTED]
    return WholeApplication.model_validate(dict(brief(request, [row])[0]) | {"files": files, "facts": facts})


def passage(quote: CellQuote, files: Sequence[File]) -> Passage:
    # A cell keeps its words with wrapped lines joined. Here they are those of the text, as a fact's are.
    text = next((each.text for each in files if each.resume_id == quote.resume), "")
    words = text[quote.start : quote.end]
    return Passage(
        resume_id=quote.resume,
        quote=words,
        start=quote.start,
        end=quote.end,
        context=quote.text,
        place=quote.place,
        doubt=quote.doubt or None,
    )


def _brief(request: HttpRequest, row: Row, answers: list[Note]) -> BriefApplication:
    application = row.application
    emails = dict.fromkeys(each.email for each in row.typed)
    typed = [Contact(value=each, doubt=None, typed=True) for each in emails]
    return BriefApplication(
        id=application.pk,
        opening_id=application.opening_id,
        name=row.name,
        name_is_typed=row.name_is_typed,
        masked=application.masked,
        stage=Stage(application.stage),
        received_at=application.received_at,
        emails=typed + _contacts(row, Kind.EMAIL),
        phones=_contacts(row, Kind.PHONE),
        files=list(map(_file, row.files)),
        findings=[_cell(each, row.files) for each in row.cells],
        answers=[
            Answer(
                answer=ManagerAnswer(each.answer),
                comment=masks.covered(application, each.text),
                written_by=account(each.written_by),
                written_at=each.written_at,
            )
            for each in answers
        ],
        url=address(request, application.get_absolute_url()),
    )


def _contacts(row: Row, kind: Kind) -> list[Contact]:
    facts = (each for file in row.files for each in file.digest.facts if each.kind == kind)
    found = dict.fromkeys((each.value, each.doubt) for each in facts if each.doubt != ANOTHER_READING)
    return [Contact(value=value, doubt=doubt or None, typed=False) for value, doubt in found]


def _file(file: File) -> BriefFile:
    return BriefFile(
        upload_id=file.upload_id,
        resume_id=file.resume_id,
        file=file.name,
        status=Resume.Status(file.status),
        reason=file.reason if file.status == Resume.Status.REFUSED else None,
    )


def _cell(cell: ShownCell, files: Sequence[File]) -> Cell:
    return Cell(
        column_id=cell.column.pk,
        heading=cell.column.heading,
        finding=ShownFinding[Finding(cell.finding).name],
        remark=cell.remark or None,
        decided_by=account(cell.override.decided_by) if cell.override else None,
        quotes=[passage(each, files) for each in cell.quotes],
    )


def _fact(fact: Fact) -> ShownFact:
    added = {"resume_id": fact.resume_id, "state": fact.state, "reported": fact.reported}
    return ShownFact.model_validate(fact_json(fact.evidence) | added)
