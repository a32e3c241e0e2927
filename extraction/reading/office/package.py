"""Read the ZIP of XML parts that DOCX and ODT files are, within limits."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from lxml import etree

from extraction.refusal import Refusal

MAX_EXPANDED = 20 * 2**20  # bytes, of the parts that are read, except pictures
MAX_PICTURES = 100 * 2**20  # bytes
MAX_PARTS = 2000  # that are read
MAX_TAGS = 500_000  # in one part
Element = etree._Element


@dataclass
class _Spent:
    text: int = 0
    pictures: int = 0
    parts: int = 0


class Package:
    def __init__(self, data: bytes, *, within: "Package | None" = None) -> None:
        """A package `within` another shares its limits."""
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self.names = set(self._archive.namelist())
        self._spent: _Spent = within._spent if within else _Spent()

    @cached_property
    def content_types(self) -> dict[str, str]:
        """By the name of a part, or by its extension."""
        listed = self.xml("[Content_Types].xml")
        return {
            (e.get("PartName") or e.get("Extension", "")).lower(): e.get("ContentType", "") for e in listed
        }

    def read(self, name: str) -> bytes:
        data = self._expand(name, MAX_EXPANDED, self._spent.text)
        self._spent.text += len(data)
        return data

    def pictures(self, names: Iterable[str]) -> Iterator[bytes]:
        """Each once. One that the document only links to is left out."""
        for name in dict.fromkeys(names):
            if name in self.names:
                data = self._expand(name, MAX_PICTURES, self._spent.pictures)
                self._spent.pictures += len(data)
                yield data

    def _expand(self, name: str, limit: int, spent: int) -> bytes:
        member = self._archive.getinfo(name)
        if member.flag_bits & 1:
            raise Refusal("password", "The file is protected by a password. Ask for a copy without one.")
        # Python expands the other methods with no limit on memory, and no word processor uses them.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile(f"compression method {member.compress_type}")
        self._spent.parts += 1
        if self._spent.parts > MAX_PARTS:
            raise Refusal(
                "too-large", f"The document has more than {MAX_PARTS:,} parts. Ask for it as a PDF."
            )
        with self._archive.open(member) as stream:
            data = stream.read(limit - spent + 1)  # the size in the directory may lie
        if spent + len(data) > limit:
            reason = f"The document expands to more than {limit // 2**20} MB. Ask for it as a PDF."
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
