// A day as the participant sees it: the study's timeline as trips, and which of them they have answered.

import { SLIVER_S } from "../timeline/cells.js";
import { marksOf, waitsOf } from "../timeline/edits.js";
import { overlap, seconds, subtract } from "../timeline/intervals.js";
import { overlay } from "../timeline/overlay.js";
import { hasUse, namePlaces, placeAt } from "../timeline/places.js";
import { RANKS, groupIntoTrips, isLabel, isStaying } from "../timeline/rows.js";
import { pathClock } from "../timeline/silent-steps.js";
import { fitPath } from "./path.js";

export class Day {
  /** `asked` is the server's day. `edits` are everyone's edits near it, with those that are not saved yet. */
  constructor(asked, edits) {
    this.asked = asked;
    this.date = asked.date;
    /** The participant's own edits in force on this day, oldest first. */
    this.answers = edits.filter((edit) => edit.author === "participant" && !edit.undone && touches(edit, asked));
    const labels = marksOf(this.answers, "label");
    const open = asked.rows.filter((row) => !isStaying(row.mode) && isOpen(row, labels, asked.left_over_s));
    const rows = overlay(asked.detections, edits, asked.top_speeds);
    this.path = fitPath(asked.path, rows, pathClock(asked.silences, rows, asked.top_speeds));
    /** The legs of this day and of those beside it. */
    this.legsNear = rows.filter(isLeg);
    /** Where the study's owner has decided otherwise than the participant answered. */
    this.overruled = overruled(rows, this.answers).filter((row) => overlap(row, asked));
    const places = namePlaces(asked.places, edits);
    this.trips = groupIntoTrips(this.#parts(rows, labels), asked.stay_s, waitsOf(asked.waits, edits)).map((trip) => ({
      ...trip,
      from: placeAt(places, asked.visits, trip.start),
      to: placeAt(places, asked.visits, trip.end),
      answered: !trip.parts.some((part) => !part.own && open.some((row) => overlap(row, part))),
    }));
  }

  /** Return the legs, and the trips that the participant said were none. A part is `own` if their labels cover it. */
  #parts(rows, labels) {
    const denied = overlay([], this.answers.filter(deniesTravel)).filter(
      (row) => isStaying(row.mode) && rows.every((other) => isStaying(other.mode) || !overlap(other, row)),
    );
    return [...this.legsNear, ...denied]
      .filter((row) => overlap(row, this.asked))
      .sort((a, b) => a.start - b.start)
      .map((row) => ({ ...row, labelled: isLabel(row), own: !subtract(row, labels).length }));
  }

  /** Whether the day has no trip, and the participant has not yet said that this is right. */
  get asksAboutRest() {
    return !this.trips.length && this.asked.rows.length > 0 && !marksOf(this.answers, "label").length;
  }

  /** Null if the day has too little data to ask about. */
  get answered() {
    if (!this.trips.length && !this.asked.rows.length) return null;
    return !this.asksAboutRest && this.trips.every((trip) => trip.answered);
  }

  /** A destination of this day to which the participant has come before, and of which nobody has said anything. */
  get newPlace() {
    const isNew = (place) => place?.visits > 1 && place.name === null && place.proposed && !hasUse(place);
    return this.trips.map((trip) => trip.to).find(isNew);
  }

  tripAt(time) {
    return this.trips.find((trip) => trip.start <= time && time < trip.end);
  }

  /** The first trip without an answer that is not over at a time, or else the first of the day. */
  openTrip(time = 0) {
    const open = this.trips.filter((trip) => !trip.answered);
    return open.find((trip) => trip.end > time) ?? open[0];
  }

  notes(trip) {
    return marksOf(this.answers, "note").filter((mark) => overlap(mark, trip));
  }

  /** The edits of the newest answer about an interval. A change between two buses is a cut and a label. */
  lastAnswer(interval) {
    const about = this.answers.filter((answer) => touches(answer, interval));
    return about.slice(about.at(-2)?.marks[0].kind === "cut" ? -2 : -1);
  }
}

/** Travel of an unknown mode counts too, so that the participant is asked about it. */
function isLeg(row) {
  const isSliver = row.mode === "unsure" && !isLabel(row) && seconds(row) < SLIVER_S;
  return !isStaying(row.mode) && row.mode !== "gap" && !isSliver;
}

function overruled(rows, answers) {
  const said = overlay([], answers).filter(isLabel);
  return rows.filter(
    (row) => row.rank === RANKS.ruling && said.some((own) => overlap(own, row) && own.mode !== row.mode),
  );
}

function touches(answer, interval) {
  return answer.marks.some((mark) => overlap(mark, interval));
}

function deniesTravel({ marks }) {
  return marks.some((mark) => mark.kind === "label" && isStaying(mark.mode) && !isStaying(mark.shown));
}

/** Whether a leg still needs an answer, by the rule of modedetect/timeline/trip_questions.py. */
function isOpen(leg, labels, leftOverS) {
  return subtract(leg, labels).some((part) => seconds(part) >= Math.min(leftOverS, seconds(leg)));
}
