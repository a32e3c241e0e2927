"""The columns that a spreadsheet has only when they are asked for."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from django.contrib.auth.models import User
from django.db.models import TextChoices
from django.utils import timezone

from extraction.claims import EntryType
from recruiter.accounts import permissions
from recruiter.accounts.names import name_of
from recruiter.applicants import replies
from recruiter.display.masks import covered
from recruiter.grid.rows import Row
from recruiter.models import Note

# Excel holds 32,767 UTF-16 units in a cell. Opening a CSV, it spills the rest into new rows.
LONGEST_CELL = 32_000
CUT_OFF = "… (cut off here; the rest is in Verbatim)"


class Extra(TextChoices):
    NOTES = "notes", "Notes"
    ANSWERS = "answers", "Managers’ answers"
    JOBS = "jobs", "Work history"


def extra_cells(user: User, rows: Sequence[Row], extras: Sequence[Extra]) -> list[list[str]]:
    """For each row, a cell for each of `extras`. They hold what the user may read on the pages."""
    columns = [_COLUMNS[extra](user, rows) for extra in extras]
    return [[fitted(column[at]) for column in columns] for at in range(len(rows))]


def fitted(text: str) -> str:
    kept = text.encode("utf-16-le")[: 2 * LONGEST_CELL].decode("utf-16-le", "ignore")
    return text if kept == text else kept + CUT_OFF


def _notes(user: User, rows: Sequence[Row]) -> list[str]:
    notes = permissions.notes(user).filter(application__in=[row.application.pk for row in rows], answer="")
    own = defaultdict(list)
    for note in notes.select_related("written_by"):
        own[note.application_id].append(note)
    return [_written(row, own[row.application.pk]) for row in rows]


def _answers(user: User, rows: Sequence[Row]) -> list[str]:
    own = replies.answers(user, [row.application.pk for row in rows])
    return [_written(row, own.get(row.application.pk, [])) for row in rows]


def _written(row: Row, notes: Iterable[Note]) -> str:
    """The latest first, so that a cell that is cut off loses the oldest."""
    lines = []
    for note in sorted(notes, key=lambda each: (each.written_at, each.pk), reverse=True):
        readers = "" if note.for_managers else " (for recruiters only)"
        said = ". ".join(filter(None, [note.get_answer_display(), covered(row.application, note.text)]))
        lines.append(f"{timezone.localdate(note.written_at)}, {name_of(note.written_by)}{readers}: {said}")
    return "\n".join(lines)


def _jobs(user: User, rows: Sequence[Row]) -> list[str]:
    return [_work_history(row) for row in rows]


def _work_history(row: Row) -> str:
    """The latest first. A job that two of the applicant's files word alike stands once."""
    jobs = [job for file in row.files for key, job in file.entries.items() if key.startswith(EntryType.JOB)]
    jobs.sort(key=lambda job: job.recency, reverse=True)
    lines = (", ".join(filter(None, [job.what_text, job.where_text, job.when])) for job in jobs)
    return "\n".join(dict.fromkeys(filter(None, lines))) or row.unread or "not found in the resume"


_COLUMNS: dict[Extra, Callable[[User, Sequence[Row]], list[str]]] = {
    Extra.NOTES: _notes,
    Extra.ANSWERS: _answers,
    Extra.JOBS: _jobs,
}
