"""The methods by name, and what each declares about itself."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import cast

from modedetect.errors import Refusal
from modedetect.methods import discriminant, rules
from modedetect.methods.interface import Method, MethodInputs
from modedetect.methods.settings import DiscriminantChoice, RuleLimits
from modedetect.settings import Section
from modedetect.traces.sequences import SequenceLimits


@dataclass(frozen=True)
class MethodInfo:
    """All that the rest of the program knows of a method without importing it, which can be slow."""

    module: str
    """The module with the functions of `interface.Method`."""
    title: str
    """What pages and sentences call it, after "the"."""
    description: str
    """For the pages."""
    report_text: str
    """Completes "The stretches between stays were ..." in the report. A number in brackets cites its references."""
    learns: bool = True
    """Whether it is fitted to the study's labels."""
    has_starter: bool = False
    """Whether it learns, and has a pretrained model for use until then."""
    personal: bool = False
    """Whether a participant's labels change their other detections at once."""
    settings: tuple[type[Section], ...] = ()
    """The sections that it reads with `MethodInputs.setting`. Changing one makes its results stale."""
    own_modes: tuple[str, ...] = ()
    """The IDs of modes that it detects even if the study does not list them."""
    caveats: Callable[[MethodInputs], list[str]] = lambda inputs: []
    """Returns what a reader of its scores must know about these inputs."""

    @property
    def needs_labels(self) -> bool:
        """Whether it can detect only once it is trained."""
        return self.learns and not self.has_starter


METHODS = {
    "rules": MethodInfo(
        "modedetect.methods.rules",
        "Hanoi rules",
        "The Hanoi study's speed thresholds. They need no labels, and never detect a train.",
        "cut into legs where they crossed walking pace, and each leg was classified by hierarchical rules [1]",
        learns=False,
        settings=(RuleLimits,),
        own_modes=rules.MODES,
        caveats=rules.caveats,
    ),
    "forest": MethodInfo(
        "modedetect.methods.forest",
        "Hanoi forest",
        "The Hanoi study's random forest, fitted to your labels alone.",
        "cut into legs where they crossed walking pace, and classified by a random forest on seven features [1]",
        settings=(RuleLimits,),
    ),
    "discriminant": MethodInfo(
        "modedetect.methods.discriminant",
        "Utrecht discriminant",
        "The Utrecht study's nearest neighbours on speed metrics, fitted to your labels alone.",
        "cut into legs where they crossed walking pace, and classified by a nearest-neighbour discriminant on speed"
        " metrics [2]",
        settings=(DiscriminantChoice, SequenceLimits),
        caveats=discriminant.caveats,
    ),
    "context": MethodInfo(
        "modedetect.methods.context",
        "context method",
        "The default. It uses motion, stops and lines. It works without labels, and yours adjust it.",
        "cut into legs and classified in one step, by a classifier on motion and nearness to public transport whose"
        " output was smoothed over time",
        has_starter=True,
        personal=True,
    ),
}
DEFAULT = "context"


def method_name(typed: str) -> str:
    """Return the name of the method that a user typed, in any case."""
    if typed.casefold() not in METHODS:
        raise Refusal(f"There is no method {typed}. Choose from {', '.join(METHODS)}.")
    return typed.casefold()


def method_info(name: str) -> MethodInfo:
    return METHODS[method_name(name)]


def get_method(name: str) -> Method:
    """Import and return a method's module."""
    return cast(Method, import_module(method_info(name).module))
