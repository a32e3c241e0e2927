"""The findings that count: a person's where there is one, and otherwise the machine's."""

from collections import Counter, defaultdict
from collections.abc import Collection

from django.db.models import BigIntegerField, Count, Func, Q, QuerySet

from recruiter.models import Application, Cell, Column, Finding, Findings, Override

# "Not read yet" has no code. So a new column or applicant has it before any worker has run.
_CODED = (Finding.FOUND, Finding.LOOK, Finding.ABSENT)


def code(column_id: int, finding: str) -> int:
    return column_id * len(_CODED) + _CODED.index(Finding(finding))


def condition(column: Column, wanted: Collection[Finding]) -> Q:
    """On applications: whether their finding in the column is one of these."""
    if Finding.UNREAD in wanted:
        return ~Q(findings__codes__overlap=[code(column.pk, each) for each in _CODED if each not in wanted])
    return Q(findings__codes__overlap=[code(column.pk, each) for each in wanted])


def counts(applications: QuerySet[Application], total: int) -> dict[int, Counter[Finding]]:
    """By column, among `total` applications."""
    each_code = Func("findings__codes", function="unnest", output_field=BigIntegerField())
    counted: dict[int, Counter[Finding]] = defaultdict(lambda: Counter({Finding.UNREAD: total}))
    for number, count in applications.order_by().values_list(each_code).annotate(Count("pk")):
        column, finding = divmod(number, len(_CODED))
        counted[column].update({_CODED[finding]: count, Finding.UNREAD: -count})
    return counted


def counts_in(column: Column, applications: QuerySet[Application]) -> Counter[Finding]:
    """As `counts`, for one column."""
    each_finding = {each.value: Count("pk", filter=condition(column, [each])) for each in _CODED}
    counted = applications.aggregate(total=Count("pk"), **each_finding)
    coded = {each: counted[each] for each in _CODED}
    return Counter({**coded, Finding.UNREAD: counted["total"] - sum(coded.values())})


def standing_overrides() -> QuerySet[Override]:
    """The earliest first, so that of several for one cell the last one stands."""
    return Override.objects.filter(undoes=None, undone_by=None).order_by("pk")


def finding_of(stated: bool) -> Finding:
    return Finding.FOUND if stated else Finding.ABSENT


def update(application_ids: Collection[int]) -> None:
    """After their cells or overrides changed. The caller has locked the applications."""
    own: dict[int, dict[int, str]] = {pk: {} for pk in application_ids}
    cells = Cell.objects.filter(application__in=application_ids, finding__in=_CODED)
    for application, column, finding in cells.values_list("application", "column", "finding"):
        own[application][column] = finding
    overrides = standing_overrides().filter(application__in=application_ids)
    for application, column, stated in overrides.values_list("application", "column", "stated"):
        own[application][column] = finding_of(stated)
    Findings.objects.bulk_create(
        [Findings(application_id=pk, codes=[code(*each) for each in own[pk].items()]) for pk in own],
        update_conflicts=True,
        unique_fields=["application"],
        update_fields=["codes"],
    )
