"""A message as it was fetched: who it is from and to, and what tells it from every other."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from email import message_from_bytes
from email.message import Message
from email.parser import BytesHeaderParser
from functools import cached_property

# What the sender wrote. Servers add and change the other headers when a mailbox is moved or rebuilt.
_IDENTIFYING = ("Message-ID", "Date", "From", "To", "Subject")
# Where mail servers record the address that a copy was delivered to, even a blind one.
_ENVELOPE = ("Delivered-To", "X-Original-To", "Envelope-To")
_LONGEST_HEADER = 10_000  # characters
# `getaddresses` gives up on a whole header for one slip, such as an address as the name before an address.
_ADDRESS = re.compile(r"(?<![\w.+%=-])\w[\w.+%='&-]{0,127}@\w[\w.-]{0,252}")


@dataclass(frozen=True)
class Fetched:
    source: bytes  # only the headers, where there is a refusal
    refusal: str = ""

    @cached_property
    def fingerprint(self) -> str:
        """A Message-ID alone would not do: some programs send none, and some send the same one each time."""
        if self.refusal:
            return self.header_fingerprint
        digest = hashlib.sha256(self.header_fingerprint.encode())
        for part in self._decoded_parts():
            digest.update(hashlib.sha256(part).digest())
        return digest.hexdigest()

    @cached_property
    def header_fingerprint(self) -> str:
        values = ["".join(value.split()) for name in _IDENTIFYING for value in self._values(name)]
        # Blind copies to two openings differ in nothing else.
        values += sorted({address for address in self.delivered_to if "+" in address})
        return hashlib.sha256(ascii(values).encode()).hexdigest()

    @property
    def sender(self) -> str:
        """The last address of the header, since the name in front may hold one too."""
        return next(reversed(self._addresses("From")), "")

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
        values = (value for key, value in self._headers.raw_items() if key.lower() == name.lower())
        # Addresses in other alphabets come as plain UTF-8.
        as_sent = (value[:_LONGEST_HEADER].encode("ascii", "surrogateescape") for value in values)
        return [value.decode(errors="replace") for value in as_sent]

    def _addresses(self, *names: str) -> list[str]:
        values = (value.lower() for name in names for value in self._values(name))
        return [address for value in values for address in _ADDRESS.findall(value)]

    def _decoded_parts(self) -> Iterator[bytes]:
        """Without their transfer encoding and line endings, which a server may change."""
        try:
            parts = [part.get_payload(decode=True) for part in message_from_bytes(self.source).walk()]
        except (RecursionError, ValueError):
            parts = [self.source]
        return (part.replace(b"\r\n", b"\n").strip() for part in parts if isinstance(part, bytes))
