"""What lies where in VERBATIM_DATA_DIR."""

import hashlib
import os
import secrets
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

# A socket's path may have 103 bytes on macOS, and Postgres adds "/.s.PGSQL.5432".
LONGEST_SOCKET_FOLDER = 89


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @property
    def files(self) -> Path:
        return self.path / "files"

    @property
    def cluster(self) -> Path:
        return self.path / "postgres"

    @property
    def socket_folder(self) -> Path:
        """Where clients find the private database: the cluster's folder, or a short link to it."""
        if len(bytes(self.cluster)) <= LONGEST_SOCKET_FOLDER and "," not in str(self.cluster):
            return self.cluster
        digest = hashlib.sha256(bytes(self.cluster)).hexdigest()[:16]
        # Not TMPDIR: it may be long too, and may differ between two shells.
        return Path(f"/tmp/verbatim-{os.geteuid()}-{digest}")

    def create(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    def secret_key(self) -> str:
        file = self.path / "secret-key"
        if not file.exists():
            self.create()
            with tempfile.NamedTemporaryFile("w", dir=self.path) as draft:
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.fsync(draft.fileno())
                # Linking fails if another process was first, so all of them end with the same key.
                with suppress(FileExistsError):
                    file.hardlink_to(draft.name)
        return file.read_text().strip()
