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
_APP_FILES = re.compile(r"location|records|timeline|location[- ]history|raw data", re.I)
_COMPANIONS = re.compile(
    r"""(.*/)?(
        (read[ _-]?me|licen[cs]e)[^/]* | (source|notice|changelog|citation|codebook)(\.txt|\.cff)?
        | [^/]*\.(md|pdf|html?|docx?|rtf|pptx?|jpe?g|png|gif|heic|svg|mp[34]|m4a|mov|wav|caf|qgz|qml|qmd|py|r)
        | (watch)?(accelerometer|gyroscope|magnetometer|gravity|orientation|barometer|compass|pedometer
           |annotation|(study|bluetooth)?metadata|microphone|battery(temp)?|brightness|light|network|bluetooth
           |wifi|heartrate|wristmotion|headphone|activity|tags|totalacceleration|linear\ acceler(ation|ometer)
           |pressure|proximity)(uncalibrated)?\.csv
        | (participants|recordings|deployments|activities|profile)\.(csv|xlsx)
        | meta/(time|device)\.csv
        | (settings|timeline\ edits|encrypted\ backups|tombstones)\.(json|csv|txt)
        | semantic\ location\ history/.*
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


def participant_of(above: Sequence[str], below: Sequence[str], archived: bool) -> str:
    """Return the participant's ID that a file's path gives.

    `above` ends with the folder or archive that was given, and `below` leads from there to the file.
    """
    *folders, file = below
    holders = [*above, *folders]
    if len(holders) > 1 and holders[-1].lower() == "trajectory":
        return holders[-2]
    if file.lower() == "labels.txt" and holders and holders[-1].isdigit():
        return holders[-1]
    own = [folder for folder in folders if not _APP_FOLDERS.fullmatch(folder)]
    if own:
        return own[-1]
    stem = without_extensions(file)
    return above[-1] if archived and _APP_FILES.fullmatch(stem) else stem
