"""How long work reports back."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the share done (0 to 1) and what is under way. It raises `Cancelled` to stop the work."""


def silent(share: float, text: str) -> None:
    """Report to nobody."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a step that takes the work from `start` to `end`."""
    return lambda share, text: progress(start + share * (end - start), text)
