"""A table from any kind of file, with the search for its header and for each column's role."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers, Question, ReadReport
from modedetect.formats.sources import limits
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.columns import header_score, key_of, roles_of
from modedetect.formats.tracks.speeds import unit_in

Key = TypeVar("Key")

HEAD_ROWS = 200
LINE = -1
"""Stands for the line numbers, among the numbers of columns."""
NONE = "none"
"""The answer that no column plays a role."""
SHEET = "sheet name"
"""The column that tells apart the sheets of a workbook."""
_MEANINGS = {"lat": "latitude", "lon": "longitude", "start": "start time", "end": "end time"}
_LISTED = 20
"""The most columns that a question names."""


@dataclass
class Table:
    """A table's column names and first rows. `load` reads whole columns once it is known which are needed."""

    format: str
    names: list[str]
    head: list[Column]
    load: Callable[[list[int]], Iterable[list[Column]]]
    """The columns with these numbers, a block of rows at a time."""
    report: ReadReport
    chosen: dict[str, str] = field(default_factory=dict)
    """A person's choice of column for each role."""

    @property
    def layout(self) -> str:
        """A key that is equal for files of one format with the same columns."""
        names = "\n".join(key_of(name) for name in self.names)
        return f"{self.format}-{hashlib.sha256(names.encode()).hexdigest()[:12]}"

    @property
    def has_rows(self) -> bool:
        return bool(self.head) and len(self.head[0]) > 0

    @property
    def keys(self) -> list[str]:
        return [key_of(name) for name in self.names]

    def named(self, role: str) -> int | None:
        """Return the column that the user chose for a role, if this table has it."""
        if (wanted := self.chosen.get(role)) is None:
            return None
        exact = [n for n, name in enumerate(self.names) if name == wanted]
        loose = [n for n, key in enumerate(self.keys) if key == key_of(wanted)]
        if not exact and not loose and wanted.lower() != NONE:
            self.report.warn(f"It has no column named '{wanted}', which was given for {role}.")
        return next(iter(exact + loose), None)

    def candidates(self, role: str) -> list[tuple[int, int]]:
        """Return the rank and number of each column that could have a role, the best first."""
        if (named := self.named(role)) is not None:
            return [(0, named)]
        if self.chosen.get(role, "").lower() == NONE:
            return []
        taken = {self.named(other) for other in self.chosen}
        ranks = ((roles_of(name).get(role), n) for n, name in enumerate(self.names) if n not in taken)
        return sorted((rank, n) for rank, n in ranks if rank is not None)

    def find(self, role: str) -> int | None:
        """Return the best column for a role, or None."""
        return next((n for _, n in self.candidates(role)), None)

    def only(self, role: str) -> int | None:
        """Like `find`, but raise a Question if equally good columns hold different values."""
        found = self.candidates(role)
        filled = [(rank, n) for rank, n in found if cells.matches(self.head[n], r"\S").any()] or found
        best = [n for rank, n in filled if rank == filled[0][0]]
        if any(not self.head[n].equals(self.head[best[0]]) for n in best[1:]):
            raise self.question(role, f"Several columns could be the {_MEANINGS.get(role, role)}", best)
        return best[0] if best else None

    def required(self, role: str) -> int:
        """Like `only`, but raise a Question if no column has the role."""
        if (found := self.only(role)) is None:
            raise self.missing(role)
        return found

    def missing(self, role: str) -> Question:
        return self.question(role, f"No column is named as the {_MEANINGS.get(role, role)}")

    def question(self, role: str, problem: str, among: Iterable[int] = ()) -> Question:
        """Return a Question that lists the candidates: `among`, or else the columns whose values suit the role."""
        choices = [self.names[n] for n in among]
        suited = choices or [name for name, head in zip(self.names, self.head, strict=False) if _suits(role, head)]
        names = suited or self.names
        listed = ", ".join(f"'{name[:40]}'" for name in names[:_LISTED]) + ", ..." * (len(names) > _LISTED)
        return Question(
            f"{problem}. {'The candidates' if suited else 'Its columns'} are {listed}.",
            f"columns.{role}",
            tuple(choices or dict.fromkeys([*suited, *self.names])),
            hint=f"Say which it is with --column {role}=NAME.",
        )

    def blocks(self, roles: Mapping[Key, int | None]) -> Iterator[dict[Key, Column]]:
        """Yield the columns with these numbers, by role, a block of rows at a time. A role with None is left out."""
        numbers = sorted({n for n in roles.values() if n is not None})
        for block in self.load(numbers):
            yield {role: block[numbers.index(n)] for role, n in roles.items() if n is not None}

    def columns(self, roles: Mapping[Key, int | None]) -> dict[Key, Column]:
        """Like `blocks`, but return whole columns."""
        return join_blocks(list(self.blocks(roles)))

    @contextmanager
    def asking(self, answers: Answers) -> Iterator[None]:
        """Apply the user's choice of columns, and add the layout and a preview to any Question raised inside."""
        self.chosen = answers.columns
        if not self.has_rows:
            raise self.report.nothing_usable("record", "it has no rows of data")
        try:
            yield
        except Question as question:
            question.layout, question.preview = self.layout, self._preview()
            raise

    def _preview(self) -> pd.DataFrame:
        preview = pd.DataFrame({name: cells.texts(column) for name, column in zip(self.names, self.head, strict=True)})
        lat, lon = self.find("lat"), self.find("lon")
        if lat is None or lon is None:
            return preview.rename(columns={"lat": "lat ", "lon": "lon "})
        for role, n, side in (("lat", lat, self.find("north_south")), ("lon", lon, self.find("east_west"))):
            preview[role] = cells.degrees(self.head[n], None if side is None else self.head[side])
        return preview


def _suits(role: str, head: Column) -> bool:
    """Return whether a column's first values could be those of a position, a time or a date."""
    if role in ("lat", "lon"):
        size = np.abs(cells.degrees(head))
        return bool(((size <= (90 if role == "lat" else 360)) & (size % 1 > 0)).any())
    is_time = role in ("time", "date", "start", "end")
    return is_time and bool(cells.matches(head, r"\d:\d\d|\d[-/.]\d+[-/.]\d|^\d{5,}").any())


def join_blocks(blocks: Sequence[dict[Key, Column]]) -> dict[Key, Column]:
    """Concatenate blocks of rows into whole columns."""
    return {
        role: pa.chunked_array([chunk for block in blocks for chunk in block[role].chunks], first.type)
        for role, first in (blocks[0].items() if blocks else ())
    }


def table_of(format: str, columns: dict[str, Column], report: ReadReport) -> Table:
    """Return a table of columns that are already in memory."""
    whole = list(columns.values())

    def load(numbers: list[int]) -> Iterator[list[Column]]:
        yield [cells.column_of(range(1, len(whole[0]) + 1)) if n == LINE else whole[n] for n in numbers]

    return Table(format, list(columns), [column[:HEAD_ROWS] for column in whole], load, report)


def is_blank(row: Sequence[str]) -> bool:
    return not "".join(row).strip()


def _is_units(row: list[str], names: list[str]) -> bool:
    """Return whether a row under these names holds mostly units, such as "km/h", and no numbers. An ID has no unit."""
    filled = [(cell.strip(), name) for cell, name in zip(row, names, strict=False) if cell.strip(" -")]
    known = r"[(\[].*[)\]]|deg(rees)?|°|m|s|utc|(hh|yyyy|dd|mm)[-:/.].*"
    units = [name for cell, name in filled if unit_in(cell) or re.fullmatch(known, cell, re.I)]
    has_number = any(re.match(r"[-+]?\d", cell) for cell, _ in filled)
    return 2 * len(units) >= max(len(filled), 1) and not has_number and not any(map(_is_id, units))


def _is_id(name: str) -> bool:
    return bool(re.fullmatch(r"\w+_id", name.strip(), re.I))


def find_header(rows: list[list[str]]) -> tuple[list[str], int]:
    """Return the names of the columns, and the index of the first row of data. Titles above are skipped."""
    filled = [n for n, row in enumerate(rows) if not is_blank(row)]
    if not filled:
        raise Refusal("It is empty.")
    counts = {n: sum(bool(cell.strip()) for cell in rows[n]) for n in filled}
    usual = Counter(counts.values()).most_common(1)[0][0]
    at = max(filled[:100], key=lambda n: header_score(rows[n]))
    if counts[filled[0]] >= usual and sum(map(_is_id, rows[filled[0]])) > 1:
        at = filled[0]  # GTFS's header names no role, while a trip on route "T" to "Station" seems to name two.
    elif header_score(rows[at]) < 2:
        at = next(n for n in filled if counts[n] >= usual)
    names, first = [cells.plain_text(cell) for cell in rows[at]], at + 1
    if len(names) > limits.COLUMNS:
        raise limits.PastLimit(f"It has more than the limit of {limits.COLUMNS:,} columns.")
    if not header_score(names) and sum(bool(re.match(r"[-+]?\d", name)) for name in names) >= 2:
        names, first = [""] * len(names), at
    elif first < len(rows) and _is_units(rows[first], names):
        units = [cell.strip(" ()[]") for cell in rows[first]] + [""] * len(names)
        names = [f"{name} ({unit})" if unit else name for name, unit in zip(names, units, strict=False)]
        first += 1
    seen: Counter[str] = Counter()
    for n, name in enumerate(names):
        seen[name] += 1
        names[n] = f"column {n + 1}" if not name else f"{name} ({seen[name]})" if seen[name] > 1 else name
    return names, first


def pick_cells(row: Sequence[str], line: int, numbers: list[int]) -> list[str | None]:
    """Return the row's cells in the columns with these numbers, with None for an empty one."""
    return [str(line) if n == LINE else row[n] or None if n < len(row) else None for n in numbers]


def head_of(rows: list[list[str]], width: int) -> list[Column]:
    """Return the first HEAD_ROWS rows as columns."""
    numbers = list(range(width))
    return cells.columns_of((pick_cells(row, 0, numbers) for row in rows[:HEAD_ROWS] if not is_blank(row)), width)
