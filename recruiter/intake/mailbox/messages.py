"""A message as it was fetched: who it is from and to, and what tells it from every other."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from email import message_from_bytes
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import getaddresses
from functools import cached_property

# What the sender wrote. Servers add and change the other headers when a mailbox is moved or rebuilt.
_IDENTIFYING = ("Message-ID", "Date", "From", "To", "Subject")
# Where mail servers record the address that a copy was delivered to, even a blind one.
_ENVELOPE = ("Delivered-To", "X-Original-To", "Envelope-To")
_LONGEST_HEADER = 10_000  # characters


@dataclass(frozen=True)
class Fetched:
    source: bytes  # only the headers, where there is a refusal
    refusal: str = ""

    @cached_property
    def fingerprint(self) -> str:
        """A Message-ID alone would not do: some programs send none, and some send the same one each time."""
        if self.refusal:
            return self.fingerprint_of_headers
        digest = hashlib.sha256(self.fingerprint_of_headers.encode())
        for part in self._decoded_parts():
            digest.update(hashlib.sha256(part).digest())
        return digest.hexdigest()

    @cached_property
    def fingerprint_of_headers(self) -> str:
        values = ["".join(value.split()) for name in _IDENTIFYING for value in self._values(name)]
        # Blind copies to two openings differ in nothing else.
        values += sorted({address for address in self.delivered_to if "+" in address})
        return hashlib.sha256(ascii(values).encode()).hexdigest()

    @property
    def sender(self) -> str:
        return next(iter(self._addresses("From")), "")

    @property
    def delivered_to(self) -> list[str]:
        return self._addresses(*_ENVELOPE)

    @property
    def addressed_to(self) -> list[str]:
        return self._addresses("To", "Cc")

    @property
    def is_automatic_reply(self) -> bool:
        """Job boards mark their mail as auto-generated, and that is wanted."""
        is_bounce = self._headers.get_content_type() == "multipart/report"
        return is_bounce or any("auto-replied" in each.lower() for each in self._values("Auto-Submitted"))

    @cached_property
    def _headers(self) -> Message:
        return BytesHeaderParser().parsebytes(self.source)

    def _values(self, name: str) -> list[str]:
        return [str(value)[:_LONGEST_HEADER] for value in self._headers.get_all(name, [])]

    def _addresses(self, *names: str) -> list[str]:
        try:
            pairs = [pair for name in names for value in self._values(name) for pair in getaddresses([value])]
        except RecursionError:  # comments inside comments
            return []
        return [address.lower() for _, address in pairs if "@" in address and address.isprintable()]

    def _decoded_parts(self) -> Iterator[bytes]:
        """Without their transfer encoding and line endings, which a server may change."""
        try:
            parts = [part.get_payload(decode=True) for part in message_from_bytes(self.source).walk()]
        except (RecursionError, ValueError):
            parts = [self.source]
        return (part.replace(b"\r\n", b"\n").strip() for part in parts if isinstance(part, bytes))
