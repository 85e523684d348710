"""The failures that a user is told about in words, never as a traceback."""

import errno


class Refusal(Exception):
    """A request that cannot be met. The message names the cause and, where there is one, the remedy.

    The message may be shown on a page. Advice about options and commands goes in `hint`, which only commands print.
    """

    def __init__(self, *args: object, hint: str = "") -> None:
        super().__init__(*args)
        self.hint = hint
        if hint:
            self.add_note(hint)

    @property
    def with_hint(self) -> str:
        return f"{self} {self.hint}".rstrip()


class Forbidden(Refusal):
    """The actor may not do this."""


class Unavailable(Refusal):
    """The request is fine, and may succeed later. A browser keeps such an edit and sends it again."""


class Cancelled(Refusal):
    """Raised by a progress callback to stop long work."""


DISK_FULL = "The disk is full. Everything saved so far is kept: free some space, then try again."


def error_message(error: Refusal | OSError) -> str:
    """Return the message to show for a refusal or a file error."""
    if isinstance(error, Refusal):
        return str(error)
    if error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
        return DISK_FULL
    return f"{error.filename}: {error.strerror}" if error.filename else str(error)
