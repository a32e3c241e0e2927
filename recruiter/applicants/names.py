"""An applicant's name as pages and exports show it. Nothing else reads `Person.name` for display."""

from django.db.models import F, Func, OuterRef, Subquery, TextField, Value
from django.db.models.functions import Coalesce, NullIf

from recruiter.models import Application, Person, Upload

# For searching applications or resumes by the name that was read.
NAME_FIELD = "person__name"


def read_name(applicant: Application | Person) -> str:
    """Empty unless a name is verified or confirmed."""
    person = applicant.person if isinstance(applicant, Application) else applicant
    return person.name


def display_name(applicant: Application | Person, file_name: str = "") -> str:
    """With no name to trust, that of the latest file. A list passes `file_name`, to spare a query a row.

    Pass the application where there is one: a file's name in another opening is not for every viewer.
    """
    if name := read_name(applicant) or file_name:
        return name
    own = {"application" if isinstance(applicant, Application) else "application__person": applicant}
    latest = Upload.objects.filter(duplicate_of=None, **own).last()
    return latest.file_name if latest else "No file"


def shown_name() -> Coalesce:
    """`display_name` as an expression on applications, for sorting."""
    base_name = Func(F("name"), Value("^.*/"), Value(""), function="regexp_replace", output_field=TextField())
    files = Upload.objects.filter(application=OuterRef("pk"), duplicate_of=None).order_by("-id")
    latest = Subquery(files.values(file=base_name)[:1])
    return Coalesce(NullIf(NAME_FIELD, Value("")), latest, Value(""), output_field=TextField())
