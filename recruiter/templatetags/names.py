from django.template import Library

from recruiter.applicants import masking
from recruiter.applicants.names import display_name, read_name
from recruiter.display import masks
from recruiter.models import Application, Opening, Stage

register = Library()
register.filter(display_name)
register.filter(read_name)


@register.filter
def covered(text: str, application: Application) -> str:
    return masks.covered(application, text)


@register.filter
def masked_until(opening: Opening) -> str:
    return str(Stage(opening.masked_until).label)


@register.simple_tag
def revealing_stages() -> tuple[Stage, ...]:
    return masking.STAGES
