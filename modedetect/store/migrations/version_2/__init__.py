"""Format version 2. Each module here changes one subject, and they run in the order of their names.

A module's `CHANGES` lists SQL scripts and functions of the connection. A function uses `execute`, never
`executescript` or `commit`, and nothing else of modedetect, so that it means the same in later versions.
"""

from importlib import import_module
from pkgutil import iter_modules

CHANGES = [change for module in iter_modules(__path__) for change in import_module(f"{__name__}.{module.name}").CHANGES]
