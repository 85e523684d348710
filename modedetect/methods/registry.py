"""The methods by name."""

from importlib import import_module
from typing import cast

from modedetect.errors import Refusal
from modedetect.methods.interface import Method

NAMES = ("rules", "forest", "discriminant", "context")
DEFAULT = "context"


def get_method(name: str) -> Method:
    """Return a method's module. It is imported on demand, since some need libraries that are slow to load."""
    if name not in NAMES:
        raise Refusal(f"There is no method '{name}'. Choose one of {', '.join(NAMES)}.")
    return cast(Method, import_module(f"modedetect.methods.{name}"))
