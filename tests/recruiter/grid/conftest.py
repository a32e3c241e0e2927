import pytest


@pytest.fixture
def client(client, recruiter):
    client.force_login(recruiter)
    return client


@pytest.fixture(autouse=True)
def no_encoder(settings, tmp_path):
    """Vectors take a second a resume, so only the tests that are about them make any."""
    settings.ENCODER_DIR = tmp_path / "no encoder"
