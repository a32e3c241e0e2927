"""Read the ZIP of XML parts that DOCX and ODT files are, within limits."""

import io
import zipfile

from lxml import etree

from extraction.refusal import Refusal

MAX_EXPANDED = 20 * 2**20  # bytes, of the parts that are read; pictures are not
MAX_TAGS = 500_000  # in one part
Element = etree._Element


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self.names = set(self._archive.namelist())
        self._room = MAX_EXPANDED

    def read(self, name: str) -> bytes:
        member = self._archive.getinfo(name)
        if member.flag_bits & 1:
            raise Refusal("password", "The file is protected by a password. Ask for a copy without one.")
        # Python expands the other methods with no limit on memory, and no word processor uses them.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile(f"compression method {member.compress_type}")
        with self._archive.open(member) as stream:
            data = stream.read(self._room + 1)  # the size in the directory may lie
        self._room -= len(data)
        if self._room < 0:
            reason = f"The document expands to more than {MAX_EXPANDED // 2**20} MB. Ask for it as a PDF."
            raise Refusal("too-large", reason)
        return data

    def xml(self, name: str) -> Element:
        """A part that isn't there reads as an empty element."""
        if name not in self.names:
            return etree.Element("absent")
        parser = etree.XMLParser(
            resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
        )
        data = self.read(name)
        if data.count(b"<") > MAX_TAGS:
            raise Refusal(
                "too-large", f"The document has more than {MAX_TAGS:,} XML tags. Ask for it as a PDF."
            )
        try:
            root = etree.fromstring(data, parser)
        except etree.XMLSyntaxError as error:
            if "Excessive depth" in str(error):  # libxml2 stops at 256 levels
                raise RecursionError("tags") from error
            raise
        if root.getroottree().docinfo.internalDTD is not None:
            reason = "The document declares XML entities, which word processors don't. Ask for it as a PDF."
            raise Refusal("unsupported", reason)
        # Local names alone make the strict and transitional dialects of each format read alike.
        for element in root.iter():
            element.tag = str(element.tag).rpartition("}")[2]
            for key, value in element.items():
                element.set(key.rpartition("}")[2], value)
        return root
