"""The one interface behind which every method can be fitted, applied and scored."""

from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

import pandas as pd

from modedetect.methods.model import Model
from modedetect.modes import Modes
from modedetect.settings import Section
from modedetect.traces.limits import TraceLimits
from modedetect.transit.network import Network

S = TypeVar("S", bound=Section)


@dataclass(frozen=True)
class MethodInputs:
    """What a method is given besides the trace: the study's modes, stops and settings."""

    modes: Modes
    network: Network
    limits: TraceLimits
    never: frozenset[str] = frozenset()
    """Modes that this participant never uses."""
    settings: tuple[Section, ...] = ()
    """The study's values of the sections that methods declare in the registry."""

    def setting(self, section: type[S]) -> S:
        """Return the values of one section of settings, or its defaults if none were given."""
        return next((values for values in self.settings if isinstance(values, section)), None) or section()

    def with_setting(self, values: Section) -> "MethodInputs":
        """Return a copy with other values for one section."""
        return replace(self, settings=(values, *self.settings))


class Method(Protocol):
    """A module of this package. A `trace` is a cleaned stretch of one participant's fixes.

    What a method says of one side of an hour's stay or gap may depend on no more than the first hour of the other
    side, so that a trace can be worked in pieces.
    """

    def untrained(self, inputs: MethodInputs) -> Model | None:
        """Return the model that needs no labels, if the method has one."""

    def examples(self, trace: pd.DataFrame, legs: pd.DataFrame, inputs: MethodInputs) -> pd.DataFrame:
        """Return what `fit` needs of labelled legs (`start`, `end`, `mode`), without coordinates.

        Each row carries the `start`, `end` and `mode` of its leg, so any subset of legs can be fitted.
        """

    def fit(self, examples: pd.DataFrame, inputs: MethodInputs) -> Model:
        """Fit to the examples of several people, told apart by an added integer column `person`."""

    def detect(self, model: Model, trace: pd.DataFrame, inputs: MethodInputs) -> pd.DataFrame:
        """Return detections that fill the time from the first fix to the last, in order and without overlap.

        Columns: `start`, `end` (whole seconds) and those of `classify`. Besides legs there are rows of
        mode `stationary` and `gap`. `unseen.infer_silences` then settles the silences, alike for every method.
        """

    def classify(self, model: Model, trace: pd.DataFrame, legs: pd.DataFrame, inputs: MethodInputs) -> pd.DataFrame:
        """Return a row for each given interval: `mode`, `confidence`, `reason`, and `p_<mode>` for each mode.

        An interval with too few fixes gets the mode `unsure`.
        """
