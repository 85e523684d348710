"""Times as they are written to files. A table holds them as UTC datetimes, beside each row's `timezone`."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def to_utc(seconds: np.ndarray | pd.Series) -> pd.DatetimeIndex:
    """Convert seconds since 1970 to UTC datetimes, to the millisecond."""
    return pd.DatetimeIndex(np.round(np.asarray(seconds, float) * 1000).astype("datetime64[ms]"), tz="UTC")


def time_columns(table: pd.DataFrame) -> list[str]:
    return [name for name, kind in table.dtypes.items() if isinstance(kind, pd.DatetimeTZDtype)]


def to_local(times: pd.Series, zones: pd.Series) -> np.ndarray:
    """Convert UTC times to local times without a zone."""
    utc, local = pd.DatetimeIndex(times), np.empty(len(times), "datetime64[ms]")
    codes, names = pd.factorize(zones)
    for code, zone in enumerate(names):
        local[codes == code] = utc[codes == code].tz_convert(zone).tz_localize(None).to_numpy()
    return local


def iso_8601(times: pd.Series, zones: pd.Series) -> pa.Array:
    """Format times as `2025-03-03T08:00:00+07:00`. A column named `time` (of fixes) gets milliseconds too."""
    utc = times.dt.tz_localize(None).to_numpy("datetime64[ms]")
    minutes = (to_local(times, zones) - utc).astype(np.int64) // 60_000
    unit = "ms" if times.name == "time" else "s"
    local = (utc + minutes.astype("timedelta64[m]")).astype(f"datetime64[{unit}]")
    codes, offsets = pd.factorize(minutes)
    endings = [f"{'-' if offset < 0 else '+'}{abs(offset) // 60:02}:{abs(offset) % 60:02}" for offset in offsets]
    clock = pc.binary_replace_slice(pa.array(local).cast(pa.string()), 10, 11, "T")
    return pc.binary_join_element_wise(clock, pa.array(endings, pa.string()).take(codes), "")


def with_local_times(table: pd.DataFrame) -> pd.DataFrame:
    """Add `<name>_local` for each time, for formats that cannot hold an offset."""
    return table.assign(**{f"{name}_local": to_local(table[name], table["timezone"]) for name in time_columns(table)})


def with_iso_times(table: pd.DataFrame) -> pd.DataFrame:
    """Replace each time by its text."""
    texts = {name: iso_8601(table[name], table["timezone"]) for name in time_columns(table)}
    return table.assign(**{name: pd.array(text, dtype=str) for name, text in texts.items()})


def with_utc_and_local_times(table: pd.DataFrame) -> pd.DataFrame:
    """Replace each time by `<name>_utc` and `<name>_local`, for a format without time zones."""
    names = time_columns(table)
    bare = with_local_times(table).assign(**{name: table[name].dt.tz_localize(None) for name in names})
    return bare.rename(columns={name: f"{name}_utc" for name in names})
