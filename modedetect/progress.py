"""Progress callbacks for long work."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the share done (0 to 1) and what is under way. It raises `Cancelled` to stop the work."""


def silent(share: float, text: str) -> None:
    """Ignore the progress."""


def progress_part(progress: Progress, start: float, end: float) -> Progress:
    """Return the callback for a step that takes the work from the share `start` to `end`."""
    return lambda share, text: progress(start + share * (end - start), text)
