"""Read Garmin's FIT files, as watches and bicycle computers write them."""

from array import array

import fitdecode
import numpy as np
import pyarrow as pa

from modedetect.formats.contents import ReadReport
from modedetect.formats.sources import limits
from modedetect.formats.sources.finding import Source
from modedetect.formats.tracks.accuracy import estimate_accuracy
from modedetect.formats.tracks.fixes import Records, watch_readings

_EPOCH = 631_065_600
_FIRST_DATE = 0x10000000
"""Smaller times count from when the device was switched on."""
_DEGREES_PER_SEMICIRCLE = 180 / 2**31
_FIELDS: tuple[str, ...] = ("timestamp", "position_lat", "position_long", "speed", "enhanced_speed", "gps_accuracy")
_FIELDS += ("heart_rate", "cadence", "power", "temperature")


def read_fit(source: Source, report: ReadReport) -> Records:
    values = array("d")
    options = {"processor": None, "error_handling": fitdecode.ErrorHandling.IGNORE}
    with source.open() as stream:
        try:
            for frame in fitdecode.FitReader(stream, check_crc=fitdecode.CrcCheck.READONLY, **options):
                if frame.frame_type == fitdecode.FIT_FRAME_CRC and not frame.matched:
                    report.warn("Its checksum is wrong, so some of its values may be damaged.")
                elif frame.frame_type == fitdecode.FIT_FRAME_DATA and frame.name == "record":
                    # An app's own fields may borrow a name, in another unit.
                    own = (f for f in frame.fields if not (f.field_def and f.field_def.is_dev))
                    found = {f.name: f.value for f in own if isinstance(f.value, int | float)}
                    values.extend(found.get(name, np.nan) for name in _FIELDS)
                    limits.check_records(len(values) // len(_FIELDS))
        except (fitdecode.FitError, AssertionError, LookupError, TypeError, ValueError):
            report.cut_short()
    t, lat, lon, speed, enhanced, accuracy, *series = np.frombuffer(values).reshape(-1, len(_FIELDS)).T
    records = Records(
        np.where(t >= _FIRST_DATE, t + _EPOCH, np.nan),
        lat * _DEGREES_PER_SEMICIRCLE,
        lon * _DEGREES_PER_SEMICIRCLE,
        np.where(np.isnan(enhanced), speed, enhanced),
        estimate_accuracy(accuracy),
    )
    columns = [
        pa.chunked_array([pa.array(one, from_pandas=True)]) for one in (records.t, records.lat, records.lon, *series)
    ]
    records.readings = watch_readings(columns[:3], columns[3:])
    return records
