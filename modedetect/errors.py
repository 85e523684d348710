"""The failures that a user is told about in words, never as a traceback."""


class Refusal(Exception):
    """A request that cannot be met. The message names the cause and, where there is one, the remedy."""


class Forbidden(Refusal):
    """The actor may not do this."""


class Cancelled(Refusal):
    """Raised by a progress callback to stop long work."""
