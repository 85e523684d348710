"""Rules about the names of files and folders: which participant they give, and which files hold no data."""

import re
import unicodedata
from collections.abc import Sequence

_SYSTEM_FILES = re.compile(
    r"__macosx|thumbs\.db|desktop\.ini|\$recycle\.bin|system volume information|~\$.*|\..*", re.I
)
_EXTENSIONS = re.compile(r"(?<=.)(\.osm|\.tar)?(\.[a-z][a-z0-9]{0,7})(\.gz)?$", re.I)
# Apps give these names to everyone's export, so as IDs they would merge different people.
_APP_FOLDERS = re.compile(
    r"takeout|(semantic )?location history.*|timeline|apple_health_export|workout-routes|garmin|activity", re.I
)
_APP_FILES = re.compile(r"location|records|timeline|location[- ]history|raw data|20\d\d_[a-z]{3,9}", re.I)
_DATE = r"(?:19|20)\d\d[-_. ]?[01]\d[-_. ]?[0-3]\d|[0-3]\d[-_.][0-3]\d[-_.](?:19|20)\d\d"
_PERIOD = re.compile(
    rf"""[\W_]*(?: {_DATE} | (?:19|20)\d\d-[01]\d
        | (?<![^\W\d_])(?: (?:day|week|month|wave|round|session)[\W_]*\d+ | (?:mon|tues|wednes|thurs|fri|satur|sun)day )
    )""",
    re.I | re.X,
)
_ID_AND_MORE = re.compile(r"([^\W_]*[^\W\d_]\d+(?=[\W_]+\w)|\d+(?=[\W_]+[^\W\d_]))")
_GENERIC = re.compile(
    r"(day|track|route|activity|log)[\W_]*\d*|records|timeline|location[\w -]*|export|raw data|labels", re.I
)
_COMPANIONS = re.compile(
    r"""(.*/)?(
        (read[ _-]?me|licen[cs]e)[^/]* | (source|notice|changelog|citation|codebook)(\.txt|\.cff)? | [^/]*-codebook\.csv
        | [^/]*\.(md|pdf|html?|docx?|rtf|pptx?|jpe?g|png|gif|heic|svg|mp[34]|m4a|mov|wav|caf|qgz|qml|qmd|py|r)
        | (watch)?(accelerometer|gyroscope|magnetometer|gravity|orientation|barometer|compass|pedometer
           |annotation|(study|bluetooth)?metadata|microphone|battery(temp)?|brightness|light|network|bluetooth
           |wifi|heartrate|wristmotion|headphone|activity|tags|totalacceleration|linear\ acceler(ation|ometer)
           |pressure|proximity)(uncalibrated)?\.csv
        | (participants|recordings|deployments|activities|profile)\.(csv|xlsx)
        | meta/(time|device)\.csv
        | (settings|timeline\ edits|encrypted\ backups|tombstones)\.(json|csv|txt)
        | semantic\ location\ history/.* | [^/]*_pipelinestate_[^/]*
        | registry | (survey_answers|survey_timings|audio_recordings|app_log|ios_log)/.*
        | export(_cda)?\.xml | electrocardiograms/.*
    )""",
    re.I | re.X,
)


def is_system_file(parts: Sequence[str]) -> bool:
    """Return whether a path is a system or temporary file, such as `.DS_Store` or `~$diary.xlsx`."""
    return any(_SYSTEM_FILES.fullmatch(part) for part in parts)


def is_companion(name: str) -> bool:
    """Return whether a file of this name comes with an export or data set but holds no positions, as a README."""
    return bool(_COMPANIONS.fullmatch(name))


def without_extensions(name: str) -> str:
    return _EXTENSIONS.sub("", name)


def printable_name(name: str) -> str:
    """Return the name as valid, normalised Unicode without control characters, the same on macOS and Windows."""
    name = unicodedata.normalize("NFC", name.encode("utf-8", "surrogateescape").decode("utf-8", "replace"))
    return re.sub(r"[\x00-\x1f\x7f]", " ", name)


def without_period(name: str) -> str:
    """Return a name without the date, day, week or wave that ends it: P01 for P01_day2, and "" for "wave 1"."""
    return next((name[: found.start()] for found in _PERIOD.finditer(name) if found.end() == len(name)), name)


def start_of(name: str) -> str | None:
    """Return the start of a name that may be one of a series, such as R1 in R1_day2 or R1_phone, or else None."""
    if found := _PERIOD.search(name):
        return name[: found.start()]
    return found[1] if (found := _ID_AND_MORE.match(name)) else None


def is_generic_name(name: str) -> bool:
    """Return whether a file is named for a period or by an app, and so probably not for a participant."""
    return bool(_PERIOD.search(name) or _GENERIC.fullmatch(name))


def geolife_level(levels: Sequence[str]) -> int | None:
    """Return which of a file's folders is the numbered one of a GeoLife tree, if it lies in one."""
    *folders, stem = levels
    if len(folders) > 1 and folders[-1].lower() == "trajectory":
        return len(folders) - 2
    return len(folders) - 1 if stem.lower() == "labels" and folders and folders[-1].isdigit() else None


def beiwe_level(levels: Sequence[str]) -> int | None:
    """Return which of a file's folders is the participant's in a Beiwe download: ID/gps/2024-06-15 10_00_00.csv."""
    is_hour = re.match(r"\d{4}-\d\d-\d\d[ T_]\d\d[_:]00[_:]00", levels[-1])
    return len(levels) - 3 if is_hour and len(levels) > 2 and levels[-2] == "gps" else None


def id_level(levels: Sequence[str], given_level: int, archived: bool) -> int:
    """Return which of `levels`, a file's folders and then its own name, is its participant's ID.

    `given_level` is that of the file, folder or archive that was given, and `archived` says that it is an archive.
    """
    if (level := geolife_level(levels)) is not None or (level := beiwe_level(levels)) is not None:
        return level
    if len(levels) > 3 and re.fullmatch(r"20\d\d/[01]\d/[0-3]\d", "/".join(levels[-3:])):
        return len(levels) - 4  # A server that keeps a file a day, in folders of years and months.
    last = len(levels) - 1
    own = [level for level in range(given_level + 1, last) if not _is_app_folder(levels[level], levels[level - 1])]
    if own:
        return ([level for level in own if without_period(levels[level])] or own)[-1]
    return given_level if archived and _APP_FILES.fullmatch(levels[last]) else last


def _is_app_folder(name: str, parent: str) -> bool:
    is_googles_year = name.isdigit() and parent.lower() == "semantic location history"
    return is_googles_year or bool(_APP_FOLDERS.fullmatch(name))
