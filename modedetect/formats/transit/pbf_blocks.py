"""The blocks of a PBF file, and the positions of their nodes as arrays.

Osmium gives nodes to Python one by one, or else keeps the position of every node, and a country has hundreds of
millions. The numbers of the fields are those of fileformat.proto and osmformat.proto.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, BinaryIO

import numpy as np
import osmium

from modedetect.arrays import Floats, Ints

_MOST_HEADER_BYTES, _MOST_BLOCK_BYTES = 64 * 2**10, 32 * 2**20
_PLAIN_NODES, _DENSE_NODES = 1, 2
_TYPES = {_PLAIN_NODES: "node", _DENSE_NODES: "node", 3: "way", 4: "relation"}
_ENTITIES = {"node": osmium.osm.NODE, "way": osmium.osm.WAY, "relation": osmium.osm.RELATION}
DAMAGE = (RuntimeError, ValueError, IndexError, KeyError, TypeError, zlib.error, osmium.InvalidLocationError)
"""What reading a damaged block raises."""


def _number(data: memoryview, at: int) -> tuple[int, int]:
    """Return the varint at a position, and the position after it."""
    value = 0
    for size in range(10):
        value |= (data[at + size] & 0x7F) << 7 * size
        if data[at + size] < 0x80:
            return value, at + size + 1
    raise ValueError("A number is too long.")


def _fields(data: memoryview) -> Iterator[tuple[int, Any]]:
    """Yield the number and value of each field of a message. The format has only integers and bytes."""
    at = 0
    while at < len(data):
        key, at = _number(data, at)
        value, at = _number(data, at)
        if key & 7 == 2:
            yield key >> 3, data[at : at + value]
            at += value
        else:
            yield key >> 3, value - (value >> 63 << 64)


def _running_sum(packed: memoryview) -> Ints:
    """Return the values of a packed field of signed differences."""
    data = np.frombuffer(packed, np.uint8)
    ends = np.flatnonzero(data < 0x80) + 1
    first = np.r_[0, ends][:-1]
    shifts = 7 * (np.arange(len(data)) - np.repeat(first, ends - first))
    zigzag = np.add.reduceat((data & 0x7F).astype(np.int64) << shifts, first)
    return np.cumsum((zigzag >> 1) ^ -(zigzag & 1))


@dataclass
class Block:
    file: bytes
    """The file's header and this block: a whole PBF file."""
    blob: memoryview
    end: int
    """How many bytes of the file have been read."""

    @cached_property
    def _contents(self) -> list[tuple[int, Any]] | None:
        """The block's fields, or None if it is compressed in a way that only osmium knows."""
        blob = dict(_fields(self.blob))
        data = zlib.decompressobj().decompress(blob[3], _MOST_BLOCK_BYTES) if 3 in blob else blob.get(1)
        return None if data is None else list(_fields(memoryview(data)))

    @cached_property
    def _groups(self) -> list[tuple[int, Any]]:
        """The first field of each group. A group holds one type of element."""
        return [next(_fields(group)) for number, group in self._contents or () if number == 2 and len(group)]

    @property
    def types(self) -> set[str]:
        """Which of node, way and relation it may hold."""
        return set(_ENTITIES) if self._contents is None else {_TYPES.get(number, "") for number, _ in self._groups}

    def elements(self, kind: str, *filters: Any) -> Iterator[Any]:
        """Yield osmium's objects of one type that pass some of its filters."""
        reader = osmium.FileProcessor(osmium.io.FileBuffer(self.file, "pbf"), _ENTITIES[kind])
        for one in filters:
            reader = reader.with_filter(one)
        yield from reader

    def nodes(self) -> tuple[Ints, Floats]:
        """Return the IDs of the nodes, and their latitudes and longitudes."""
        if self._contents is None or any(number == _PLAIN_NODES for number, _ in self._groups):
            rows = [(node.id, node.lat, node.lon) for node in self.elements("node") if node.location.valid()]
            return np.array([row[0] for row in rows], np.int64), np.array([row[1:] for row in rows]).reshape(-1, 2)
        block, columns = dict(self._contents), [np.empty((3, 0), np.int64)]
        for dense in (dict(_fields(group)) for number, group in self._groups if number == _DENSE_NODES and len(group)):
            columns.append(np.stack([_running_sum(dense[number]) for number in (1, 8, 9)]))
        found = np.hstack(columns)
        return found[0], (found[1:].T * block.get(17, 100) + (block.get(19, 0), block.get(20, 0))) / 1e9


def read_blocks(stream: BinaryIO) -> Iterator[Block]:
    """Yield the blocks of data in a file."""
    file_header, end = b"", 0
    while start := stream.read(4):
        header = _read_exactly(stream, int.from_bytes(start), _MOST_HEADER_BYTES)
        about = dict(_fields(memoryview(header)))
        blob = _read_exactly(stream, about[3], _MOST_BLOCK_BYTES)
        end += len(start) + len(header) + len(blob)
        if about[1] == b"OSMHeader":
            file_header = start + header + blob
        else:
            yield Block(file_header + start + header + blob, memoryview(blob), end)


def _read_exactly(stream: BinaryIO, size: int, most: int) -> bytes:
    if not 0 < size <= most or len(data := stream.read(size)) < size:
        raise ValueError("A block is cut short, or too large.")
    return data
