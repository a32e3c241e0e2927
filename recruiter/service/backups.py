"""The database and the files as one ZIP: `manifest.json`, `database.dump` and `files/`."""

import hashlib
import json
import os
import tempfile
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from recruiter.models import Opening, Resume
from recruiter.service import dumps
from recruiter.service.dumps import BackupError

__all__ = ["BackupError", "Contents", "back_up", "restore"]

FORMAT = 1
MANIFEST, DUMP, FILES = "manifest.json", "database.dump", "files/"
_RESUMES = Resume._meta.db_table
# These hold only for the installation that is running, and a session would let a reader of the backup in.
_LEFT_OUT = ("django_session", "recruiter_formpost", "recruiter_heartbeat", "recruiter_wakeup")


@dataclass(frozen=True, slots=True)
class Contents:
    resumes: int
    missing: list[int]  # resumes whose original was not in the storage


def back_up(path: Path) -> Contents:
    """Safe while Verbatim runs. The file appears only when it is whole."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w") as archive:
            resumes, migrations = _dump(archive)
            unsaved = [resume.pk for resume in resumes if not _add_files(archive, resume)]
            # One that was erased meanwhile is no fault of the storage.
            missing = sorted(Resume.objects.filter(pk__in=unsaved).values_list("pk", flat=True))
            manifest = {
                "format": FORMAT,
                "made_at": timezone.now().isoformat(),
                "migrations": migrations,
                "resumes": len(resumes),
                "missing": missing,
            }
            archive.writestr(MANIFEST, json.dumps(manifest))
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    return Contents(len(resumes), missing)


def restore(path: Path) -> Contents:
    """Restores a backup into an empty installation. The caller migrates afterwards."""
    if _holds_data():
        raise BackupError(
            "This installation is not empty. Restore into a new VERBATIM_DATA_DIR, or a new database."
        )
    try:
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as folder:
            contents = _checked(archive)
            dump, script = Path(archive.extract(DUMP, folder)), Path(folder, "script")
            dumps.write_script(dump, script)
            # The files go first: until the database is in, a failed restore can simply be run again.
            for name in archive.namelist():
                if name.startswith(FILES):
                    default_storage.save(name.removeprefix(FILES), ContentFile(archive.read(name)))
            _drop_everything()
            dumps.run_script(script)
    except (zipfile.BadZipFile, KeyError, ValueError) as error:
        raise BackupError(f"{path} is damaged, or is not a backup of Verbatim.") from error
    return contents


def _dump(archive: zipfile.ZipFile) -> tuple[list[Resume], list[tuple[str, str]]]:
    """The resumes and the migrations are those of the same instant as the dump."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        cursor.execute("SELECT pg_export_snapshot()")
        with archive.open(DUMP, "w", force_zip64=True) as member:
            dumps.write_dump(member, snapshot=cursor.fetchone()[0], without_data=_LEFT_OUT)
        migrations = list(MigrationRecorder(connection).applied_migrations())
        # A backup may be made just before an upgrade, of tables that lack the newer columns.
        columns = {each.name for each in connection.introspection.get_table_description(cursor, _RESUMES)}
        stored = Resume.objects.values(*columns & {"id", "sha256", "sender"})
        return [Resume(**each) for each in stored], migrations


def _add_files(archive: zipfile.ZipFile, resume: Resume) -> bool:
    """Returns whether the original was there, and was the file that was sent."""
    try:
        original = resume.original()
    except FileNotFoundError:
        return False
    archive.writestr(FILES + resume.original_path, original)
    with suppress(FileNotFoundError):  # erased meanwhile
        for name in default_storage.listdir(resume.folder)[1]:
            if name != "original" and not name.startswith("."):  # the storage's unfinished writes
                with default_storage.open(f"{resume.folder}/{name}") as file:
                    archive.writestr(f"{FILES}{resume.folder}/{name}", file.read())
    return hashlib.sha256(original).hexdigest() == resume.sha256


def _checked(archive: zipfile.ZipFile) -> Contents:
    manifest = json.loads(archive.read(MANIFEST))
    known = MigrationLoader(None).disk_migrations
    if manifest["format"] > FORMAT or any(tuple(each) not in known for each in manifest["migrations"]):
        raise BackupError("The backup was made by a newer Verbatim. Upgrade this one first.")
    if archive.testzip():
        raise zipfile.BadZipFile
    return Contents(manifest["resumes"], manifest["missing"])


def _holds_data() -> bool:
    tables = set(connection.introspection.table_names())
    foreign = tables - {*connection.introspection.django_table_names(), "django_migrations"}
    return bool(foreign) or any(
        model._meta.db_table in tables and model._default_manager.exists() for model in (User, Opening)
    )


def _drop_everything() -> None:
    """Drops what the migrations of a first start have made, which the dump would collide with."""
    own_functions = """
        SELECT oid::regprocedure::text FROM pg_proc WHERE oid IN (SELECT tgfoid FROM pg_trigger)
        AND pronamespace = current_schema()::regnamespace"""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(own_functions)
        for (function,) in cursor.fetchall():
            cursor.execute(f"DROP FUNCTION {function} CASCADE")
        for table in connection.introspection.table_names():
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")
