"""Reads a linked AMD GPU code object the way the ROCm loader does: through its segments and dynamic tables."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PT_LOAD, PT_DYNAMIC, PT_NOTE = 1, 2, 4
PF_X = 1
DT_HASH, DT_STRTAB, DT_SYMTAB, DT_RELA, DT_RELASZ, DT_GNU_HASH = 4, 5, 6, 7, 8, 0x6FFFFEF5
STT_FUNC = 2
NT_AMDGPU_METADATA = 32
DESCRIPTOR_BYTES = 64


@dataclass(frozen=True)
class Segment:
    kind: int
    flags: int
    offset: int
    address: int
    physical_address: int
    file_size: int
    memory_size: int
    align: int


@dataclass(frozen=True)
class Section:
    kind: int
    flags: int
    address: int
    size: int
    align: int


@dataclass(frozen=True)
class Symbol:
    name: bytes
    kind: int
    binding: int
    visibility: int
    is_defined: bool
    address: int
    size: int


class CodeObject:
    def __init__(self, path: Path) -> None:
        self.data = path.read_bytes()
        self.ident = self.data[:16]
        header = struct.unpack_from("<HHIQQQIHHHHHH", self.data, 16)
        self.kind, self.machine, _, _, segments_at, sections_at, self.flags, _, _, segments, _, sections, names = header
        self.segments = [Segment(*fields) for fields in self._table("<IIQQQQQQ", segments_at, segments)]
        headers = self._table("<IIQQQQIIQQ", sections_at, sections)
        self.sections = {
            self._string(headers[names][4] + name).decode(): Section(kind, flags, address, size, align)
            for name, kind, flags, address, _, size, _, _, align, _ in headers
        }
        dynamic = self.segment(PT_DYNAMIC)
        self.dynamic: dict[int, int] = dict(self._table("<QQ", dynamic.offset, dynamic.file_size // 16))
        (symbol_count,) = self._words(self.dynamic[DT_HASH] + 4, 1)
        self.symbols = [self._symbol(index) for index in range(symbol_count)]

    def _table(self, layout: str, offset: int, count: int) -> list[tuple[Any, ...]]:
        return list(struct.iter_unpack(layout, self.data[offset : offset + count * struct.calcsize(layout)]))

    def _string(self, offset: int) -> bytes:
        return self.data[offset : self.data.index(0, offset)]

    def _offset(self, address: int) -> int:
        for segment in self.segments:
            if segment.kind == PT_LOAD and 0 <= address - segment.address <= segment.file_size:
                return segment.offset + address - segment.address
        raise RuntimeError(f"address {address:#x} is in no segment")

    def _words(self, address: int, count: int) -> list[int]:
        return [word for (word,) in self._table("<I", self._offset(address), count)]

    def _symbol(self, index: int) -> Symbol:
        entry = self.read(self.dynamic[DT_SYMTAB] + 24 * index, 24)
        name, info, other, section, address, size = struct.unpack("<IBBHQQ", entry)
        text = self._string(self._offset(self.dynamic[DT_STRTAB]) + name)
        return Symbol(text, info & 15, info >> 4, other, section != 0, address, size)

    def segment(self, kind: int) -> Segment:
        return next(segment for segment in self.segments if segment.kind == kind)

    def read(self, address: int, size: int) -> bytes:
        return self.data[self._offset(address) :][:size]

    def contents(self, section: str) -> bytes:
        found = self.sections.get(section)
        return self.read(found.address, found.size) if found else b""

    def relocations(self) -> set[tuple[int, int, bytes, int]]:
        """Each one's address, type, symbol and addend."""
        table = self.read(self.dynamic.get(DT_RELA, 0), self.dynamic.get(DT_RELASZ, 0))
        rows = struct.iter_unpack("<QIIq", table)
        return {(address, kind, self.symbols[symbol].name, addend) for address, kind, symbol, addend in rows}

    def find_by_hash(self, name: bytes) -> Symbol | None:
        code = 0
        for byte in name:
            code = (code << 4) + byte
            code = (code ^ (code & 0xF0000000) >> 24) & 0x0FFFFFFF
        bucket_count, chain_count = self._words(self.dynamic[DT_HASH], 2)
        table = self._words(self.dynamic[DT_HASH] + 8, bucket_count + chain_count)
        index = table[code % bucket_count]
        while index and self.symbols[index].name != name:
            index = table[bucket_count + index]
        return self.symbols[index] if index else None

    def find_by_gnu_hash(self, name: bytes) -> Symbol | None:
        code = 5381
        for byte in name:
            code = (code * 33 + byte) & 0xFFFFFFFF
        table = self.dynamic[DT_GNU_HASH]
        bucket_count, first, bloom_words, shift = self._words(table, 4)
        bloom = int.from_bytes(self.read(table + 16 + 8 * (code // 64 % bloom_words), 8), "little")
        if not bloom >> code % 64 & bloom >> (code >> shift) % 64 & 1:
            return None
        words = self._words(table + 16 + 8 * bloom_words, bucket_count + len(self.symbols) - first)
        index = words[code % bucket_count]
        while index:
            link = words[bucket_count + index - first]
            if link | 1 == code | 1 and self.symbols[index].name == name:
                return self.symbols[index]
            index = 0 if link & 1 else index + 1
        return None

    def metadata(self) -> dict[str, Any]:
        at = self.segment(PT_NOTE).offset
        _, size, kind, owner = struct.unpack_from("<III8s", self.data, at)
        if (kind, owner) != (NT_AMDGPU_METADATA, b"AMDGPU\0\0"):
            raise RuntimeError("the first note is not the metadata")
        document: dict[str, Any] = _unpack(iter(self.data[at + 20 :][:size]))
        return document

    def descriptor(self, kernel: dict[str, Any]) -> tuple[int, bytes]:
        """The address and the bytes of the descriptor that a kernel's metadata names."""
        symbol = self.find_by_gnu_hash(kernel[".symbol"].encode())
        if symbol is None:
            raise RuntimeError(f"no symbol {kernel['.symbol']}")
        return symbol.address, self.read(symbol.address, DESCRIPTOR_BYTES)


# For each MessagePack tag that a length or a value follows: what it starts, and the bytes of that number.
_WIDE_TAGS = {
    **{0xCC + step: ("number", 1 << step) for step in range(4)},
    **{0xD9 + step: ("text", 1 << step) for step in range(3)},
    **{0xDC + step: ("list", 2 << step) for step in range(2)},
    **{0xDE + step: ("map", 2 << step) for step in range(2)},
}
_SHORT_TAGS = ((0xA0, "text"), (0x90, "list"), (0x80, "map"), (0, "number"))


def _unpack(stream: Iterator[int]) -> Any:
    def take(count: int) -> bytes:
        return bytes(next(stream) for _ in range(count))

    tag = next(stream)
    if tag in (0xC2, 0xC3):
        return tag == 0xC3
    if tag in _WIDE_TAGS:
        kind, number = _WIDE_TAGS[tag][0], int.from_bytes(take(_WIDE_TAGS[tag][1]), "big")
    elif tag < 0xC0:
        kind, number = next((kind, tag - first) for first, kind in _SHORT_TAGS if tag >= first)
    else:
        raise RuntimeError(f"the metadata holds the MessagePack tag {tag:#x}")
    if kind == "text":
        return take(number).decode()
    if kind == "list":
        return [_unpack(stream) for _ in range(number)]
    if kind == "map":
        return {_unpack(stream): _unpack(stream) for _ in range(number)}
    return number
