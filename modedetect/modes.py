"""A study's modes, the labels that are not modes, and how imported names map onto them."""

import re
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from modedetect.settings import Section

Group = Literal["walk", "bike", "motorised"]
GROUPS: tuple[Group, ...] = ("walk", "bike", "motorised")

STATIONARY, INDOOR, UNSURE, OTHER = "stationary", "indoor", "unsure", "other"
NOT_MODES = (STATIONARY, INDOOR, UNSURE, OTHER)
"""Labels that never train a mode."""
GAP = "gap"
"""Time without fixes. Only a detection says this."""
STAYING = (STATIONARY, INDOOR)
NOT_TRAVEL = (*STAYING, UNSURE, GAP)

NOT_MODE_COLOURS = {STATIONARY: "#8a94a0", INDOOR: "#5d6673", UNSURE: "#b9b09a", OTHER: "#8c6d4f", GAP: "#a9b0b8"}


def _check_name(name: str) -> str:
    """Return the name if it can be a column of an export, and raise ValueError if not."""
    if not re.fullmatch(r"[^\W\d_][\w -]{0,23}", name):
        raise ValueError("A mode's name starts with a letter, and has up to 24 letters, digits, spaces and hyphens.")
    return name


class Mode(BaseModel):
    """One way to travel. Its key in Review is its place in the study's list."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    name: Annotated[str, AfterValidator(_check_name)]
    group: Group
    colour: str = Field(pattern=r"^#[0-9a-fA-F]{6}$")
    active: bool = False


# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
DEFAULT_MODES = (
    Mode(name="walk", group="walk", colour="#009E73", active=True),
    Mode(name="bike", group="bike", colour="#56B4E9", active=True),
    Mode(name="motorcycle", group="motorised", colour="#D55E00"),
    Mode(name="car", group="motorised", colour="#0072B2"),
    Mode(name="bus", group="motorised", colour="#E6B800"),
    Mode(name="train", group="motorised", colour="#CC79A7"),
)

SPARE_COLOURS = ("#7B52C7", "#8FB339", "#A6304F", "#44CFC0", "#F49AC2", "#6B4F1D")
"""For modes that a study adds."""

# Each of the words on the right maps to the first mode on the left that the study lists.
_SYNONYMS: dict[tuple[str, ...], str] = {
    ("walk",): "walk walking walked foot onfoot pedestrian lopen tevoet đibộ",
    ("bike",): "bike bicycle cycling cycle biking onbicycle fiets xeđạp",
    ("ebike", "bike"): "ebike electricbike ebicycle pedelec",
    ("motorcycle",): "motorcycle motorbike motor moped motorcycling xemáy",
    ("car",): "car driving drive auto automobile carpassenger cardriver ôtô",
    ("taxi", "car"): "taxi cab",
    ("bus",): "bus coach trolleybus xebuýt",
    ("train",): "train rail railway trein tàuhỏa",
    ("subway", "metro", "train"): "subway metro underground",
    ("tram", "lightrail", "train"): "tram lightrail streetcar",
    (STATIONARY,): "stationary still stay waiting",
    (INDOOR,): "indoor indoors",
    (UNSURE,): "unsure unknown",
}


def _normalise(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


class Modes(Section):
    """The study's list of modes."""

    key: ClassVar[str] = "modes"

    modes: tuple[Mode, ...] = Field(default=DEFAULT_MODES, min_length=2, max_length=20, title="Modes")
    aliases: dict[str, str] = Field(default_factory=dict)
    """What the researcher said that imported names mean."""
    common_motor: Literal["car", "motorcycle"] = "car"
    """Which is more common where the study is held. Speed alone rarely tells them apart."""

    @model_validator(mode="after")
    def _names_are_distinct(self) -> Self:
        names = [_normalise(name) for name in (*self.names, *NOT_MODES, GAP)]
        if len(set(names)) < len(names):
            raise ValueError(f"Each mode needs a name of its own, other than {', '.join(NOT_MODES)} and gap.")
        return self

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(mode.name for mode in self.modes)

    @property
    def groups(self) -> dict[str, str]:
        """The group of each mode. The rules may name a default mode that the study has dropped."""
        return {mode.name: mode.group for mode in (*DEFAULT_MODES, *self.modes)}

    @property
    def colours(self) -> dict[str, str]:
        """The colour of each mode, of each label that is not a mode, and of gaps."""
        return NOT_MODE_COLOURS | {mode.name: mode.colour for mode in (*DEFAULT_MODES, *self.modes)}

    def meaning(self, imported_name: str) -> str | None:
        """Return the mode or label that an imported name stands for, or None if it is not known."""
        listed = {_normalise(name): name for name in (*self.names, *NOT_MODES)}
        word = _normalise(imported_name)
        chosen = [_normalise(mode) for alias, mode in self.aliases.items() if _normalise(alias) == word]
        usual = [mode for modes, words in _SYNONYMS.items() if word in words.split() for mode in modes]
        return next((listed[name] for name in (word, *chosen, *usual) if name in listed), None)
