"""Keeps people's text from running as a formula when a CSV file is opened in a spreadsheet."""

import re

# Text that already looks guarded is guarded again, so that every text reads back as it was.
_RISKY = re.compile(r"'*[=+\-@\t\r]")


def as_text(value: str) -> str:
    """The value as it is written to a CSV file."""
    return f"'{value}" if _RISKY.match(value) else value


def from_text(cell: str) -> str:
    """The value that `as_text` was given."""
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell) else cell
