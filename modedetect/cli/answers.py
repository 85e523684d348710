"""The options that answer a reader's questions, shared by every command that reads files."""

from typing import TYPE_CHECKING, Annotated, Literal, cast

import typer

from modedetect.errors import Refusal

if TYPE_CHECKING:
    from modedetect.formats.contents import Answers


def _option(name: str, metavar: str, help: str) -> object:
    return typer.Option(name, metavar=metavar, help=help, show_default=False)


Timezone = Annotated[
    str | None,
    _option("--timezone", "ZONE", "The time zone, where a file does not state it: UTC, Asia/Ho_Chi_Minh, +07:00."),
]
DateOrder = Annotated[
    str | None, _option("--date-order", "dmy|mdy|ymd", "The order of day, month and year in dates like 03/04/24.")
]
Column = Annotated[
    list[str] | None,
    _option("--column", "ROLE=NAME", "Which column is which, such as lat=Y, or mode=none. Can be repeated."),
]
SpeedUnit = Annotated[
    str | None,
    _option(
        "--speed-unit", "UNIT", "The unit of speed, where a file does not state it: m/s, km/h, knots, mph, ignore."
    ),
]
StartTime = Annotated[
    str | None,
    _option(
        "--start-time", "TIME", "When a recording began that holds only elapsed time, such as 2025-06-01T08:00+07:00."
    ),
]
Rollover = Annotated[
    str | None, _option("--rollover", "yes|no", "Whether old dates are 1,024 weeks early (the GPS week rollover).")
]
Encoding = Annotated[
    str | None, _option("--encoding", "NAME", "The encoding of text that is not UTF-8 or UTF-16, such as cp1252.")
]


def answers_from(
    timezone: str | None = None,
    date_order: str | None = None,
    column: list[str] | None = None,
    speed_unit: str | None = None,
    start_time: str | None = None,
    rollover: str | None = None,
    encoding: str | None = None,
) -> "Answers":
    """Return the options as `Answers`. An invalid value is refused before any file is read."""
    from modedetect.formats.contents import Answers
    from modedetect.formats.sources.decoding import encoding_named
    from modedetect.formats.tables.columns import ROLES
    from modedetect.formats.tables.dates import ORDERS
    from modedetect.formats.tables.time_zones import zone_named
    from modedetect.formats.tracks.speeds import unit_named

    order = date_order.lower() if date_order else None
    if order and order not in ORDERS:
        raise Refusal(f"--date-order takes {', '.join(ORDERS)}, not '{date_order}'.")
    if rollover not in (None, "yes", "no"):
        raise Refusal(f"--rollover takes yes or no, not '{rollover}'.")
    columns = {}
    for pair in column or ():
        role, _, name = (part.strip() for part in pair.partition("="))
        if role.lower() not in ROLES or not name:
            raise Refusal(f"--column takes ROLE=NAME, not '{pair}'. The roles are {', '.join(ROLES)}.")
        columns[role.lower()] = name
    return Answers(
        timezone=str(zone_named(timezone)) if timezone else None,
        date_order=cast('Literal["dmy", "mdy", "ymd"] | None', order),
        columns=columns,
        speed_unit=unit_named(speed_unit) if speed_unit else None,
        start_time=start_time,
        rollover=cast('Literal["yes", "no"] | None', rollover),
        encoding=encoding_named(encoding) if encoding else None,
    )
