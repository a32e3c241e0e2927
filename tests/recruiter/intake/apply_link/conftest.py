import pytest

from tests.support.apply_link import turn_on


@pytest.fixture
def link(recruiter, opening):
    return turn_on(recruiter, opening)
