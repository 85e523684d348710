// How a mode looks. A label is solid and a detection is hollow, so that colour is never the only cue.

import { element, icon } from "../dom.js";
import { iconOfMode } from "../mode-icons.js";
import { middle } from "../timeline/intervals.js";
import { isChecked, isLeg, isStaying } from "../timeline/rows.js";

/** Black or white, whichever reads better on a colour. */
function textColourOn(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue > 140 ? "#10171e" : "#ffffff";
}

/** The style that gives an element a mode's colours. */
export function modeStyle(editor, mode) {
  const colour = editor.colour(mode);
  return `--mode:${colour};--on-mode:${textColourOn(colour)};`;
}

export function modeIcon(editor, mode) {
  const { unlabelled, modeIds } = editor.setup;
  return icon(iconOfMode(mode === unlabelled ? "unsure" : Object.hasOwn(modeIds, mode) ? modeIds[mode] : mode));
}

export function swatch(editor, mode, solid = true) {
  return element(
    solid ? "span.swatch.solid" : "span.swatch",
    { style: modeStyle(editor, mode) },
    modeIcon(editor, mode),
  );
}

/** The same as `modeText`, for where nothing else says that a leg was not seen. */
export function legText(editor, row) {
  return `${modeText(editor, row)}${row.seen ? "" : " unseen"}`;
}

/** A row's mode in words. What nobody has checked is a question. */
export function modeText(editor, row) {
  if (row.mode === editor.setup.unlabelled) return "which mode?";
  if (isStaying(row.mode) && editor.day.tripAt(middle(row))) return `${row.mode}, a wait`;
  return isLeg(row) && !isChecked(row) ? `${row.mode}?` : row.mode;
}
