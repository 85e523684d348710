"""Tables of participants, and of deployments: who carried which device when."""

import numpy as np
import pandas as pd

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers
from modedetect.formats.tables import cells
from modedetect.formats.tables.intervals import ZoneOf, interval_roles, name_lines, read_intervals
from modedetect.formats.tables.table import LINE, Table
from modedetect.formats.tables.times import LATEST


def _participant(table: Table) -> int:
    found = table.only("participant")
    found = table.find("id") if found is None else found
    return table.required("participant") if found is None else found


def read_deployment_table(table: Table, answers: Answers, zone_of: ZoneOf | None) -> pd.DataFrame:
    """Read `device`, `participant`, `wave`, `start` and `end`.

    One faulty row refuses the whole table, since leaving it out would give its fixes to nobody.
    """
    with table.asking(answers):
        roles = interval_roles(table) | {"device": table.required("device"), "wave": table.find("wave")}
        columns = table.columns(roles | {"participant": _participant(table), "line": LINE})
        people = cells.texts(columns["participant"])
        start, end = read_intervals(table, roles, columns, people, answers, zone_of, whole_days=True)
    if "end" in columns:  # A device that is still out has no end yet.
        end[np.all([cells.texts(columns[role]) == "" for role in ("end", "end_date") if role in columns], axis=0)] = (
            LATEST
        )
    lines, devices = cells.texts(columns["line"]), cells.texts(columns["device"])
    order = np.lexsort([start, pd.factorize(devices)[0]])
    clash = (devices[order][1:] == devices[order][:-1]) & (start[order][1:] < end[order][:-1])
    faults = {
        "no device or no participant": (devices == "") | (people == ""),
        "a time cannot be read": np.isnan(start) | np.isnan(end),
        "the end is not after the start": end <= start,
        "one device is with two wearers at once. Add the time of day at which it changed hands": np.isin(
            np.arange(len(lines)), np.r_[order[1:][clash], order[:-1][clash]]
        ),
    }
    for fault, faulty in faults.items():
        if faulty.any():
            raise Refusal(f"{name_lines(lines[faulty])}: {fault}.")
    waves = cells.texts(columns["wave"]) if "wave" in columns else ""
    edges = {"start": start.astype(np.int64), "end": end.astype(np.int64)}
    return pd.DataFrame({"device": devices, "participant": people, "wave": waves, **edges})


def read_participant_table(table: Table) -> pd.DataFrame:
    with table.asking(Answers()):
        key = _participant(table)
    lines, *columns = table.columns({n: n for n in (LINE, *range(len(table.names)))}).values()
    people = pd.DataFrame({"participant": cells.texts(columns[key])})
    for n, (name, column) in enumerate(zip(table.names, columns, strict=True)):
        values = cells.texts(column)
        if n != key and name not in people and ((values != "").any() or name != f"column {n + 1}"):
            people[name] = values
    named = (people["participant"] != "").to_numpy()
    repeated = people["participant"].duplicated(keep=False).to_numpy() & named
    if repeated.any():
        raise Refusal(f"{name_lines(cells.texts(lines)[repeated])} name a participant more than once.")
    return people[named].reset_index(drop=True)
