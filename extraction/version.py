"""The reader's version, which follows everything that can change the facts of a file with no model."""

import hashlib
from pathlib import Path

_PACKAGE = Path(__file__).parent
_NO_PART = {"audit", "llm", "masking", "questions", "samples", "__pycache__"}
_NO_PART |= {"batch.py", "output.py", "skill_files.py"}
_SUFFIXES = {".py", ".toml", ".txt", ".npy", ".onnx"}


def reader_version(package: Path = _PACKAGE) -> str:
    """A digest of the code, the word lists and the weights."""
    digest = hashlib.sha256()
    for path in sorted(package.rglob("*")):
        inner = path.relative_to(package)
        if path.suffix in _SUFFIXES and _NO_PART.isdisjoint(inner.parts):
            digest.update(inner.as_posix().encode())
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
