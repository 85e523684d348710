"""Fix files: immutable Parquet files. Each row group, called a block, holds one recording's fixes of one UTC day.

A sensor's readings are kept in the same way, in files whose blocks have a time and a value.
"""

import re
import uuid
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from modedetect.errors import Refusal
from modedetect.files import DRAFT_PREFIX, atomic_write
from modedetect.formats.contents import FIX_COLUMNS
from modedetect.intervals import DAY_S
from modedetect.store.folder import Folder

FIX_FILE_NAME = r"[0-9a-f]{32}\.parquet"
_SCHEMAS = {len(names): pa.schema((name, pa.float64()) for name in names) for names in (FIX_COLUMNS, ["t", "value"])}


class Slice(NamedTuple):
    """The part of a block that is in a participant's trace, from `first` to `last` on their clock."""

    block: int
    recording: int
    fix_file: str
    row_group: int
    first: float
    last: float
    shift_s: int
    fixes: int
    """The number of fixes in the whole block."""
    device: int = 0
    """The number that `study.devices` gives its device."""


def split_by_day(fixes: pd.DataFrame) -> list[np.ndarray]:
    """Split fixes in time order into one block a day: an array with a row for each of `FIX_COLUMNS`."""
    plain = fixes if fixes.columns.tolist() == FIX_COLUMNS else fixes[FIX_COLUMNS]  # Selecting is slow.
    return split_at_midnight(np.ascontiguousarray(plain.to_numpy(dtype=float).T))


def split_at_midnight(columns: np.ndarray) -> list[np.ndarray]:
    """Split an array whose first row is of times in order into one block a day."""
    t = columns[0]
    midnights = np.arange(t[0] // DAY_S + 1, t[-1] // DAY_S + 1) * DAY_S
    return np.split(columns, np.unique(np.searchsorted(t, midnights)), axis=1)


def write_fix_file(fixes_dir: Path, blocks: Collection[np.ndarray]) -> str:
    """Write a new fix file with a row group for each block, and return its name."""
    name, schema = f"{uuid.uuid4().hex}.parquet", _SCHEMAS[len(next(iter(blocks)))]
    with (
        atomic_write(fixes_dir / name, first_time=True) as draft,
        pq.ParquetWriter(
            draft, schema, compression="lz4", use_dictionary=False, write_statistics=False, write_page_checksum=True
        ) as writer,
    ):
        for block in blocks:
            writer.write_table(pa.Table.from_arrays(list(block), schema=schema), row_group_size=block.shape[1])
    return name


def delete_unused_fix_files(folder: Folder) -> None:
    """Delete the fix files that no row names, and their drafts, but nobody else's. The caller holds the data lock."""
    used = {name for (name,) in folder.rows("SELECT DISTINCT fix_file FROM blocks")}
    for path in folder.fixes_dir.iterdir():
        if path.name not in used and _is_fix_file(path):
            path.unlink()


def _is_fix_file(path: Path) -> bool:
    if not re.fullmatch(f"({DRAFT_PREFIX})?{FIX_FILE_NAME}", path.name) or not path.is_file():
        return False
    try:
        return pq.read_schema(path) in _SCHEMAS.values()  # Other programs use such names too.
    except (OSError, pa.ArrowException):
        return True  # It was cut off, or is damaged.


@contextmanager
def _open(fixes_dir: Path, name: str) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(fixes_dir / name, page_checksum_verification=True) as file:
            yield file
    except (OSError, UnicodeDecodeError, pa.ArrowException) as error:
        raise Refusal(f"The study's file fixes/{name} is missing or damaged. Restore a backup.") from error


def iter_blocks(fixes_dir: Path, name: str, row_groups: Iterable[int]) -> Iterator[np.ndarray]:
    """Yield the given row groups of a fix file as blocks, with only one in memory at a time."""
    with _open(fixes_dir, name) as file:
        for group in row_groups:
            yield np.stack([column.to_numpy() for column in file.read_row_group(group, use_threads=False).columns])


def read_blocks(fixes_dir: Path, name: str, row_groups: Sequence[int]) -> list[np.ndarray]:
    """Return the given row groups of a fix file as blocks."""
    with _open(fixes_dir, name) as file:
        table = file.read_row_groups(row_groups, use_threads=False)
        sizes = [file.metadata.row_group(group).num_rows for group in row_groups]
    return np.split(np.stack([column.to_numpy() for column in table.columns]), np.cumsum(sizes)[:-1], axis=1)


def read_slices(fixes_dir: Path, slices: Iterable[Slice], start: float = -np.inf, end: float = np.inf) -> pd.DataFrame:
    """Return the slices' fixes from `start` up to `end`, in time order, each with its `recording` and `device`."""
    wanted = sorted((s for s in slices if s.last >= start and s.first < end), key=lambda s: (s.fix_file, s.first))
    parts, recordings, devices = [np.empty((len(FIX_COLUMNS), 0))], [0], [0]
    for fix_file, group in groupby(wanted, key=lambda s: s.fix_file):
        in_file = list(group)
        for one, block in zip(in_file, read_blocks(fixes_dir, fix_file, [s.row_group for s in in_file]), strict=True):
            t = block[0]
            t += one.shift_s
            stop = min(np.searchsorted(t, one.last, "right"), np.searchsorted(t, end))
            parts.append(block[:, np.searchsorted(t, max(one.first, start)) : stop])
            recordings.append(one.recording)
            devices.append(one.device)
    columns = np.concatenate(parts, axis=1)
    recording, device = np.repeat([recordings, devices], [part.shape[1] for part in parts], axis=1)
    if np.any(np.diff(columns[0]) <= 0):
        order = np.lexsort((recording, columns[0]))
        columns, recording, device = columns.take(order, axis=1), recording[order], device[order]
    fixes = dict(zip(FIX_COLUMNS, columns, strict=True))
    return pd.DataFrame({**fixes, "recording": recording, "device": device}, copy=False)
