import errno
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError
from django.core.files.base import ContentFile, File
from storages.backends.s3 import S3Storage


@contextmanager
def _faults_as_os_errors() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        raise OSError(errno.EIO, f"the S3 server answered {error.response['Error']['Code']}") from error
    except NoCredentialsError as error:
        raise OSError(errno.EACCES, "there are no S3 credentials") from error
    except (BotoCoreError, Boto3Error) as error:
        raise OSError(errno.EIO, "the S3 server cannot be reached") from error


class BucketStorage(S3Storage):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        client = Config(
            connect_timeout=5,
            read_timeout=30,
            retries={"mode": "standard", "max_attempts": 2},
            # Many S3-compatible servers know neither of boto3's newer habits.
            s3={"addressing_style": "path" if options.get("endpoint_url") else "auto"},
            request_checksum_calculation="when_required",
        )
        super().__init__(client_config=client, **options)

    @_faults_as_os_errors()
    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        # Read at once, so that a fault shows here and not in the middle of a response.
        with super()._open(name, mode) as file:
            return ContentFile(file.read())

    _save = _faults_as_os_errors()(S3Storage._save)
    delete = _faults_as_os_errors()(S3Storage.delete)
    exists = _faults_as_os_errors()(S3Storage.exists)
    listdir = _faults_as_os_errors()(S3Storage.listdir)
