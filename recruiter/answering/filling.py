"""Makes stale cells again. Workers do all kinds; a page does the quick kinds itself, so as not to wait."""

import logging
import time
from collections.abc import Sequence

from django.db import Error, transaction
from django.db.models import Q
from django.db.models.functions import Now

from recruiter.answering import keywords, stale
from recruiter.answering.cells import NOT_ANSWERED, Content
from recruiter.answering.columns import query_of
from recruiter.answering.questions import Answerer
from recruiter.models import Column, Finding, Opening, StaleCell
from recruiter.processing import jobs, vocabulary
from recruiter.search.files import files_of

logger = logging.getLogger(__name__)

AT_ONCE = 200  # cells

_KEYWORDS = Q(column__kind__in=[kind for kind in Column.Kind if kind not in Column.IN_PLAIN_WORDS])
_FAILED = Content(Finding.LOOK, remark="Verbatim could not answer this. Look at the resume.")
_MASKED = Content(Finding.UNREAD, remark="Masked")


def catch_up(opening: Opening, columns: Sequence[Column], seconds: float) -> int:
    """Spends about this long on the opening's keyword cells. Returns how many cells of any kind are left."""
    if not columns:
        return 0
    deadline = time.monotonic() + seconds
    stale.check(columns)
    waiting = StaleCell.objects.filter(application__opening=opening)
    if not waiting.exists():
        return 0
    stale.split_rows()
    while time.monotonic() < deadline and _fill(list(waiting.filter(_KEYWORDS)[:AT_ONCE])):
        pass
    return waiting.count()


def fill_next() -> bool:
    """A worker's attempt at the cells that have waited longest. Returns whether there were any."""
    stale.split_rows()
    claimed = _claim()
    _fill(claimed)
    return bool(claimed)


@transaction.atomic
def _claim() -> list[StaleCell]:
    """Cells of an attempt that broke off are taken singly, so that only its cause is given up."""
    due = jobs.due(StaleCell.objects.exclude(column=None)).select_for_update(skip_locked=True)
    first = list(due[:AT_ONCE])
    claimed = first[:1] if first and first[0].attempts else [each for each in first if not each.attempts]
    if claimed:
        StaleCell.objects.filter(pk__in=[each.pk for each in claimed]).update(
            attempts=claimed[0].attempts + 1, leased=True, due_at=Now() + jobs.LEASE, sent_at=None
        )
    return claimed


def _fill(cells: Sequence[StaleCell]) -> int:
    if not cells:
        return 0
    columns = Column.objects.in_bulk({each.column_id for each in cells})
    files, skills = files_of({each.application_id for each in cells}), vocabulary.current()
    asked = {each.application_id for each in cells if (c := columns.get(each.column_id)) and c.in_plain_words}
    answerer = Answerer([file for application in asked for file in files[application]], skills)

    def content(cell: StaleCell) -> Content:
        column, own = columns.get(cell.column_id), files[cell.application_id]
        if column is None:  # removed a moment ago
            return Content(Finding.UNREAD, remark=NOT_ANSWERED)
        if cell.attempts >= jobs.MAX_ATTEMPTS:
            return _FAILED
        if column.kind == Column.Kind.LOCATION and any(file.masked for file in own):
            return _MASKED
        if column.in_plain_words:
            return answerer.content(column, cell.application_id, own)
        return keywords.content(query_of(column, skills), own)

    made = {}
    for cell in cells:
        try:
            made[cell] = content(cell)
        except Error:
            raise
        except Exception as error:
            # Whatever one resume provokes, the other applicants get their cells.
            about = cell.column_id, cell.application_id, type(error).__name__
            logger.exception("Column %s of application %s raised %s", *about)
            made[cell] = _FAILED
    answerer.order_what_was_missing()
    return stale.save(made)
