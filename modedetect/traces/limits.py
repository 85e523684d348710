"""The thresholds of cleaning, stays and gaps."""

from typing import ClassVar

from pydantic import Field

from modedetect.settings import Section


class TraceLimits(Section):
    """Cleaning, stays and gaps."""

    key: ClassVar[str] = "traces"

    accuracy_m: float = Field(
        default=100,
        ge=5,
        le=5000,
        title="Accuracy at which a fix is coarse (m)",
        description="A less accurate fix is used only when there are no better ones, and is then averaged with others.",
    )
    jump_speed: float = Field(
        default=110,
        ge=20,
        le=400,
        title="Impossible speed (m/s)",
        description="A jump away and back that is faster than this is left out.",
    )
    stay_s: int = Field(
        default=300,
        ge=60,
        le=1800,
        title="Shortest stay (s)",
        description="A shorter halt, such as a wait at a light, is part of the trip.",
    )
    stay_m: float = Field(
        default=60,
        ge=20,
        le=500,
        title="Width of a stay (m)",
        description="A stay fits in a square this wide. A position that drifts aimlessly is allowed more.",
    )
    gap_s: int = Field(
        default=300,
        ge=30,
        le=1800,
        title="Shortest silence (s)",
        description=(
            "A longer time without fixes is a silence. The fixes before and after it decide whether it counts as a "
            "stay, as travel or as a gap."
        ),
    )
    sleep_h: float = Field(
        default=24,
        ge=1,
        le=168,
        title="Longest sleep of a device (h)",
        description="No stay or trip is inferred from a longer silence.",
    )

    @property
    def sleep_m(self) -> float:
        """The ends of a silence are one place if they are this close. A receiver that wakes is a little off."""
        return 3 * self.stay_m
