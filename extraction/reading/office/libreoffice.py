"""Convert a document with LibreOffice, where that is installed."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

_PROGRAMS = ("soffice", "libreoffice", "/Applications/LibreOffice.app/Contents/MacOS/soffice")
_SECONDS = 90
# Naming the filter keeps a file from being opened as anything other than what it was taken for.
_FILTERS = {"doc": "MS Word 97", "docx": "MS Word 2007 XML", "odt": "writer8", "rtf": "Rich Text Format"}
FORMATS = tuple(_FILTERS)
# A stranger's document may neither run macros nor make the server fetch what it links to.
_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
</item></oor:items>"""


class NotInstalled(Exception):
    pass


def find_libreoffice() -> str | None:
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


def convert(data: bytes, source: str, target: str) -> bytes | None:
    """None where LibreOffice cannot open the file. Raises `NotInstalled` and `subprocess.TimeoutExpired`."""
    program = find_libreoffice()
    if program is None:
        raise NotInstalled
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / f"resume.{source}").write_bytes(data)
        # A profile of its own, because two conversions that share one block each other.
        (folder / "profile/user").mkdir(parents=True)
        (folder / "profile/user/registrymodifications.xcu").write_text(_SETTINGS)
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        options = ["--headless", f"--infilter={_FILTERS[source]}", "--convert-to", target]
        _run([program, profile, *options, f"resume.{source}"], folder)
        converted = folder / f"resume.{target}"
        return converted.read_bytes() if converted.exists() else None


def _run(command: list[str], folder: Path) -> None:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, cwd=folder, stdin=quiet, stdout=quiet, stderr=quiet, process_group=0
    ) as process:
        try:
            process.wait(_SECONDS)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)  # the launcher starts the real program as its child
