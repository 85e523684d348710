// What an action does to a list of edits, as in modedetect/timeline/actions.py. An edit has the form that
// modedetect/timeline/records.py sends, and is `undone` or not.

import { RANKS, isTravel } from "./rows.js";

/** Return the edits after an action by an `author`. An action that is among them already changes nothing. */
export function applyAction(edits, action, author) {
  if (action.target) {
    return edits.map((edit) => (edit.id === action.target ? { ...edit, undone: action.action === "undo" } : edit));
  }
  return edits.some((edit) => edit.id === action.id) ? edits : [...edits, actionToEdit(action, author)];
}

/** Return the marks of one kind that are in force, oldest first, each with its `author`. */
export function marksOf(edits, kind) {
  return edits
    .filter((edit) => !edit.undone)
    .flatMap(({ marks, author }) => marks.filter((mark) => mark.kind === kind).map((mark) => ({ ...mark, author })));
}

/** Return the `proposed` waits and then those that people decided, as `groupIntoTrips` takes them. */
export function waitsOf(proposed, edits) {
  const decided = marksOf(edits, "wait").map(({ start, end, value }) => ({ start, end, is_wait: value !== "no" }));
  return [...proposed, ...decided];
}

export function actionToEdit(action, author) {
  const { id, spans, present = false, ruling = false, area } = action;
  const isBulk = action.action === "area" || action.action === "route";
  const unchanged = ["label", "accept"].includes(action.action) && spans.every((span) => span.mode === span.shown);
  const source = isBulk ? "bulk" : unchanged ? "confirmed" : "corrected";
  const rank = RANKS[isBulk ? "bulk" : ruling ? "ruling" : author === "participant" ? "participant" : "reviewer"];
  const places = area ? [area] : (action.places ?? []);
  const at = Date.now() / 1000;
  return {
    id,
    action: action.action,
    source,
    rank,
    author,
    at,
    present,
    ruling,
    marks: marksOfAction(action),
    places,
    area,
  };
}

function marksOfAction({ action, spans, at, text = "" }) {
  switch (action) {
    case "label":
    case "route":
      return spans.map((span) => label(span, span.mode, span.shown));
    case "accept":
      return accept(spans[0]);
    case "place":
    case "area":
      return []; // The study finds an area's labels.
    case "split":
      return [{ kind: "cut", start: at, end: at }];
    case "merge":
      return [merge(...spans)];
    case "move":
      return [extend(spans[0], at)];
    case "line":
      return [{ kind: action, start: spans[0].start, end: spans[0].end, value: text, shown: spans[0].shown }];
    default:
      return [{ kind: action, start: spans[0].start, end: spans[0].end, value: text }];
  }
}

function label({ start, end }, mode, shown = "") {
  return { kind: "label", start, end, value: mode, mode, shown };
}

function accept(span) {
  const { start, end, mode, shown, labelled } = span;
  return [...(labelled ? [] : [label(span, mode, shown)]), { kind: "accept", start, end, shown }];
}

function merge(selected, other) {
  const both = { start: Math.min(selected.start, other.start), end: Math.max(selected.end, other.end) };
  const alike = (isTravel(selected.shown) && isTravel(other.shown)) || selected.shown === other.shown;
  if (!selected.labelled && !other.labelled && alike) return { kind: "join", ...both };
  if (selected.shown === "gap") return extend(selected, other.start < selected.start ? both.start : both.end);
  return label(both, selected.shown, selected.shown);
}

function extend({ start, end }, to) {
  return to < start ? { kind: "extend_start", start: to, end: start } : { kind: "extend_end", start: end, end: to };
}
