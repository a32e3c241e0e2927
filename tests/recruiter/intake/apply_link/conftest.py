import pytest

from tests.support.apply_link import turn_on


@pytest.fixture(autouse=True)
def no_scrub_in_the_background(settings):
    """It would wait for the test's own transaction."""
    settings.PRIVATE_DATABASE = False


@pytest.fixture
def link(recruiter, opening):
    return turn_on(recruiter, opening)
