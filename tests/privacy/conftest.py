import pytest

from tests.recruiter.conftest import (  # noqa: F401
    admin,
    browser_for,
    disputed,
    manager,
    model,
    opening,
    outsider,
    own_storage,
    recruiter,
    resume,
)


@pytest.fixture(autouse=True)
def no_scrub_in_the_background(settings):
    """It would wait for the test's own transaction. The private database's scrub is tested on a real one."""
    settings.PRIVATE_DATABASE = False


@pytest.fixture(autouse=True)
def quick_passwords(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
