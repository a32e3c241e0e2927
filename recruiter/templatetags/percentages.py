from django.template import Library

register = Library()


@register.filter
def percent(share: float) -> str:
    return f"{share:.1%}"
