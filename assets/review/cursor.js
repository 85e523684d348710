// Moving the cursor and selecting a stretch by keyboard.

import { bisect } from "./trace.js";

const LONG_STEP_S = 30;

/** Move the cursor one fix, or with `far` half a minute. `direction` is 1 or -1. With `selecting` a stretch follows. */
export function stepCursor(editor, direction, { far = false, selecting = false } = {}) {
  const { trace, selected, stretch, extent } = editor;
  const from = editor.pinned ?? editor.hovered ?? (direction > 0 ? selected.start : selected.end);
  const target = far ? longStep(trace, from, direction) : nextFix(trace, from, direction);
  const to = Math.min(Math.max(target, extent.start), extent.end - 1);
  editor.hovered = null;
  if (selecting) editor.selectStretch(stretch?.from ?? from, to);
  else {
    Object.assign(editor, { pinned: to, stretch: null });
    editor.emit("selection", false);
  }
  editor.emit("cursor", true);
}

/** Return the time of the next fix in a direction, or in a gap that of one long step. */
function nextFix(trace, from, direction) {
  const here = bisect(trace.t, from);
  const next = trace.t[direction > 0 && trace.t[here] !== from ? here : here + direction];
  return Math.abs(next - from) <= trace.gapS ? next : Math.round(from) + LONG_STEP_S * direction;
}

function longStep(trace, from, direction) {
  const to = trace.snap(from + LONG_STEP_S * direction);
  return (to - from) * direction > 0 ? to : nextFix(trace, from, direction);
}
