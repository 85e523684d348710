"""What the Utrecht paper reports, to set beside a study's own results.

"Using GPS-derived speed patterns for recognition of transport modes in adults", International Journal of
Health Geographics 13:40, doi:10.1186/1476-072X-13-40. Twelve commuters, with speed logged each second.
"""

import pandas as pd

from modedetect.analysis.utrecht.summaries import QUARTILES
from modedetect.analysis.utrecht.validation import MOTORISED
from modedetect.modes import Modes

CITATION = "Using GPS-derived speed patterns for recognition of transport modes in adults (doi:10.1186/1476-072X-13-40)"
PAPER = "Paper"
FIGURE_2_METRICS = ("mean_kmh", "p95_kmh", "sd_kmh", "deceleration")
BEST_METRICS = ("p95_kmh", "acceleration", "deceleration")
TIME_OVER_A_MINUTE = 0.83

# Whether the motorised modes are merged, the metrics, then the median kappa over a minute and its quartiles.
KAPPAS: dict[tuple[bool, tuple[str, ...]], tuple[float, float, float]] = {
    (False, ("p95_kmh",)): (0.66, 0.65, 0.67),
    (False, ("p95_kmh", "acceleration")): (0.67, 0.66, 0.68),
    (False, ("p95_kmh", "deceleration")): (0.67, 0.66, 0.68),
    (False, ("mean_kmh", "sd_kmh")): (0.67, 0.66, 0.68),
    (False, BEST_METRICS): (0.73, 0.72, 0.74),
    (True, BEST_METRICS): (0.95, 0.94, 0.95),
}

_TABLE_1 = (
    ("walk", 2, 626, 3, 2, 12, 2.0, 1.3, 3.4, 43, 94, 70, 112, 4.1, 3.6, 4.7),
    ("bike", 9, 1920, 7, 2, 30, 6.0, 2.0, 12.1, 327, 139, 87, 264, 14.9, 13.1, 16.4),
    ("car", 3, 131, 61, 22, 219, 32.9, 11.0, 42.0, 66, 219, 109, 387, 41.7, 35.6, 53.9),
    ("bus", 3, 314, 23, 5, 49, 18.9, 6.0, 28.5, 49, 79, 69, 101, 31.1, 24.1, 33.7),
    ("train", 5, 256, 6, 2, 185, 2.6, 1.5, 69.6, 77, 471, 205, 705, 88.3, 75.1, 104.0),
)
# The text gives these two medians. The counts are the sums of the three modes.
_MOTORISED = {
    "mode": MOTORISED,
    "sequences": 701,
    "speed_kmh_median": 17,
    "long_sequences": 192,
    "long_speed_kmh_median": 48,
}


def table_one(merged: bool) -> pd.DataFrame:
    """Return the paper's Table 1, in the columns of a study's own."""
    sizes = ["sequences", *(f"{name}_{which}" for name in ("duration_s", "speed_kmh") for which in QUARTILES)]
    table = pd.DataFrame(_TABLE_1, columns=["mode", "people", *sizes, *(f"long_{name}" for name in sizes)])
    return pd.concat([table[:2], pd.DataFrame([_MOTORISED])], ignore_index=True) if merged else table


def beside_table_one(ours: pd.DataFrame, merged: bool, modes: Modes) -> pd.DataFrame:
    """Return a study's Table 1 with the paper's row under each mode that both have, told apart by `data`."""
    theirs = table_one(merged)
    theirs = theirs.assign(mode=theirs["mode"].map(modes.name_of), data=PAPER)
    both = pd.concat([ours.assign(data="This study"), theirs]).set_index("mode")
    return both.loc[ours["mode"]].reset_index()
