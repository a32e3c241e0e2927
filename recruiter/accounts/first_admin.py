"""The one-time link that creates the first account. There is no default password."""

from django.contrib.auth.models import User
from django.utils.crypto import constant_time_compare, salted_hmac


def is_needed() -> bool:
    return not User.objects.exists()


def token() -> str:
    return salted_hmac("recruiter.first_admin", "token", algorithm="sha256").hexdigest()[:32]


def accepts(offered: str) -> bool:
    return is_needed() and constant_time_compare(offered, token())
