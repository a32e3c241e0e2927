"""An applicant's name as pages and exports show it. Nothing else reads `Person.name` for display."""

from recruiter.models import Application, Person

# For sorting and searching applications or resumes by that name.
NAME_FIELD = "person__name"


def display_name(applicant: Application | Person) -> str:
    """Empty when no name was read. Pass the application where there is one, since it knows the opening."""
    person = applicant.person if isinstance(applicant, Application) else applicant
    return person.name
