"""Outside servers on loopback, each with its data in the test's own folder."""

import json
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from recruiter.config.data_folder import DataFolder
from recruiter.service import cluster
from recruiter.service.children import Children
from tests.support.installation import wait_until

KEY, SECRET = "test-key", "test-secret"


def program(name):
    found = shutil.which(name) or shutil.which(name, path=Path(sys.prefix, "seaweedfs/bin"))
    return found or pytest.skip(f"{name} is not installed. .ci/run installs it.")


def free_ports(count):
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in listeners]


class Server:
    def __init__(self, folder, command, port):
        folder.mkdir()
        self.folder, self.command, self.port = folder, command, port

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(self.command, cwd=self.folder, stdout=log, stderr=log)
        wait_until(self._listens)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _listens(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


def redis(folder):
    """It saves nothing, so a restart loses every message."""
    (port,) = free_ports(1)
    return Server(
        folder, [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""], port
    )


@contextmanager
def postgres(folder):
    """Gives its address."""
    data = DataFolder(folder)
    data.create()
    with cluster.running(data, Children(folder / "processes.json")):
        yield f"postgres://verbatim@{quote(str(data.socket_folder), safe='')}/verbatim"


@contextmanager
def s3(folder):
    """SeaweedFS with one empty bucket. Gives the variables that lead there."""
    names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    command = [program("weed"), "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3"]
    command += ["-master.peers=none", "-master.telemetry=false", "-master.volumeSizeLimitMB=16"]
    command += ["-volume.max=32", "-volume.minFreeSpace=1MiB", "-s3.config=keys.json", "-s3.port.iceberg=0"]
    command += ["-s3.localSocket=s3.sock", f"-filer.localSocket={folder}/filer.sock"]
    server = Server(folder, command + [f"-{name}={port}" for name, port in ports.items()], ports["s3.port"])
    identity = {
        "name": "test",
        "credentials": [{"accessKey": KEY, "secretKey": SECRET}],
        "actions": ["Admin"],
    }
    (folder / "keys.json").write_text(json.dumps({"identities": [identity]}))
    url = f"http://127.0.0.1:{server.port}"
    with server:

        def has_bucket():
            with suppress(BotoCoreError, ClientError):
                return s3_client(url).create_bucket(Bucket="resumes")

        wait_until(has_bucket)
        yield {
            "VERBATIM_S3_URL": url,
            "VERBATIM_S3_BUCKET": "resumes/verbatim",
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "no_proxy": "127.0.0.1",
        }


def s3_client(url):
    keys = {"aws_access_key_id": KEY, "aws_secret_access_key": SECRET}
    return boto3.client("s3", "us-east-1", endpoint_url=url, config=Config(proxies={}), **keys)
