"""Read the binary documents of Word 97 to 2003, by having LibreOffice convert them."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from extraction.document import Document
from extraction.reading.office.docx import read_docx
from extraction.refusal import Refusal

_PROGRAMS = ("soffice", "libreoffice", "/Applications/LibreOffice.app/Contents/MacOS/soffice")
_SECONDS = 90
_SAVE_AS = "Save it from Word as DOCX or PDF and upload that"
# A stranger's document may neither run macros nor make the server fetch what it links to.
_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
</item></oor:items>"""


def find_libreoffice() -> str | None:
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


def read_doc(data: bytes) -> Document:
    program = find_libreoffice()
    if program is None:
        reason = "This is an old Word file (.doc), which needs LibreOffice on the server."
        raise Refusal("no-converter", f"{reason} {_SAVE_AS}, or ask an admin to install LibreOffice.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "resume.doc").write_bytes(data)
        # A profile of its own, because two conversions that share one block each other.
        (folder / "profile/user").mkdir(parents=True)
        (folder / "profile/user/registrymodifications.xcu").write_text(_SETTINGS)
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        _run(
            [program, profile, "--headless", "--infilter=MS Word 97", "--convert-to", "docx", "resume.doc"],
            folder,
        )
        if not (folder / "resume.docx").exists():
            reason = "LibreOffice could not open this Word file. It may be damaged or have a password."
            raise Refusal("damaged", f"{reason} {_SAVE_AS}.")
        return read_docx((folder / "resume.docx").read_bytes(), "doc")


def _run(command: list[str], folder: Path) -> None:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, cwd=folder, stdin=quiet, stdout=quiet, stderr=quiet, process_group=0
    ) as process:
        try:
            process.wait(_SECONDS)
        except subprocess.TimeoutExpired:
            raise Refusal("too-slow", f"Converting this Word file took too long. {_SAVE_AS}.") from None
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)  # the launcher starts the real program as its child
