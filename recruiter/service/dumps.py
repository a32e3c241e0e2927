"""Dumps and loads the database with PostgreSQL's client programs, which may be newer than the server."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.db import connection
from psycopg.conninfo import make_conninfo

from recruiter.service import programs

_OWN_SCHEMA = re.compile(r"\d+ TABLE (\S+) django_migrations ")
_SETTING = re.compile(rb"SET (\w+) = ")
# A guard against a hostile server, which an older psql does not know.
_RESTRICT = re.compile(rb"\\(un)?restrict \w+\n")


class BackupError(Exception):
    """The message says why, and what to do."""


def write_dump(output: IO[bytes], *, snapshot: str, without_data: Iterable[str]) -> None:
    arguments = [f"--snapshot={snapshot}", *(f"--exclude-table-data={table}" for table in without_data)]
    with _running(_client("pg_dump"), _address(), "--no-password", "--format=custom", *arguments) as dump:
        shutil.copyfileobj(dump, output)


def write_script(dump: Path, script: Path) -> None:
    """The SQL that restores Verbatim's own schema on this server. It changes nothing yet."""
    _client("psql")  # to find it missing now
    program, listing = _reader_of(dump)
    if (schema := _OWN_SCHEMA.search(listing)) is None:
        raise ValueError("The dump has none of Verbatim's tables.")
    with connection.cursor() as cursor:
        cursor.execute("SELECT lower(name) FROM pg_settings")
        known = {name.encode() for (name,) in cursor.fetchall()}
    # Naming the schema leaves out extensions, which Verbatim does not use and only a superuser may create.
    arguments = ["--no-owner", "--no-acl", f"--schema={schema[1]}", "--file=-", str(dump)]
    with _running(program, *arguments) as lines, script.open("wb") as output:
        in_preamble = True
        for line in lines:
            in_preamble &= not line.startswith((b"CREATE", b"COPY"))
            # A newer program begins by setting parameters that this server has never heard of.
            unknown = in_preamble and (setting := _SETTING.match(line)) and setting[1] not in known
            if not (unknown or _RESTRICT.fullmatch(line)):
                output.write(line)


def run_script(script: Path) -> None:
    options = ["--no-password", "--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1"]
    with _running(_client("psql"), _address(), *options, f"--file={script}") as output:
        output.read()


def _reader_of(dump: Path) -> tuple[Path, str]:
    """The oldest pg_restore that can read the dump, and its list of the contents."""
    for program in programs.clients("pg_restore", programs.OLDEST_VERSION):
        done = subprocess.run([program, "--list", dump], capture_output=True, text=True, errors="replace")
        if done.returncode == 0:
            return program, done.stdout
    with dump.open("rb") as file:
        # The header holds the server's version and then pg_dump's.
        versions = re.findall(rb"\0(\d\d)(?:\.\d|devel|beta|rc)", file.read(400))
    needed = f"{max(versions).decode()} or later" if versions else "of the version that made it"
    raise BackupError(f"This backup needs pg_restore {needed}. Install PostgreSQL's client programs.")


def _client(name: str) -> Path:
    version = connection.pg_version // 10_000  # type: ignore[attr-defined]
    if not (found := programs.clients(name, version)):
        raise BackupError(f"{name} {version} or later was not found. Install PostgreSQL's client programs.")
    return found[0]


def _address() -> str:
    database = connection.settings_dict
    where = {"dbname": database["NAME"], **{key.lower(): database[key] for key in ("HOST", "PORT", "USER")}}
    given = {key: value for key, value in where.items() if value}
    return f"--dbname={make_conninfo(**given, **database['OPTIONS'])}"


@contextmanager
def _running(program: Path, *arguments: str) -> Iterator[IO[bytes]]:
    """Gives the program's output."""
    password = connection.settings_dict["PASSWORD"]
    # Anyone on the machine can read a command line.
    environment = os.environ | ({"PGPASSWORD": password} if password else {})
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            [program, *arguments], env=environment, stdout=subprocess.PIPE, stderr=errors
        ) as run,
    ):
        assert run.stdout
        yield run.stdout
        if run.wait():
            errors.seek(0)
            raise BackupError(
                f"{program.name} failed: {errors.read().decode(errors='replace').strip()[-1000:]}"
            )
