"""A fitted method and its file: a zip of one JSON document and plain arrays, never a pickle."""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modedetect.errors import Refusal

FORMAT = 1
LARGEST_BYTES = 200_000_000
_HEAD = "model.json"


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted method. It holds no coordinates, so it can be shared."""

    method: str
    modes: tuple[str, ...]
    features: tuple[str, ...]
    details: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)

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
        members = {_HEAD: json.dumps(head, sort_keys=True, indent=1).encode()}
        members |= {f"{name}.bin": self.arrays[name].tobytes() for name in sorted(self.arrays)}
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
        return cls(head["method"], tuple(head["modes"]), tuple(head["features"]), dict(head["details"]), arrays)

    def require_features(self, features: tuple[str, ...]) -> None:
        if self.features != features:
            raise Refusal("This model uses other features than this version of modedetect. Train it again.")
