"""An applicant's name as pages and exports show it. Nothing else reads `Person.name` for display."""

from django.db.models import Case, F, Func, OuterRef, Subquery, TextField, Value, When
from django.db.models.functions import Cast, Coalesce, Concat, LPad, NullIf

from recruiter.models import MASKED, Application, Person, Upload

# For searching applications or resumes by the name that was read. Leave out those who are masked.
NAME_FIELD = "person__name"


def read_name(applicant: Application | Person) -> str:
    """Empty unless a name is verified or confirmed, and while the applicant is masked."""
    if _masked(applicant):
        return ""
    person = applicant.person if isinstance(applicant, Application) else applicant
    return person.name


def display_name(applicant: Application | Person, file_name: str = "") -> str:
    """With no name to trust, that of the latest file. A list passes `file_name`, to spare a query a row.

    Pass the application where there is one: a file's name in another opening is not for every viewer.
    """
    if masked := _masked(applicant):
        return f"Applicant {masked.pk}"
    if name := read_name(applicant) or file_name:
        return name
    own = {"application" if isinstance(applicant, Application) else "application__person": applicant}
    latest = Upload.objects.filter(duplicate_of=None, **own).last()
    return latest.file_name if latest else "No file"


def shown_name() -> Case:
    """`display_name` as an expression on applications, for sorting."""
    base_name = Func(F("name"), Value("^.*/"), Value(""), function="regexp_replace", output_field=TextField())
    files = Upload.objects.filter(application=OuterRef("pk"), duplicate_of=None).order_by("-id")
    latest = Subquery(files.values(file=base_name)[:1])
    name = Coalesce(NullIf(NAME_FIELD, Value("")), latest, Value(""), output_field=TextField())
    number = Concat(
        Value("Applicant "), LPad(Cast("pk", TextField()), 19, Value("0")), output_field=TextField()
    )
    return Case(When(MASKED, then=number), default=name, output_field=TextField())


def _masked(applicant: Application | Person) -> Application | None:
    """The application whose number stands for them. A person is masked while all their applications are."""
    if isinstance(applicant, Application):
        return applicant if applicant.masked else None
    applications = list(applicant.applications.select_related("opening").order_by("pk"))
    return applications[0] if applications and all(each.masked for each in applications) else None
