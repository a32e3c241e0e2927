"""The script of docs/api.md, run as it is written there."""

import csv
import io
import os
import re
import subprocess
import sys
from pathlib import Path

DOC = Path(__file__).parents[2] / "docs" / "api.md"


def script():
    (found,) = re.findall(r"^```python\n(.*?)^```$", DOC.read_text(), re.DOTALL | re.MULTILINE)
    return found


def run(url, token, opening_name):
    """With the standard library alone, as the doc promises."""
    return subprocess.run(
        [sys.executable, "-S", "-c", script(), opening_name],
        env=os.environ | {"VERBATIM_URL": url, "VERBATIM_TOKEN": token, "no_proxy": "*"},
        capture_output=True,
        text=True,
    )


def shortlist(url, token, opening_name):
    """A dict for each row, with "Name", "Email", "Answers" and each column's heading."""
    done = run(url, token, opening_name)
    assert done.returncode == 0, done.stderr
    return list(csv.DictReader(io.StringIO(done.stdout)))
