"""Sending to a real Redis that hangs, and to one whose certificate nobody has vouched for."""

import signal
import subprocess

import pytest

from tests.support import servers
from tests.support.installation import Installation

SEND = "from recruiter import tasks; print(tasks._send('read', 1), flush=True)"


def sends(folder, url):
    return Installation(folder, CELERY_BROKER_URL=url).manage("shell", "-v0", "-c", SEND).stdout.strip()


@pytest.mark.parametrize("connected", [False, True], ids=["from the start", "once connected"])
def test_a_redis_that_hangs_does_not_block_the_sender(tmp_path, connected):
    with servers.redis(tmp_path / "redis") as redis:
        stop = f"import os; os.kill({redis.process.pid}, {signal.SIGSTOP.value})"
        program = "; ".join([SEND, stop, SEND] if connected else [stop, SEND])
        installation = Installation(tmp_path, CELERY_BROKER_URL=f"redis://127.0.0.1:{redis.port}/0")
        said = installation.manage("shell", "-v0", "-c", program).stdout.split()
    assert said == ["True"] * connected + ["False"]


def test_the_certificate_of_redis_is_checked(tmp_path):
    command = "openssl req -x509 -newkey ed25519 -nodes -keyout key.pem -out own.pem -subj /CN=own -addext"
    subprocess.run([*command.split(), "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True)
    (port,) = servers.free_ports(1)
    options = f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no"
    files = "--tls-cert-file ../own.pem --tls-key-file ../key.pem"
    with servers.Server(
        tmp_path / "redis", [servers.program("redis-server"), *f"{options} {files}".split()], port
    ):
        url = f"rediss://127.0.0.1:{port}/0"
        assert sends(tmp_path, url) == "False"
        assert sends(tmp_path, f"{url}?ssl_ca_certs={tmp_path}/own.pem") == "True"
