"""A real `manage.py serve`, with its own database, workers and web server."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

import psutil
import psycopg

from recruiter.config.data_folder import DataFolder

MANAGE = Path(__file__).parents[2] / "manage.py"
LOG_IN = """
from django.contrib.auth.models import User
from django.test import Client
client = Client()
client.force_login(User.objects.get_or_create(username="operator", is_staff=True)[0])
print(client.cookies["sessionid"].value)
"""


class Installation:
    def __init__(self, folder, program=(sys.executable, MANAGE), *, encoder=False, **environment):
        """A resume's vectors take longer than reading it, so only tests that need them have the encoder."""
        self.program = program
        self.data = DataFolder(folder / "data")
        self.log = folder / "serve.log"
        self.environment = os.environ | {"VERBATIM_DATA_DIR": str(self.data.path), "VERBATIM_WORKERS": "2"}
        self.environment |= {} if encoder else {"VERBATIM_ENCODER_DIR": str(folder / "no encoder")}
        self.environment |= environment
        self.process = self.cookie = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process and self.process.poll() is None:
            self.stop()

    def start(self, port=0, *arguments):
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("w") as log:
            command = [*self.program, "serve", "--port", str(port), *arguments]
            self.process = subprocess.Popen(
                command, env=self.environment, stdout=log, stderr=log, cwd=self.log.parent
            )
        wait_until(lambda: "Resumes are read by" in self.output or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        if address := re.search(r"running at (http://[\d.]+:(\d+))", self.output):
            self.url, self.port = address.groups()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait()

    @property
    def output(self):
        return self.log.read_text()

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def child(self, argument):
        """The direct child that has this in its command line."""
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                if argument in " ".join(child.cmdline()):
                    return child
        raise LookupError(argument)

    def manage(self, *arguments):
        self.log.parent.mkdir(parents=True, exist_ok=True)
        command = [*self.program, *arguments]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, cwd=self.log.parent
        )

    def exported(self, opening):
        done = self.manage("export_facts", "--opening", opening)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def connect(self):
        if url := self.environment.get("DATABASE_URL"):
            return psycopg.connect(url)
        return psycopg.connect(host=str(self.data.socket_folder), user="verbatim", port=5432)

    def sql(self, statement):
        with self.connect() as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def count(self, rows):
        return self.sql(f"SELECT count(*) FROM {rows}")[0][0]

    def health(self):
        return self.request("GET", "/healthz")[0]

    def get(self, path):
        """The status and the body, as an admin."""
        return self.request("GET", path, self._session())

    def post(self, path, **form):
        return self.request("POST", path, self._session(), form)

    def request(self, method, path, session="", form=None):
        token = "t" * 32
        headers = {
            "Cookie": f"sessionid={session}; csrftoken={token}",
            "X-CSRFToken": token,
            "Content-Type": "application/x-www-form-urlencoded",
        }
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request(method, path, form and urlencode(form, doseq=True), headers)
            response = connection.getresponse()
            return response.status, response.read()

    def _session(self):
        if not self.cookie:
            self.cookie = self.manage("shell", "--verbosity=0", "--command", LOG_IN).stdout.strip()
        return self.cookie


def wait_until(condition):
    """pytest's timeout ends a wait that would never end."""
    while not condition():
        time.sleep(0.05)
