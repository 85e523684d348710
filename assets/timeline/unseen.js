// Unseen trips in the timeline, as in modedetect/timeline/unseen.py.

import { NO_CUT, NO_DETECTION } from "./cells.js";
import { contains, overlap, seconds, sharedSeconds } from "./intervals.js";
import { isLeg } from "./rows.js";

const silenceOf = (detection) => ({ start: detection.silence_start, end: detection.silence_end });
const isUnseenTrip = (detection) => Number.isFinite(detection.silence_m);

/**
 * Remove what was inferred across time not carried, and each unseen trip that labels put at another time.
 * `notCarried` are intervals.
 */
export function reviseInferences(timeline, notCarried, topSpeeds) {
  const trips = timeline.detections.filter(isUnseenTrip);
  const barred = trips.map(silenceOf).filter((silence) => notCarried.some((span) => overlap(span, silence)));
  for (const cell of timeline.cells) {
    if (barred.some(({ start }) => start === cell.detection.silence_start)) cell.detection = NO_DETECTION;
  }
  for (const trip of trips) replaceIfLabelled(timeline, trip, topSpeeds);
}

function replaceIfLabelled({ cells, cuts, edges, detections }, trip, topSpeeds) {
  const silence = silenceOf(trip);
  const isSilent = (i) => contains(silence, edges[i]);
  const labels = [...new Set(cells.filter((cell, i) => cell.label && isSilent(i)).map((cell) => cell.label))].filter(
    (label) => isLeg(label) && (2 * sharedSeconds(label, [silence]) > seconds(label) || overlap(label, trip)),
  );
  const reachM = labels.reduce((sum, label) => sum + topSpeeds[label.mode] * sharedSeconds(label, [silence]), 0);
  const isSplit = cells.some((cell, i) => cell.detection === trip && Math.max(cuts[i], cuts[i + 1]) !== NO_CUT);
  if (!(reachM >= Math.max(trip.silence_m, 1)) || isSplit) return;

  const beside = [detections[trip.position - 1], detections[trip.position + 1]].filter((row) => row && !isLeg(row));
  if (!beside.length) beside.push(NO_DETECTION);
  const departure = Math.min(silence.end, ...labels.map((label) => label.start));
  cells.forEach((cell, i) => {
    const isInferred = cell.detection === trip || (isSilent(i) && beside.includes(cell.detection));
    if (isInferred) cell.detection = beside.at(edges[i] < departure ? 0 : -1);
  });
}

/** Return a function that says whether travel in an interval was `seen`, and whether the trace has it `timed`. */
export function seenAndTimed(detections) {
  const trips = detections.filter(isUnseenTrip);
  const [silences, known] = [trips, trips.filter((trip) => trip.time_known)].map((some) => some.map(silenceOf));
  const recorded = detections.filter((row) => row.mode !== "gap" && !silences.some((one) => overlap(one, row)));
  return (interval) => {
    const seenS = sharedSeconds(interval, recorded);
    const timedS = seenS + sharedSeconds(interval, known);
    return { seen: 2 * seenS >= seconds(interval), timed: 2 * timedS >= seconds(interval) };
  };
}
