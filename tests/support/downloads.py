"""What a download holds."""

import io
import zipfile


def unpacked(data, name=""):
    """The name and bytes of every part. ZIPs and workbooks are opened, inside one another too."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return [(name, data)]
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return [
            part for each in archive.namelist() for part in unpacked(archive.read(each), f"{name}/{each}")
        ]
