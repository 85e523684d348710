"""Limits on the size of an import. Each is far above what a real study needs."""

from modedetect.errors import Refusal

GB = 10**9
FILE_BYTES = 20 * GB
"""One file, once unpacked."""
UNPACKED_BYTES = 200 * GB
"""Everything in one folder or archive."""
MEMBERS = 200_000
"""Files in one folder or archive."""
NESTING = 4
"""Archives within archives."""
PACKING_RATIO = 400
"""Unpacked size over packed size. Traces compress 5 to 50 times, and only a zip bomb this much."""
SMALL_BYTES = 20_000_000
"""Files up to this size are exempt from `PACKING_RATIO`."""
RECORDS = 50_000_000
"""Rows or points in one file."""
MAP_POINTS = 18_000_000
"""Points of streets that are kept of one OpenStreetMap file, which then needs under 2 GB of memory."""
LINE_CHARACTERS = 1_000_000
COLUMNS = 2_000
JSON_DEPTH = 100
JSON_KEYS = 300
"""Different keys that are looked at in a file's records."""
RECORD_BYTES = 200_000_000
"""One record of a JSON or XML file, such as a whole track in GeoJSON."""


class PastLimit(Refusal):
    """A file is past one of the limits."""


class ImportTooLarge(PastLimit):
    """A whole folder or archive is past a limit, so none of its files is read."""


def check_unpacked(size: int, packed: int) -> None:
    if size > FILE_BYTES:
        raise PastLimit(f"It is larger than the limit of {FILE_BYTES // GB} GB for one file. Split it.")
    if size > max(SMALL_BYTES, packed * PACKING_RATIO):
        raise PastLimit(f"It unpacks to more than {PACKING_RATIO} times its size, which is past the limit.")


def check_records(count: int) -> None:
    if count > RECORDS:
        raise PastLimit(f"It holds more than the limit of {RECORDS:,} records for one file. Split it.")


def check_map_points(count: int) -> None:
    if count > MAP_POINTS:
        raise PastLimit(
            f"Its map is past the limit of {MAP_POINTS:,} points. Of a PBF file only what lies near the traces counts, "
            "so add the traces first and take the PBF. If they cover the whole country, add its regions one by one."
        )


def check_record_size(size: int) -> None:
    if size > RECORD_BYTES:
        raise PastLimit(f"One record in it is larger than the limit of {RECORD_BYTES // 10**6} MB.")


def check_import(members: int, size: int = 0, size_on_disk: int = 0) -> None:
    if members > MEMBERS:
        raise ImportTooLarge(f"It holds more than the limit of {MEMBERS:,} files. Import it in parts.")
    if size > UNPACKED_BYTES:
        raise ImportTooLarge(f"It unpacks to more than the limit of {UNPACKED_BYTES // GB} GB. Import it in parts.")
    if size > max(GB, size_on_disk * PACKING_RATIO):
        raise ImportTooLarge(f"It unpacks to more than {PACKING_RATIO} times its size, which is past the limit.")
