"""Escape text so that a spreadsheet that opens a CSV file does not run it as a formula."""

import re

# Text that already looks guarded is guarded again, so that every text reads back as it was.
_RISKY = re.compile(r"'*[=+\-@\t\r]")


def escape_formula(value: str) -> str:
    """Return the value with an apostrophe in front if a spreadsheet would take it for a formula."""
    return f"'{value}" if _RISKY.match(value) else value


def unescape_formula(cell: str) -> str:
    """Undo `escape_formula`."""
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell) else cell
