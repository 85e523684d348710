// Intervals of time, as `{ start, end }` in seconds. An interval includes its start and excludes its end.

export const contains = (interval, t) => interval.start <= t && t < interval.end;
export const overlap = (a, b) => a.start < b.end && b.start < a.end;
export const middle = ({ start, end }) => Math.floor((start + end) / 2);
export const seconds = ({ start, end }) => end - start;

/** Return how many seconds of an interval lie in some others, which do not overlap. */
export function sharedSeconds({ start, end }, others) {
  return others.reduce((sum, other) => sum + Math.max(Math.min(end, other.end) - Math.max(start, other.start), 0), 0);
}

/** Return the parts of an interval that none of some others cover. */
export function subtract(interval, others) {
  const cut = (part, other) =>
    overlap(part, other)
      ? [
          { start: part.start, end: other.start },
          { start: other.end, end: part.end },
        ].filter((side) => seconds(side) > 0)
      : part;
  return others.reduce((parts, other) => parts.flatMap((part) => cut(part, other)), [interval]);
}
