"""A ZIP that is sent while it is written."""

from io import RawIOBase
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.utils import timezone


class StreamedZip(ZipFile):
    """Call `taken` now and then, and once more after closing."""

    def __init__(self) -> None:
        self._written = _Written()
        super().__init__(self._written, "w")

    def taken(self) -> bytes:
        """What was written since the last call."""
        chunks, self._written.chunks = self._written.chunks, []
        return b"".join(chunks)


class _Written(RawIOBase):
    """It cannot seek, so `ZipFile` puts each member's size after it."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def write(self, data: Any) -> int:
        self.chunks.append(bytes(data))
        return len(data)


def member(name: str, compression: int = ZIP_DEFLATED) -> ZipInfo:
    info = ZipInfo(name, timezone.now().timetuple()[:6])
    info.compress_type, info.external_attr = compression, 0o644 << 16
    return info
