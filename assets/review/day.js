// One day as the study sent it, and as the edits that are not saved yet change it.

import { applyAction, marksOf, waitsOf } from "../timeline/edits.js";
import { contains, middle, overlap } from "../timeline/intervals.js";
import { isCarried, overlay } from "../timeline/overlay.js";
import { namePlaces, placeAt } from "../timeline/places.js";
import { groupIntoTrips, isLeg } from "../timeline/rows.js";
import { pathClock } from "../timeline/silent-steps.js";
import { keepShown } from "./held-leg.js";

/** It has the fields of `day_view` in modedetect/study/reviewing/day_view.py. */
export class Day {
  #setup;
  /** The detections as the study sent them. `detections` may hold a leg as it was shown before. */
  latest;

  constructor(fields, setup) {
    Object.assign(this, fields);
    this.#setup = setup;
    this.latest = this.detections;
    this.#readEdits();
    this.#overlay();
  }

  /** From the start of the first row to the end of the last. A leg may reach into the day before or after. */
  get extent() {
    return { start: this.rows[0]?.start ?? this.start, end: this.rows.at(-1)?.end ?? this.end };
  }

  /** The edits of this day and those of places, oldest first, with the undone ones. */
  get history() {
    const { extent } = this;
    return this.edits
      .map((edit) => ({ ...edit, marks: edit.marks.filter((mark) => overlap(mark, extent)) }))
      .filter((edit) => edit.places.length || edit.marks.length);
  }

  /** Show an action's effect. The study's own rows replace these once it is saved. */
  apply(action) {
    this.edits = applyAction(this.edits, action, this.#setup.author);
    if (action.action === "accept")
      for (const row of this.rows) if (overlap(row, action.spans[0])) row.implausible = "";
    this.#readEdits();
    this.#buildRows();
  }

  get holdsLeg() {
    return this.detections !== this.latest;
  }

  /** Show the latest detections, except in a leg, which stays as it was among the `shown` ones. */
  hold(row, shown) {
    const detections = isLeg(row) ? keepShown(this.latest, shown, row) : this.latest;
    if (detections === this.detections) return;
    this.detections = detections;
    this.#buildRows();
  }

  #buildRows() {
    const clip = (row) => ({ ...row, start: Math.max(row.start, this.start), end: Math.min(row.end, this.end) });
    const rows = this.#overlay();
    // Only the study judges what is implausible. Until it answers, a leg that is unchanged stays as it was judged.
    const same = (row, old) => ["start", "end", "mode"].every((key) => old[key] === row[key]);
    for (const row of rows) row.implausible = this.rows.find((old) => same(row, old))?.implausible ?? "";
    this.rows = rows.filter((row) => overlap(row, this)).map((row) => (isLeg(row) ? row : clip(row)));
    const purposes = marksOf(this.edits, "purpose");
    const trips = groupIntoTrips(rows.filter(isLeg), this.#setup.stayS, waitsOf(this.waits, this.edits));
    this.trips = trips
      .filter((trip) => overlap(trip, this))
      .map(({ start, end }) => {
        const purpose = purposes.findLast((mark) => overlap(mark, { start, end }))?.value ?? "";
        return { start, end, purpose };
      });
  }

  tripAt(t) {
    return this.trips.find((trip) => contains(trip, t));
  }

  placeAt(t) {
    return placeAt(this.places, this.visits, t);
  }

  /** Return the time between two legs that holds a row, or if that is a leg the next such time. */
  pauseFrom(row) {
    const legs = overlay(this.detections, this.edits, this.modes.topSpeeds).filter(isLeg);
    const pauses = legs.slice(1).map((leg, i) => ({ start: legs[i].end, end: leg.start }));
    return pauses.find((pause) => pause.end > Math.max(pause.start, row.start) && (isLeg(row) || overlap(pause, row)));
  }

  /** Return the rows near the day, and set `pathTime`, which gives the moment of the path that a time stands for. */
  #overlay() {
    const rows = overlay(this.detections, this.edits, this.modes.topSpeeds);
    this.pathTime = pathClock(this.silences, rows, this.modes.topSpeeds);
    return rows;
  }

  #readEdits() {
    this.places = namePlaces(this.places, this.edits);
    this.notes = marksOf(this.edits, "note");
    this.notCarried = !isCarried(marksOf(this.edits, "not_carried"), middle(this));
    const drawn = this.edits.flatMap((edit) => (edit.undone ? [] : edit.places)).filter((place) => place.corners);
    const newest = new Map(drawn.map((area) => [area.id, area]));
    this.areas = [...newest.values()].filter((area) => area.corners.length);
  }
}
