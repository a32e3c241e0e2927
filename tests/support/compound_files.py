"""Writes the OLE container that Outlook and old versions of Office save in ([MS-CFB], version 4)."""

import struct

SECTOR, SMALL = 4096, 64
FAT, END, NONE = 0xFFFFFFFD, 0xFFFFFFFE, 0xFFFFFFFF


class _Sectors:
    def __init__(self, size):
        self.size, self.data, self.links = size, b"", []

    def add(self, data):
        """Gives the number of the first sector."""
        first, count = len(self.links), -(-len(data) // self.size)
        self.data += data.ljust(count * self.size, b"\0")
        self.links += [*range(first + 1, first + count), END][:count]
        return first if count else END

    def table(self):
        links = self.links + [NONE] * (-len(self.links) % (SECTOR // 4))
        return struct.pack(f"<{len(links)}I", *links)


def compound_file(tree):
    """`tree` maps each name to bytes, or to a tree of its own."""
    large, small = _Sectors(SECTOR), _Sectors(SMALL)
    entries = []

    def enter(name, content):
        index = len(entries)
        entry = {"name": name, "kind": 1, "next": NONE, "child": NONE, "start": 0, "size": 0}
        entries.append(entry)
        if isinstance(content, bytes):
            start = (small if len(content) < SECTOR else large).add(content)
            entry.update(kind=2, start=start, size=len(content))
        else:
            for inner in sorted(content, key=lambda name: (len(name), name.upper()), reverse=True):
                child = enter(inner, content[inner])
                entries[child]["next"], entry["child"] = entry["child"], child
        return index

    enter("Root Entry", tree)
    entries[0].update(kind=5, start=large.add(small.data), size=len(small.data))
    small_table = large.add(small.table())
    directory = large.add(b"".join(_entry(**entry) for entry in entries))
    tables = range(len(large.links), len(large.links) + len(large.links) // (SECTOR // 4 - 1) + 1)
    large.links += [FAT] * len(tables)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H6x9I109I",
        *(0x3E, 4, 0xFFFE, 12, 6),
        *(-(-len(entries) // 32), len(tables), directory, 0, SECTOR),
        *(small_table, len(small.table()) // SECTOR, END, 0),
        *(*tables, *[NONE] * (109 - len(tables))),
    )
    return header.ljust(SECTOR, b"\0") + large.data + large.table()


def _entry(name, kind, next, child, start, size):
    encoded = name.encode("utf-16-le")
    return struct.pack("<64sHBB3I36xIQ", encoded, len(encoded) + 2, kind, 1, NONE, next, child, start, size)
