import pytest


@pytest.fixture(autouse=True)
def no_scrub_in_the_background(settings):
    """It would wait for the test's own transaction. The private database's scrub is tested on a real one."""
    settings.PRIVATE_DATABASE = False
