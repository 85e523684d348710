"""Random detections, and random actions on them as people take them: each about the rows that were on the screen."""

import pandas as pd

from modedetect.modes import Modes
from modedetect.timeline.actions import Action, action_to_edit
from modedetect.timeline.edits import Entry, in_force
from modedetect.timeline.overlay import overlay

MODES = ["walk", "walk", "bus", "bus", "stationary", "indoor", "unsure"]
AUTHORS = ["owner", "owner", "Lan", "participant"]


def random_detections(random):
    edges = [1000]
    for _ in range(random.randint(3, 9)):
        edges.append(edges[-1] + random.choice([8, 25, 60, 200, 400, 900]))
    modes = [random.choice(["walk", "bus", "car", "stationary", "gap"]) for _ in edges[1:]]
    rows = pd.DataFrame({"start": edges[:-1], "end": edges[1:], "mode": modes, "confidence": random.random()})
    rows = rows.assign(silence_start=float("nan"), silence_end=float("nan"), silence_m=float("nan"), time_known=True)
    for trip in range(1, len(rows) - 1, 3):
        if modes[trip] in ("bus", "car"):
            first, last = (row if modes[row] in ("stationary", "gap") else trip for row in (trip - 1, trip + 1))
            rows.loc[first:last, ["silence_start", "silence_end"]] = edges[first], edges[last + 1]
            rows.loc[trip, ["silence_m", "time_known"]] = random.choice([101, 2001]), first == last
    return rows


def span_of(row, mode=""):
    return {"start": row.start, "end": row.end, "mode": mode, "shown": row.mode, "labelled": row.source != "detected"}


def random_move(random, rows):
    """Return an action that moves a boundary by a little or a lot, or None if there is no room."""
    number = random.randrange(max(len(rows) - 1, 1))
    if len(rows) < 2 or rows[number + 1].end - rows[number].start < 3:
        return None
    before, after = rows[number : number + 2]
    at = min(max(after.start + random.choice([-300, -12, -3, 3, 12, 300]), before.start + 1), after.end - 1)
    growing = before if at > after.start else after
    return None if at == after.start else {"action": "move", "spans": [span_of(growing)], "at": at}


def random_action(random, timeline, author, earlier):
    """Return an action, without its ID. `earlier` are the IDs of the author's own edits."""
    rows = list(timeline.itertuples())
    number = random.randrange(len(rows))
    row, mode = rows[number], random.choice(MODES)
    kind = random.choice(
        ["label"] * 4 + ["stretch", "move"] * 3 + ["split", "merge", "undo", "wait"] * 2 + ["route", "carried"]
    )
    fields = None
    if kind in ("stretch", "route", "carried"):
        start, end = row.start + random.choice([-9, 0, 5, 30]), row.end + random.choice([-30, -5, 0, 9, 300])
        span = span_of(row, mode) | {"start": start, "end": max(end, start + 1)}
        fields = {"action": "route" if kind == "route" and author != "participant" else "label", "spans": [span]}
        if kind == "carried":
            fields |= {"action": "not_carried", "text": random.choice(["", "no"])}
    elif kind == "wait":
        fields = {"action": "wait", "spans": [span_of(row)], "text": random.choice(["", "no"])}
    elif kind == "move":
        fields = random_move(random, rows)
    elif kind == "split":
        fields = {"action": "split", "at": random.randint(row.start, row.end)}
    elif kind == "merge" and len(rows) > 1:
        other = random.choice(rows[max(number - 1, 0) : number] + rows[number + 1 : number + 2])
        fields = {"action": "merge", "spans": [span_of(row), span_of(other)]}
    elif kind == "undo" and earlier:
        return {"action": random.choice(["undo", "undo", "redo"]), "target": random.choice(earlier)}
    fields = fields or {"action": "label", "spans": [span_of(row, mode)]}
    return fields | {"ruling": author == "owner" and random.random() < 0.2}


class Editing:
    """Detections and a log, in memory."""

    def __init__(self, detections):
        self.detections, self.log = detections, []
        self.timeline = overlay(detections, [], Modes())

    def act(self, author, fields):
        action = fields | {"id": f"e{len(self.log)}"}
        role = author if author in ("owner", "participant") else "reviewer"
        self.log.append(Entry(action_to_edit(Action(**action), Modes()), len(self.log), author, role, 0))
        self.timeline = overlay(self.detections, in_force(self.log), Modes())
        return action

    def act_at_random(self, random):
        author = random.choice(AUTHORS)
        own = [entry.edit.id for entry in self.log if entry.author == author and not entry.edit.target]
        return author, self.act(author, random_action(random, self.timeline, author, own))
