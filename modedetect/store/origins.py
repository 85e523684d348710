"""Where a participant's recordings came from."""

from typing import NamedTuple

from modedetect.store.folder import Folder


class Origin(NamedTuple):
    """A recording's file, and the device that the file names."""

    file: str
    format: str
    device: str | None


def read_origins(folder: Folder, participant: int) -> dict[int, Origin]:
    """Return the origin of each recording that was ever in a participant's trace."""
    rows = folder.rows(
        """SELECT key, name, format, device FROM recordings
           WHERE series IS NULL AND key IN (SELECT recording FROM ownerships WHERE participant = :participant)""",
        participant=participant,
    )
    return {key: Origin(*origin) for key, *origin in rows}
