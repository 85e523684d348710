"""Where the app's own files are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
SITE = PACKAGE / "site" if (PACKAGE / "site").is_dir() else PACKAGE.parent
ASSETS = SITE / "assets"


def language_codes() -> list[str]:
    """Return the codes of the languages that My trips has a file for."""
    return sorted(file.stem for file in (ASSETS / "languages").glob("*.json"))
