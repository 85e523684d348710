"""The settings of the published methods. Each default is the paper's, where the paper gives one."""

from typing import Any, ClassVar

from pydantic import Field, field_validator

from modedetect.settings import Section
from modedetect.traces.sequences import METRICS, validate_metrics


def _speed(default: float, title: str, description: str) -> Any:
    return Field(default=default, ge=0, le=100, title=f"{title} (m/s)", description=description)


class RuleLimits(Section):
    """The Hanoi rules and features."""

    key: ClassVar[str] = "rules"

    walk_p95: float = _speed(3.5, "Walk: 95th percentile speed under", "Step 1 of the rules.")
    walk_median: float = _speed(2.0, "Walk: median speed under", "Step 1 of the rules.")
    bike_p95: float = _speed(6.0, "Bike: 95th percentile speed under", "Step 2 of the rules.")
    bike_median: float = _speed(4.0, "Bike: median speed under", "Step 2 of the rules.")
    bus_p95: float = _speed(15.0, "Bus: 95th percentile speed under", "Step 3 of the rules.")
    bus_median: float = _speed(3.5, "Bus: median speed over", "Step 3 of the rules.")
    car_p95: float = _speed(12.0, "Car: 95th percentile speed over", "Step 4 of the rules.")
    car_median: float = _speed(6.0, "Car: median speed over", "Step 4 of the rules.")
    stop_m: float = Field(
        default=75,
        ge=1,
        le=1000,
        title="Near a bus stop (m)",
        description="A leg is near stops when both its first and its last fix are this close to one.",
    )
    turn_degrees: float = Field(
        default=19,
        ge=1,
        le=179,
        title="Change of heading (degrees)",
        description="A sharper turn counts towards the forest's heading change rate.",
    )
    low_speed: float = _speed(1.0, "Low speed", "A slower fix counts towards the forest's low speed rate.")


SPEED_LIMITS = tuple(name for name in RuleLimits.model_fields if name.endswith(("_p95", "_median")))


def with_paper_speeds(limits: RuleLimits) -> RuleLimits:
    """Return the limits with their speed thresholds set back to the Hanoi study's."""
    return limits.model_copy(update={name: RuleLimits.model_fields[name].default for name in SPEED_LIMITS})


class DiscriminantChoice(Section):
    """The Utrecht discriminant."""

    key: ClassVar[str] = "discriminant"

    metrics: tuple[str, ...] = Field(
        default=("p95_kmh", "acceleration", "deceleration"),
        min_length=1,
        max_length=7,
        title="Speed metrics",
        json_schema_extra={"choices": dict(METRICS)},
        description="The metrics of a sequence by which its nearest neighbours are found. Retrain to use a change.",
    )
    neighbours: int = Field(
        default=5,
        ge=1,
        le=100,
        title="Neighbours",
        description="How many labelled sequences vote. The paper does not say.",
    )

    @field_validator("metrics")
    @classmethod
    def _metrics_are_known(cls, metrics: tuple[str, ...]) -> tuple[str, ...]:
        return validate_metrics(metrics)
