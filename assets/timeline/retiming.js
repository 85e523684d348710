// Putting an unseen trip at another time of its silence.

import { contains, middle, seconds, subtract } from "./intervals.js";
import { isLabel } from "./rows.js";

/** Return the silence in which an unseen leg lies, if the leg has that silence's distance. */
export function silenceOf(leg, silences) {
  return leg.seen ? undefined : silences.find((silence) => silence.is_travel && contains(silence, middle(leg)));
}

/**
 * Return the interval that two times of day mean for a trip in a silence, or the `problem`: "times" if they are not
 * in the silence, and "speed" if the mode cannot cover the distance in that time.
 */
export function timesInSilence(clock, silence, [left, arrived], topSpeed) {
  const start = clock.find(left, silence.start - 59, silence.end);
  const end = start && clock.find(arrived, start + 60, silence.end + 60);
  if (!end) return { problem: "times" };
  const interval = { start: Math.max(start, silence.start), end: Math.min(end, silence.end) };
  return topSpeed * seconds(interval) < silence.metres ? { problem: "speed" } : interval;
}

/** Return the spans that label a leg at another time. A label at its old time is taken back: no trip was then. */
export function retimedSpans(leg, interval, mode) {
  const vacated = isLabel(leg) ? subtract(leg, [interval]) : [];
  const stays = vacated.map(({ start, end }) => ({ start, end, mode: "stationary" }));
  return [...stays, { ...interval, mode, shown: leg.mode, labelled: isLabel(leg) }];
}
