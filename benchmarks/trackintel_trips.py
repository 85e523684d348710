"""Sets our trips and homes beside those that trackintel makes of the same legs and stays.

    for what in legs trips stays places; do modedetect export STUDY $what FOLDER/$what.gpkg; done
    python benchmarks/trackintel_trips.py FOLDER

Run the last line with a Python that has trackintel. It does not need modedetect.
"""

import sys
from pathlib import Path

import geopandas
import pandas as pd
import trackintel
from trackintel.geogr import point_haversine_dist

NAMES = {"started_at": "start", "finished_at": "end", "user_id": "participant"}
ACTIVITY_S = 15 * 60
"""trackintel's default: a longer stay is an activity, and so ends a trip."""
SAME_HOME_M = 200


def compare_trips(trips, stays, staypoints, triplegs):
    flagged = staypoints.create_activity_flag(time_threshold=ACTIVITY_S / 60)
    _, _, theirs = trackintel.preprocessing.generate_trips(flagged, triplegs, add_geometry=False)
    print(f"Trips: {len(trips):,} here, {len(theirs):,} in trackintel {trackintel.__version__}")
    ours = trips.sort_values(["participant", "start"])
    pause_s = (ours["start"] - ours.groupby("participant")["end"].shift()).dt.total_seconds()
    long_waits = stays[(stays["kind"] == "wait") & (stays["duration_s"] > ACTIVITY_S)]
    print(f"  Stays of up to 15 minutes that end a trip here, and not there: {(pause_s <= ACTIVITY_S).sum():,}")
    print(f"  Waits of over 15 minutes, which end a trip there, and not here: {len(long_waits):,}")


def compare_homes(places, staypoints):
    for edge in ("started_at", "finished_at"):  # OSNA goes by the hour of the local clock.
        staypoints[edge] = staypoints[edge].dt.tz_convert(places["timezone"].mode()[0])
    located, locations = staypoints.generate_locations(epsilon=100, num_samples=1)
    ours = places[places["kind"] == "home"].set_index("participant")
    for method in ("FREQ", "OSNA"):
        named = trackintel.analysis.location_identifier(located, method=method, pre_filter=False)
        homes = named[named["purpose"] == "home"].groupby("user_id")["location_id"].first()
        theirs = geopandas.GeoSeries(locations["center"].loc[homes].array, homes.index)
        both = ours.join(pd.DataFrame({"x": theirs.x, "y": theirs.y}), how="inner")
        apart_m = pd.Series(point_haversine_dist(both["lon"], both["lat"], both["x"], both["y"]), both.index)
        differ = apart_m[apart_m > SAME_HOME_M].round().to_dict()
        print(f"Homes: {len(ours)} here, {len(theirs)} by {method}, {len(both) - len(differ)} the same.", differ or "")


def main():
    tables = ("legs", "trips", "stays", "places")
    legs, trips, stays, places = (geopandas.read_file(Path(sys.argv[1]) / f"{what}.gpkg") for what in tables)
    triplegs = trackintel.io.read_triplegs_gpd(legs.dropna(subset="geometry"), geom_col="geometry", **NAMES)
    staypoints = trackintel.io.read_staypoints_gpd(stays.dropna(subset="geometry"), geom_col="geometry", **NAMES)
    compare_trips(trips, stays, staypoints, triplegs)
    compare_homes(places, staypoints)


if __name__ == "__main__":
    main()
