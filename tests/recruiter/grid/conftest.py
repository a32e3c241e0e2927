import pytest


@pytest.fixture
def client(client, recruiter):
    client.force_login(recruiter)
    return client
