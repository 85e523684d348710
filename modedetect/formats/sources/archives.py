"""Read the members of zip, tar and gzip files without extracting them. A member's name is never used as a path."""

import gzip
import io
import mmap
import re
import shutil
import struct
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, Literal, cast

import pyarrow as pa

from modedetect.errors import Refusal
from modedetect.formats.sources import limits

_ZIP_HEADER = struct.Struct("<4s22xHH")
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


@dataclass(frozen=True)
class ByteLocation:
    """Where a file's bytes are: on disk, or inside an archive, which may itself be inside another."""

    within: "ByteLocation | Path"
    size: int
    packing: Literal["file", "zip", "tar", "gzip"] = "file"
    offset: int = 0
    packed_size: int = 0
    method: int = 0
    checksum: int = 0
    """A zip's CRC, or a file's time of change: either tells a file from an earlier one of its name."""
    may_end_early: bool = False

    def open(self) -> BinaryIO:
        if isinstance(self.within, Path):
            return self.within.open("rb")
        if self.packing == "gzip":
            return io.BufferedReader(_Gunzipped(self.within.open(), self.size, self.may_end_early))
        if self.packing == "tar":
            part = _unpacked(self.within)[self.offset : self.offset + self.size]
            return io.BufferedReader(pa.BufferReader(part))
        return self._open_zipped(self.within.open_seekable())

    def open_seekable(self) -> BinaryIO:
        """Open for random access. A packed file is unpacked once, where seeking would unpack it at each jump."""
        return self.open() if self.packing == "file" else io.BufferedReader(pa.BufferReader(_unpacked(self)))

    def _open_zipped(self, archive: BinaryIO) -> BinaryIO:
        # ZipFile would parse the whole directory again for each member, or hold the file open for good.
        try:
            archive.seek(self.offset)
            _, name_length, extra_length = _ZIP_HEADER.unpack(archive.read(_ZIP_HEADER.size))
            archive.seek(name_length + extra_length, io.SEEK_CUR)
            info = zipfile.ZipInfo("its data")
            info.compress_type, info.compress_size = self.method, self.packed_size
            info.file_size, info.CRC = self.size, self.checksum
            return cast(BinaryIO, zipfile.ZipExtFile(archive, "r", info, None, True))
        except Exception:
            archive.close()
            raise


class _Gunzipped(io.RawIOBase):
    """A gzip stream that checks the size limits while it is read, since gzip does not state the true size."""

    def __init__(self, packed: BinaryIO, packed_size: int, may_end_early: bool) -> None:
        self._packed, self._packed_size, self._may_end_early = packed, packed_size, may_end_early
        self._stream = gzip.GzipFile(fileobj=packed)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._stream.readinto1(buffer)
        except EOFError:
            if self._may_end_early:
                return 0
            raise
        limits.check_unpacked(self._stream.tell(), min(self._packed_size, self._packed.tell()))
        return count

    def close(self) -> None:
        self._packed.close()
        super().close()


@lru_cache(maxsize=limits.NESTING)
def _unpacked(location: ByteLocation) -> pa.Buffer:
    """Return the unpacked bytes, mapped from a nameless temporary file, so that nothing is left behind."""
    if isinstance(location.within, Path):
        return pa.memory_map(str(location.within)).read_buffer()
    with location.open() as packed, tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(packed, copy)
        copy.flush()
        return pa.py_buffer(mmap.mmap(copy.fileno(), 0, access=mmap.ACCESS_READ) if copy.tell() else b"")


def release_archives() -> None:
    """Free the temporary copies of nested archives. Sources stay usable."""
    _unpacked.cache_clear()


def on_disk(path: Path) -> ByteLocation:
    status = path.stat()
    return ByteLocation(path, status.st_size, checksum=status.st_mtime_ns)


def gunzipped(location: ByteLocation) -> ByteLocation:
    return ByteLocation(location, location.size, "gzip")


def allow_truncation(location: ByteLocation) -> ByteLocation:
    """Return the same gzip file, marked so that a truncated end is read as its end and raises no error."""
    return replace(location, may_end_early=True)


def zip_members(location: ByteLocation) -> Iterator[tuple[str, ByteLocation | Refusal]]:
    """Yield each member's name, with where its bytes are or why it cannot be read."""
    with location.open_seekable() as stream:
        _check_directory(stream)
        with zipfile.ZipFile(stream) as archive:
            members = [info for info in archive.infolist() if not info.is_dir()]
    if sum(info.compress_size for info in members) > location.size * 1.01 and location.packing != "gzip":
        raise Refusal("The zip is damaged: its members overlap.")
    for info in members:
        name = _name_of(info)
        try:
            if info.flag_bits & _ENCRYPTED:
                raise Refusal("It is locked with a password. Unpack the zip first.")
            # The other methods are unpacked without a cap on memory, or not at all.
            if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Refusal("It is packed by a method other than plain zip (deflate). Unpack the zip first.")
            limits.check_unpacked(info.file_size, info.compress_size)
        except Refusal as refusal:
            yield name, refusal
        else:
            where = info.header_offset, info.compress_size, info.compress_type, info.CRC
            yield name, ByteLocation(location, info.file_size, "zip", *where)


def _check_directory(stream: BinaryIO) -> None:
    """Refuse a zip with too many members, before ZipFile reads its whole directory into memory.

    A zip of over 65,535 members states their number at its end.
    """
    stream.seek(max(0, stream.seek(0, io.SEEK_END) - 70_000))
    ending = re.search(rb"PK\x06\x06.{28}(.{8}).{16}PK\x06\x07", stream.read(), re.S)
    if ending:
        limits.check_import(int.from_bytes(ending[1], "little") // 2)  # Folders are among them.


def _name_of(info: zipfile.ZipInfo) -> str:
    if info.flag_bits & _UTF8_NAME:
        return info.filename
    try:  # macOS writes UTF-8 without saying so.
        return info.filename.encode("cp437").decode("utf-8")
    except UnicodeError:
        return info.filename


def tar_members(location: ByteLocation) -> Iterator[tuple[str, ByteLocation | Refusal]]:
    with location.open_seekable() as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
        for info in archive:
            if info.isreg() and not info.issparse():
                yield info.name, ByteLocation(location, info.size, "tar", info.offset_data)
