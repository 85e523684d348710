// Each answer, as the actions that Review sends too. See timeline/actions.py.

import { retimedSpans } from "../timeline/retiming.js";

function span(part, mode) {
  return { start: part.start, end: part.end, mode, shown: part.mode, labelled: part.labelled };
}

function label(spans) {
  return spans.length ? [{ action: "label", spans }] : [];
}

export function confirm(parts) {
  return label(parts.filter((part) => !part.own).map((part) => span(part, part.mode)));
}

/** One mode for all the parts, and for the pauses between them that are shorter than `stayS`. Waits stay waits. */
export function setMode(parts, mode, stayS) {
  const reach = (part, next) => (next && next.start - part.end < stayS ? next.start : part.end);
  const unbroken = parts.map((part, index) => ({ ...part, end: reach(part, parts[index + 1]) }));
  return label(unbroken.filter((part) => !part.own || part.mode !== mode).map((part) => span(part, mode)));
}

export function changeVehicle(part, at, before, after) {
  const labels = label([span({ ...part, end: at }, before), span({ ...part, start: at }, after)]);
  return before === after ? [{ action: "split", at }, ...labels] : labels;
}

export function retime(leg, interval, mode) {
  return label(retimedSpans(leg, interval, mode));
}

export function addTrip(start, end, mode) {
  return label([{ start, end, mode }]);
}

export function setWait({ start, end }, isWait) {
  return [{ action: "wait", spans: [{ start, end }], text: isWait ? "" : "no" }];
}

export function note({ start, end }, text) {
  return [{ action: "note", spans: [{ start, end }], text }];
}

export function undo(answers) {
  return answers.map((answer) => ({ action: "undo", target: answer.id }));
}
