// The rows of a timeline, and what an action will probably make of them. The study's answer replaces the guess.

export const RANKS = { bulk: 0, reviewer: 2, ruling: 4 };

export const isReviewed = (row) => row.source === "confirmed" || row.source === "corrected";
export const isChecked = (row) => isReviewed(row) || row.source === "imported";
export const isLabel = (row) => row.source !== "detected";
export const contains = (interval, t) => interval.start <= t && t < interval.end;
export const overlap = (a, b) => a.start < b.end && b.start < a.end;
export const middle = ({ start, end }) => Math.floor((start + end) / 2);
export const seconds = ({ start, end }) => end - start;

function cut(rows, at) {
  return rows.flatMap((row) =>
    row.start < at && at < row.end
      ? [
          { ...row, end: at },
          { ...row, start: at },
        ]
      : row,
  );
}

/** One row in place of all that an interval covers, except labels of a higher rank. */
function cover(rows, { start, end }, fields) {
  const result = [];
  let growing = null;
  for (const row of cut(cut(rows, start), end)) {
    if (!overlap(row, { start, end }) || row.rank > fields.rank) {
      result.push(row);
      growing = null;
    } else if (growing) growing.end = row.end;
    else result.push((growing = { ...fields, start: row.start, end: row.end }));
  }
  return result;
}

export function predicted(rows, action, { author, notTravel }) {
  const { spans = [], at, present } = action;
  const label = (rows, span, mode, source) => {
    const rank = RANKS[source === "bulk" ? "bulk" : action.ruling ? "ruling" : "reviewer"];
    const fields = { mode, wording: mode, shown: span.shown, source, confidence: null, author, present, rank };
    return cover(rows, span, fields);
  };
  const extend = (span, start, end) =>
    label(rows, { ...span, start, end }, span.shown === "gap" ? "unsure" : span.shown, "corrected");

  switch (action.action) {
    case "label":
    case "area":
    case "route": {
      const same = spans.every((span) => span.mode === span.shown);
      const source = action.action !== "label" ? "bulk" : same ? "confirmed" : "corrected";
      const here = spans.filter((span) => overlap(span, { start: rows[0].start, end: rows.at(-1).end }));
      return here.reduce((rows, span) => label(rows, span, span.mode, source), rows);
    }
    case "split":
      return cut(rows, at);
    case "merge": {
      const [own, other] = spans;
      const whole = { start: Math.min(own.start, other.start), end: Math.max(own.end, other.end) };
      const alike = own.shown === other.shown || spans.every((span) => !notTravel.includes(span.shown));
      if (own.labelled || other.labelled || !alike) return extend(own, whole.start, whole.end);
      const longest = seconds(other) > seconds(own) ? other : own;
      return cover(
        rows,
        whole,
        rows.find((row) => contains(row, longest.start)),
      );
    }
    case "move":
      return cut(extend(spans[0], Math.min(spans[0].start, at), Math.max(spans[0].end, at)), at);
    default:
      return rows;
  }
}
