import pytest

from tests.support.receiver import Receiver


@pytest.fixture
def receiver(db):
    with Receiver() as running:
        yield running.subscribe()
