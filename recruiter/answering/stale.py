"""Which cells are out of date, and saving new ones in their place.

Whoever makes a cell reads its `StaleCell` first, then the resumes, and saves only if that row is still there.
A change that comes meanwhile adds another row. So pages and workers can overlap without holding locks.
"""

from collections.abc import Collection, Mapping, Sequence

from django.conf import settings
from django.db import connection, transaction

from recruiter.answering import credentials, findings, switch
from recruiter.answering.cells import Content
from recruiter.answering.columns import keyword_basis, question_basis, skills_basis
from recruiter.models import Application, Cell, Column, StaleCell
from recruiter.processing import vocabulary

# Rows for the same cells go, or a busy batch would have each cell made several times over.
_ADD = """
    WITH {source},
    earlier AS (
        DELETE FROM recruiter_stalecell WHERE id IN (
            SELECT id FROM recruiter_stalecell JOIN wanted USING (application_id, column_id)
            FOR UPDATE OF recruiter_stalecell SKIP LOCKED))
    INSERT INTO recruiter_stalecell (application_id, column_id, attempts, leased, problem)
    SELECT application_id, column_id, 0, false, '' FROM wanted ORDER BY application_id"""
_CELLS = """
    wanted AS (
        SELECT application.id AS application_id, c.id AS column_id
        FROM recruiter_application AS application JOIN recruiter_column AS c USING (opening_id) WHERE {})"""
_OF_COLUMNS = _ADD.format(source=_CELLS.format("c.id = ANY(%s)"))
_OF_APPLICATIONS = _ADD.format(source=_CELLS.format("application.id = ANY(%s)"))
_OF_RESUME = _ADD.format(
    source=_CELLS.format(
        "c.kind = ANY(%s) AND application.id IN "
        "(SELECT application_id FROM recruiter_upload WHERE resume_id = %s)"
    )
)
_OF_ROWS = _ADD.format(
    source="""whole AS (
        DELETE FROM recruiter_stalecell WHERE id IN (
            SELECT id FROM recruiter_stalecell WHERE column_id IS NULL FOR UPDATE SKIP LOCKED)
        RETURNING application_id),"""
    + _CELLS.format("application.id IN (SELECT application_id FROM whole)")
)


def check(columns: Sequence[Column]) -> None:
    """Marks the cells of each column that is new, or would now be answered differently."""
    skills = vocabulary.current()
    bases = {each: keyword_basis(each, skills) for each in columns if not each.in_plain_words}
    if questions := [each for each in columns if each.in_plain_words]:
        local = skills_basis(skills), credentials.state()
        model = (
            (settings.ENDPOINT.models, settings.ENDPOINT.runs, switch.is_on()) if settings.ENDPOINT else ()
        )
        for each in questions:
            bases[each] = question_basis(
                each, local, model if each.model_use != Column.ModelUse.NOBODY else ()
            )
    outdated = [each for each in columns if each.basis != bases[each]]
    if not outdated:
        return
    with transaction.atomic(), connection.cursor() as cursor:
        changed = [
            each.pk
            for each in sorted(outdated, key=lambda each: each.pk)
            if Column.objects.filter(pk=each.pk, basis=each.basis).update(basis=bases[each])
        ]
        cursor.execute(_OF_COLUMNS, [changed])


def check_new_columns() -> None:
    """For those that no page has shown yet, such as all columns after an upgrade."""
    if new := list(Column.objects.filter(basis="")):
        check(new)


def mark_resume(resume_id: int, kinds: Collection[str] = Column.Kind.values) -> None:
    with connection.cursor() as cursor:
        cursor.execute(_OF_RESUME, [list(map(str, kinds)), resume_id])


def mark_applications(application_ids: Collection[int]) -> None:
    with connection.cursor() as cursor:
        cursor.execute(_OF_APPLICATIONS, [list(application_ids)])


def discard(application_ids: Collection[int]) -> None:
    """For cells that may not be shown even until new ones are made. The caller has locked the applicants."""
    mark_applications(application_ids)
    Cell.objects.filter(application__in=application_ids).delete()
    findings.update(application_ids)


def split_rows() -> None:
    """Turns each "all of this applicant's cells" into one row for each column."""
    with connection.cursor() as cursor:
        cursor.execute(_OF_ROWS)


@transaction.atomic
def save(made: Mapping[StaleCell, Content]) -> int:
    """Returns how many were dealt with. An applicant whom someone else has locked is left for later."""
    with connection.cursor() as cursor:
        # Before anything else, so that removing a column waits here and not halfway through its cells.
        cursor.execute(
            "SELECT id FROM recruiter_column WHERE id = ANY(%s) ORDER BY id FOR KEY SHARE",
            [list({each.column_id for each in made})],
        )
        columns = {pk for (pk,) in cursor.fetchall()}
        applications = Application.objects.filter(pk__in={each.application_id for each in made})
        present = set(applications.values_list("pk", flat=True))
        locked = set(
            applications.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True)
        )
        cursor.execute(
            "DELETE FROM recruiter_stalecell WHERE id = ANY(%s) RETURNING id",
            [[each.pk for each in made if each.application_id not in present - locked]],
        )
        done = {pk for (pk,) in cursor.fetchall()}
    current = {
        (each.application_id, each.column_id): content
        for each, content in made.items()
        if each.pk in done and each.application_id in locked and each.column_id in columns
    }
    Cell.objects.bulk_create(
        [
            Cell(
                application_id=application,
                column_id=column,
                finding=finding,
                quote_records=quotes,
                remark=remark,
            )
            for (application, column), (finding, quotes, remark) in current.items()
        ],
        update_conflicts=True,
        unique_fields=["application", "column"],
        update_fields=["finding", "quote_records", "remark"],
    )
    findings.update({application for application, _ in current})
    return len(done)
