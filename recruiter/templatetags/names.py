from django.template import Library

from recruiter.applicants.names import display_name, read_name
from recruiter.display import masks
from recruiter.models import Application

register = Library()
register.filter(display_name)
register.filter(read_name)


@register.filter
def covered(text: str, application: Application) -> str:
    return masks.covered(application, text)
