// The distance across a silence falls on the legs in that silence, as in modedetect/timeline/silent_steps.py.

import { contains, overlap, seconds, sharedSeconds, subtract } from "./intervals.js";
import { isLeg } from "./rows.js";

const sum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * Return a function that gives, for a time of the timeline, the time at which the path has that position and
 * distance. The path crosses each of its `silences` at an even pace, and the traveller only during legs.
 */
export function pathClock(silences, rows, topSpeeds) {
  const legs = rows.filter(isLeg);
  const movements = silences.map((silence) => movementIn(silence, legs, topSpeeds));
  return (t) => {
    const number = silences.findIndex((silence) => contains(silence, t));
    const [silence, parts] = [silences[number], movements[number]];
    if (!parts?.length) return t;
    const reach = (until) => sum(parts.map((part) => part.speed * sharedSeconds(part, [{ ...silence, end: until }])));
    return silence.start + (seconds(silence) * reach(t)) / reach(silence.end);
  };
}

/** Return the parts of a silence in which its distance is covered, each with a `speed` relative to the others. */
function movementIn(silence, legs, topSpeeds) {
  const within = legs.filter((leg) => overlap(leg, silence));
  if (!within.length) return [];
  const parts = within.map((leg) => ({ ...leg, speed: topSpeeds[leg.mode] ?? topSpeeds.other }));
  const reachM = (some) => sum(some.map((part) => part.speed * sharedSeconds(part, [silence])));
  const unseen = parts.filter((part) => !part.seen);
  const canCover = unseen.length > 0 || reachM(parts) >= silence.metres;
  if (sharedSeconds(silence, parts) < seconds(silence) && !(silence.is_travel && canCover)) {
    return subtract(silence, parts).map((rest) => ({ ...rest, speed: 1 }));
  }
  return unseen.length && reachM(unseen) >= silence.metres ? unseen : parts;
}
