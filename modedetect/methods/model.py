"""A fitted method and its file: a zip of one JSON document and plain arrays, never a pickle."""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, NonNegativeInt

from modedetect import __version__
from modedetect.errors import Refusal

FORMAT = 1
LARGEST_BYTES = 200_000_000
_HEAD = "model.json"
_CHECKSUMS = "checksums"


class Origin(BaseModel, frozen=True):
    """When, by which version of modedetect and on how many labels a model was made."""

    date: date
    version: str = Field(max_length=40)
    participants: NonNegativeInt
    legs: dict[str, NonNegativeInt] = Field(max_length=200)
    """By mode. Empty for a model that was fitted to no study's labels."""

    @classmethod
    def today(cls, participants: int, legs: dict[str, int]) -> "Origin":
        return cls(date=datetime.now(UTC).date(), version=__version__, participants=participants, legs=legs)

    def __str__(self) -> str:
        made = f"on {self.date} by modedetect {self.version}"
        if not self.legs:
            return f"Saved {made}, and fitted to no study's labels."
        counts = ", ".join(f"{count:,} {mode}" for mode, count in self.legs.items())
        people = f"{self.participants:,} participant{'s' * (self.participants != 1)}"
        return f"Fitted {made} to {sum(self.legs.values()):,} legs of {people}: {counts}."


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted method. It holds no coordinates, so it can be shared."""

    method: str
    modes: tuple[str, ...]
    features: tuple[str, ...]
    details: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)
    origin: Origin | None = None
    """None in the files of the first release."""
    checksums: NDArray[np.uint64] = field(default_factory=lambda: np.zeros(0, np.uint64))
    """Of the traces that it was fitted to: see `study.checksums`. They are stored with the origin."""

    def to_bytes(self) -> bytes:
        """Return the model's file. The same model always gives the same bytes."""
        head = {
            "format": FORMAT,
            "method": self.method,
            "modes": self.modes,
            "features": self.features,
            "details": self.details,
            "arrays": {name: [array.dtype.str, array.shape] for name, array in self.arrays.items()},
        }
        members = {f"{name}.bin": self.arrays[name].tobytes() for name in sorted(self.arrays)}
        if self.origin:
            head["origin"] = self.origin.model_dump(mode="json")
            members[_CHECKSUMS] = self.checksums.astype("<u8").tobytes()
        members = {_HEAD: json.dumps(head, sort_keys=True, indent=1).encode(), **members}
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in members.items():
                member = zipfile.ZipInfo(name)
                member.create_system = 3  # Otherwise it records the operating system.
                archive.writestr(member, content, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Model":
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                return cls._read(archive)
        except (
            zipfile.BadZipFile,
            zlib.error,
            LookupError,
            ValueError,
            TypeError,
            AttributeError,
            EOFError,
            RuntimeError,
        ) as error:
            raise Refusal("This is not a modedetect model, or it is damaged. Export it again.") from error

    @classmethod
    def _read(cls, archive: zipfile.ZipFile) -> "Model":
        if sum(member.file_size for member in archive.infolist()) > LARGEST_BYTES:
            raise Refusal(f"This file is too large for a model: the limit is {LARGEST_BYTES // 10**6} MB.")
        head = json.loads(archive.read(_HEAD))
        if head["format"] > FORMAT:
            raise Refusal("This model was made by a later version of modedetect. Upgrade to use it.")
        arrays = {
            name: np.frombuffer(archive.read(f"{name}.bin"), dtype).reshape(shape)
            for name, (dtype, shape) in head["arrays"].items()
        }
        if not all(isinstance(name, str) for name in (head["method"], *head["modes"], *head["features"])):
            raise TypeError("names are text")
        model = cls(head["method"], tuple(head["modes"]), tuple(head["features"]), dict(head["details"]), arrays)
        if "origin" not in head:
            return model
        checksums = np.frombuffer(archive.read(_CHECKSUMS), "<u8")
        return replace(model, origin=Origin.model_validate(head["origin"]), checksums=checksums)

    def require_features(self, features: tuple[str, ...]) -> None:
        if self.features != features:
            raise Refusal("This model uses other features than this version of modedetect. Train it again.")
