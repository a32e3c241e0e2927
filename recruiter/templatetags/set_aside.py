from django import template

from recruiter.intake import set_aside
from recruiter.models import Opening

register = template.Library()


@register.simple_tag
def count_set_aside(opening: Opening) -> int:
    return set_aside.uploads(opening).count()
