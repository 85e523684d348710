"""Times as they are written to files. A table holds them as UTC datetimes, beside each row's `timezone`."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def instants(seconds: np.ndarray | pd.Series) -> pd.DatetimeIndex:
    """Seconds since 1970 as UTC datetimes, to the millisecond."""
    return pd.DatetimeIndex(np.round(np.asarray(seconds, float) * 1000).astype("datetime64[ms]"), tz="UTC")


def time_columns(table: pd.DataFrame) -> list[str]:
    return [name for name, kind in table.dtypes.items() if isinstance(kind, pd.DatetimeTZDtype)]


def local_clock(times: pd.Series, zones: pd.Series) -> np.ndarray:
    """What the clock on the wall showed."""
    utc, local = pd.DatetimeIndex(times), np.empty(len(times), "datetime64[ms]")
    codes, names = pd.factorize(zones)
    for code, zone in enumerate(names):
        local[codes == code] = utc[codes == code].tz_convert(zone).tz_localize(None).to_numpy()
    return local


def iso_8601(times: pd.Series, zones: pd.Series, fractions: bool = False) -> pa.Array:
    """As `2025-03-03T08:00:00+07:00`, or with milliseconds."""
    utc = times.dt.tz_localize(None).to_numpy("datetime64[ms]")
    minutes = (local_clock(times, zones) - utc).astype(np.int64) // 60_000
    local = (utc + minutes.astype("timedelta64[m]")).astype("datetime64[ms]" if fractions else "datetime64[s]")
    codes, offsets = pd.factorize(minutes)
    endings = [f"{'-' if offset < 0 else '+'}{abs(offset) // 60:02}:{abs(offset) % 60:02}" for offset in offsets]
    clock = pc.binary_replace_slice(pa.array(local).cast(pa.string()), 10, 11, "T")
    return pc.binary_join_element_wise(clock, pa.array(endings, pa.string()).take(codes), "")
