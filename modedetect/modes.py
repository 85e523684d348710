"""A study's modes, the labels that are not modes, and how imported names map onto them."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from modedetect.settings import Section

Group = Literal["walk", "bike", "motorised"]
GROUPS: tuple[Group, ...] = ("walk", "bike", "motorised")
MAX_MODES = 20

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


def _normalise(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


class Mode(BaseModel):
    """One way to travel. Its key in Review is its place in the study's list."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    name: Annotated[str, AfterValidator(_check_name)]
    group: Group
    colour: str = Field(pattern=r"^#[0-9a-fA-F]{6}$")
    active: bool = False
    id: str = ""
    """Never changes. It is the mode's first name, with a number if another mode began with that name: `bus#2`."""
    former_names: tuple[str, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _id_defaults_to_name(cls, fields: Any) -> Any:
        return {**fields, "id": fields.get("id") or fields.get("name")} if isinstance(fields, Mapping) else fields

    @property
    def first_name(self) -> str:
        return self.id.partition("#")[0]

    @property
    def family(self) -> str:
        """The mode of TOP_KMH that is most like this one: bike for an e-bike, and train for a tram."""
        usual = [mode for mode in DEFAULT_MODES if mode.name in _usual_modes(_normalise(self.first_name))]
        alike = (mode.name for mode in usual if mode.name in TOP_KMH and mode.group == self.group)
        return next(alike, _FAMILY_OF_GROUP[self.group])

    def is_named(self, name: str) -> bool:
        return _normalise(name) == _normalise(self.name)

    def was_named(self, name: str) -> bool:
        return _normalise(name) in map(_normalise, self.former_names)


# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
DEFAULT_MODES = (
    Mode(name="walk", group="walk", colour="#009E73", active=True),
    Mode(name="bike", group="bike", colour="#56B4E9", active=True),
    Mode(name="motorcycle", group="motorised", colour="#D55E00"),
    Mode(name="car", group="motorised", colour="#0072B2"),
    Mode(name="bus", group="motorised", colour="#E6B800"),
    Mode(name="train", group="motorised", colour="#CC79A7"),
)

TOP_KMH = {"walk": 10, "bike": 45, "car": 180, "bus": 130, "train": 380, OTHER: 1224}
"""No leg by a mode of each family is faster than this on average. `other` may be a flight."""
_FAMILY_OF_GROUP = {"walk": "walk", "bike": "bike", "motorised": "car"}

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


def _usual_modes(word: str) -> list[str]:
    """Return the modes that a normalised word usually means, the closest first."""
    return [mode for modes, words in _SYNONYMS.items() if word in words.split() for mode in modes]


class Modes(Section):
    """The study's list of modes.

    Tables and pages use today's names. What outlasts a rename (labels, models, detections, an open page's edits)
    records IDs, which `name_of` and `current_names` turn into today's names.
    """

    key: ClassVar[str] = "modes"

    modes: tuple[Mode, ...] = Field(default=DEFAULT_MODES, min_length=2, max_length=MAX_MODES, title="Modes")
    removed: tuple[Mode, ...] = ()
    """Modes that were listed once. One that is added again under its name gets its labels back."""
    aliases: dict[str, str] = Field(default_factory=dict)
    """What the researcher said that imported names mean."""
    common_motor: Literal["car", "motorcycle"] = "car"
    """The ID of the one that is more common where the study is held. Speed alone rarely tells them apart."""

    @model_validator(mode="after")
    def _modes_are_distinct(self) -> Self:
        names = [_normalise(name) for name in (*self.names, *NOT_MODES, GAP)]
        if len(set(names)) < len(names):
            raise ValueError(f"Each mode needs a name of its own, other than {', '.join(NOT_MODES)} and gap.")
        if len({mode.id for mode in self.modes}) < len(self.modes):
            raise ValueError("Two modes have the same id. Leave out the id of a new mode.")
        return self

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(mode.name for mode in self.modes)

    @property
    def ids(self) -> dict[str, str]:
        """The ID of each listed mode, by its name."""
        return {mode.name: mode.id for mode in self.modes}

    @property
    def groups(self) -> dict[str, str]:
        """The group of each mode. The rules may name a default mode that the study has removed."""
        return {mode.name: mode.group for mode in (*DEFAULT_MODES, *self.removed, *self.modes)}

    @property
    def top_speeds(self) -> dict[str, float]:
        """The highest mean speed in m/s that a leg of each mode can have, `other` included."""
        families = {mode.name: mode.family for mode in (*DEFAULT_MODES, *self.removed, *self.modes)} | {OTHER: OTHER}
        return {name: TOP_KMH[family] / 3.6 for name, family in families.items()}

    @property
    def colours(self) -> dict[str, str]:
        """The colour of each mode, of each label that is not a mode, and of gaps."""
        return NOT_MODE_COLOURS | {mode.name: mode.colour for mode in (*DEFAULT_MODES, *self.removed, *self.modes)}

    def name_of(self, id: str) -> str:
        """Return today's name of the mode with an ID. Any other text, such as `stationary`, is returned as it is.

        A mode that is not listed keeps its last name, or is `other` if a listed mode has taken that name.
        """
        if listed := next((mode.name for mode in self.modes if mode.id == id), None):
            return listed
        name = next((mode.name for mode in self.removed if mode.id == id), id)
        return OTHER if any(mode.was_named(name) or mode.is_named(name) for mode in self.modes) else name

    def current_names(self, ids: Mapping[str, str]) -> dict[str, str]:
        """Return today's name for each name that has changed, given the `ids` of an earlier list."""
        return {name: self.name_of(id) for name, id in ids.items() if self.name_of(id) != name}

    def id_of(self, name: str) -> str | None:
        """Return the ID of the mode with this name, listed or removed, or None if there is none."""
        return next((mode.id for mode in self.modes if mode.is_named(name)), None) or next(
            (mode.id for mode in self.removed if mode.is_named(name) and self.name_of(mode.id) != OTHER), None
        )

    def label_name(self, wording: str, id: str | None) -> str:
        """Return a stored label's wording, or today's name of its mode if that has been renamed.

        `id` is None if no mode had that name when the label was made. If several have had it since, it is the first.
        """
        if id is None and any(mode.is_named(wording) for mode in self.modes):
            id = next((mode.id for mode in self.modes if mode.was_named(wording)), None)
        name = wording if id is None else self.name_of(id)
        return wording if _normalise(name) == _normalise(wording) else name

    def meaning(self, imported_name: str) -> str | None:
        """Return the mode or label that an imported name stands for, or None if it is not known."""
        listed = {_normalise(name): name for name in (*self.names, *NOT_MODES)}
        word = _normalise(imported_name)
        chosen = [_normalise(mode) for alias, mode in self.aliases.items() if _normalise(alias) == word]
        former = [_normalise(mode.name) for mode in self.modes if mode.was_named(word)]
        direct = next((listed[name] for name in (word, *chosen, *former) if name in listed), None)
        known = listed | self._by_id()
        return direct or next((known[name] for name in (word, *_usual_modes(word)) if name in known), None)

    def standing_for(self, usual_mode: str) -> str | None:
        """Return the listed mode that a method means by a usual one, such as `bike` or `tram`, whatever its name."""
        by_id = self._by_id()
        closest = (by_id[name] for name in (usual_mode, *_usual_modes(usual_mode)) if name in by_id)
        return next(closest, None) or self.meaning(usual_mode)

    def _by_id(self) -> dict[str, str]:
        return {_normalise(mode.id): mode.name for mode in self.modes}
