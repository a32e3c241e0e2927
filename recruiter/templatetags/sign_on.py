from typing import Any

from django import template
from django.conf import settings

register = template.Library()


@register.inclusion_tag("accounts/_sign_on.html")
def sign_on_button(verb: str, then: str) -> dict[str, Any]:
    """Nothing, unless single sign-on is set up. `then` is the page to come back to."""
    return {"provider": settings.SINGLE_SIGN_ON, "verb": verb, "then": then}
