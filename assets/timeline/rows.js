// What kind of row of a timeline something is. The names are those of modedetect/modes.py and timeline/edits.py.

import { contains, middle, seconds } from "./intervals.js";

export const RANKS = { bulk: 0, imported: 1, reviewer: 2, participant: 3, ruling: 4 };

export const isStaying = (mode) => mode === "stationary" || mode === "indoor";
export const isTravel = (mode) => !isStaying(mode) && mode !== "unsure" && mode !== "gap";

export const isLeg = (row) => isTravel(row.mode);
export const isReviewed = (row) => row.source === "confirmed" || row.source === "corrected";
export const isChecked = (row) => isReviewed(row) || row.source === "imported";
export const isLabel = (row) => row.source !== "detected";

/** Group legs into trips, each with its `parts`, by the rule of `trip_numbers` in modedetect/timeline/legs.py. */
export function groupIntoTrips(legs, stayS, waits) {
  const goesOn = (pause) =>
    !seconds(pause) || (waits.findLast((wait) => contains(wait, middle(pause)))?.is_wait ?? seconds(pause) < stayS);
  const trips = [];
  for (const leg of legs) {
    if (!trips.length || !goesOn({ start: trips.at(-1).end, end: leg.start }))
      trips.push({ start: leg.start, parts: [] });
    trips.at(-1).parts.push(leg);
    trips.at(-1).end = leg.end;
  }
  return trips;
}
