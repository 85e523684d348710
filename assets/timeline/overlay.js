// The timeline: edits laid over detections, as in modedetect/timeline/overlay.py. Review and My trips use it to show
// edits that the study does not have yet. tests/browser/test_shared_timeline.py holds it to Python's.

import { Cells, NO_CUT, NO_DETECTION } from "./cells.js";
import { marksOf } from "./edits.js";
import { contains, subtract } from "./intervals.js";
import { isChecked, isLeg, isReviewed } from "./rows.js";
import { reviseInferences, seenAndTimed } from "./unseen.js";

/** Return the rows that some edits make of the detections. Edits that are `undone` are left out. Speeds are by mode. */
export function overlay(detections, edits, topSpeeds) {
  const inForce = edits.filter((edit) => !edit.undone);
  const carrying = marksOf(edits, "not_carried");
  const timeline = new Cells(
    detections,
    inForce,
    carrying.flatMap(({ start, end }) => [start, end]),
  );
  const { cells, cuts, edges } = timeline;
  reviseInferences(timeline, notCarriedSpans(edits), topSpeeds);
  cells.forEach((cell, i) => {
    if (isCarried(carrying, edges[i])) return;
    Object.assign(cell, { label: null, detection: NO_DETECTION });
    cuts[i] = NO_CUT;
  });
  const rows = timeline
    .runs()
    .map(([a, b]) => ({ ...columns(cells[a]), start: edges[a], end: edges[b], cut: cuts[a] !== NO_CUT }));
  const judge = seenAndTimed(detections);
  for (const row of rows) {
    const { seen, timed } = isLeg(row) ? judge(row) : { seen: true, timed: true };
    Object.assign(row, { seen, time_known: timed || isChecked(row) });
  }
  return mergeReviewed(rows);
}

/** Return the intervals in which the logger was not carried. */
export function notCarriedSpans(edits) {
  const marks = marksOf(edits, "not_carried");
  return marks.flatMap((mark, i) => (mark.value === "no" ? [] : subtract(mark, marks.slice(i + 1))));
}

/** Return whether the logger was carried at a time, given the `not_carried` marks. */
export function isCarried(marks, t) {
  return (marks.findLast((mark) => contains(mark, t))?.value ?? "no") === "no";
}

function columns({ label, detection }) {
  if (!label) {
    const { mode, confidence } = detection;
    return { mode, source: "detected", confidence, wording: "", shown: "", author: "", present: false, rank: -1 };
  }
  const { mode, value, wording, shown, edit } = label;
  const { source, author, present, rank } = edit;
  return {
    mode,
    source,
    confidence: isChecked(edit) ? 1 : null,
    wording: wording || value,
    shown,
    author,
    present,
    rank,
  };
}

function mergeReviewed(rows) {
  const merged = [];
  for (const row of rows) {
    const last = merged.at(-1);
    if (last?.mode !== row.mode || !isReviewed(last) || !isReviewed(row) || row.cut || last.seen !== row.seen) {
      merged.push(row);
      continue;
    }
    merged[merged.length - 1] = {
      ...(row.rank > last.rank ? row : last),
      start: last.start,
      end: row.end,
      cut: last.cut,
      source: last.source === row.source ? row.source : "corrected",
      shown: last.shown === row.shown ? row.shown : "",
    };
  }
  return merged;
}
