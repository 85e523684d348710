// Labels change a participant's other detections, but never the leg that is selected.

import { overlap, subtract } from "../timeline/intervals.js";

function within(detections, interval) {
  return detections
    .filter((one) => overlap(one, interval))
    .map((one) => ({ ...one, start: Math.max(one.start, interval.start), end: Math.min(one.end, interval.end) }));
}

/** Return the `latest` detections with those that were `shown` kept in an interval, or `latest` itself if they agree. */
export function keepShown(latest, shown, interval) {
  const outline = (detections) =>
    detections.filter((one) => overlap(one, interval)).map(({ start, end, mode }) => [start, end, mode]);
  if (String(outline(latest)) === String(outline(shown))) return latest;
  const around = latest.flatMap((one) => subtract(one, [interval]).map(({ start, end }) => ({ ...one, start, end })));
  return [...around, ...within(shown, interval)].sort((a, b) => a.start - b.start);
}
