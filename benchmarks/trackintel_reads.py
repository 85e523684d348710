"""Loads exported legs and stays into trackintel, and compares its distances with ours.

    modedetect export STUDY legs legs.gpkg
    modedetect export STUDY stays stays.gpkg
    python benchmarks/trackintel_reads.py legs.gpkg stays.gpkg

Run the last line with a Python that has trackintel. It does not need modedetect.
"""

import sys

import geopandas
import trackintel

NAMES = {"started_at": "start", "finished_at": "end", "user_id": "participant"}


def main():
    legs, stays = (geopandas.read_file(path) for path in sys.argv[1:3])
    triplegs = trackintel.io.read_triplegs_gpd(legs.dropna(subset="geometry"), geom_col="geometry", **NAMES)
    staypoints = trackintel.io.read_staypoints_gpd(stays.dropna(subset="geometry"), geom_col="geometry", **NAMES)
    print(f"trackintel {trackintel.__version__} read {len(triplegs):,} of {len(legs):,} legs", end=" ")
    print(f"and {len(staypoints):,} of {len(stays):,} stays. The rest have no fixes.")
    theirs = triplegs.calculate_modal_split(metric="distance").iloc[0] / 1000
    ours = triplegs.groupby("mode")["distance_m"].sum() / 1000
    print(ours.rename("km here").to_frame().assign(**{"km in trackintel": theirs}).round(1))


if __name__ == "__main__":
    main()
