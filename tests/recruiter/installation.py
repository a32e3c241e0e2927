"""A real `manage.py serve`, with its own database, workers and web server."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

from recruiter.data_folder import DataFolder

MANAGE = Path(__file__).parents[2] / "manage.py"


class Installation:
    def __init__(self, folder, **environment):
        self.data = DataFolder(folder / "data")
        self.log = folder / "serve.log"
        self.environment = os.environ | {"VERBATIM_DATA_DIR": str(self.data.path), "VERBATIM_WORKERS": "2"}
        self.environment |= environment
        self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process and self.process.poll() is None:
            self.stop()

    def start(self, port=0):
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("w") as log:
            command = [sys.executable, MANAGE, "serve", "--port", str(port)]
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
        wait_until(lambda: "running at" in self.output or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        self.url, self.port = re.search(r"running at (http://[\d.]+:(\d+))", self.output).groups()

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
        command = [sys.executable, MANAGE, *arguments]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True)

    def count(self, rows):
        with psycopg.connect(host=str(self.data.socket_folder), user="verbatim", port=5432) as connection:
            return connection.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def wait_until(condition):
    """pytest's timeout ends a wait that would never end."""
    while not condition():
        time.sleep(0.05)
