"""Recognising a study's own files among those of an import, as when the study lies in the folder that is imported."""

import re
from collections.abc import Sequence
from pathlib import Path

from modedetect.formats.sources.finding import Source
from modedetect.store.database import DERIVED_DB, STUDY_DB
from modedetect.store.fix_files import FIX_FILE_NAME
from modedetect.store.folder import FIXES_DIR, IMAGERY_DIR, LOCKS_DIR, SCRATCH_DIR, is_study

_FIX_FILE = re.compile(rf"(.*/)?{FIXES_DIR}/{FIX_FILE_NAME}")
_OWN_FILE = re.compile(
    rf"(?P<study>.*/)(({STUDY_DB}|{DERIVED_DB})(-wal|-shm)?|{FIXES_DIR}/{FIX_FILE_NAME}"
    rf"|({LOCKS_DIR}|{IMAGERY_DIR})/[^/]+|{SCRATCH_DIR}/.+)"
)


def without_study_files(sources: Sequence[Source]) -> tuple[list[Source], list[str]]:
    """Return the sources that are no part of a study or of its backup, and the name of each study that was found."""
    studies = [source.name.removesuffix(STUDY_DB) for source in sources if source.name.endswith(f"/{STUDY_DB}")]

    def is_own(source: Source) -> bool:
        if studies and (match := _OWN_FILE.fullmatch(source.name)) and match["study"] in studies:
            return True
        path = source.place.within  # The folder that was given may be the study's folder of fixes itself.
        return bool(_FIX_FILE.fullmatch(source.name)) and isinstance(path, Path) and is_study(path.parents[1])

    return [source for source in sources if not is_own(source)], [name.rstrip("/") for name in studies]
