import pytest

from tests.support.api import Caller


@pytest.fixture
def api(recruiter):
    return Caller(recruiter)
