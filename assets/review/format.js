// Formatting times (on the participant's clock), lengths and edits as text.

import { hasUse } from "../timeline/places.js";

const formats = new Map();

function format(options, t) {
  const key = JSON.stringify(options);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat("en-GB", options));
  return formats.get(key).format(t * 1000);
}

export function clock(t, timeZone, seconds = false) {
  return format({ timeZone, timeStyle: seconds ? "medium" : "short" }, t);
}

export function period({ start, end }, zone, seconds = false) {
  return `${clock(start, zone, seconds)}–${clock(end, zone, seconds)}`;
}

export function moment(t, timeZone) {
  return format({ timeZone, dateStyle: "medium", timeStyle: "short" }, t);
}

export function dayName(date) {
  const options = { timeZone: "UTC", weekday: "short", day: "numeric", month: "short", year: "numeric" };
  return format(options, Date.parse(date) / 1000).replace(",", "");
}

export function duration(seconds) {
  if (seconds < 60) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  return `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
}

export function distance(metres) {
  return metres < 995 ? `${Math.round(metres)} m` : `${(metres / 1000).toFixed(metres < 99950 ? 1 : 0)} km`;
}

export function kmh(speed) {
  return (speed * 3.6).toFixed(speed < 2.77 ? 1 : 0);
}

export function percent(share) {
  return `${Math.round(share * 100)}%`;
}

export function count(number, thing) {
  return `${number.toLocaleString("en-GB")} ${thing}${number === 1 ? "" : "s"}`;
}

export function person(author, me) {
  return author === me ? "you" : ["owner", "participant"].includes(author) ? `the ${author}` : author;
}

/** What a fix, or a moment without one, says: its time, speed and accuracy. */
export function describeFix(trace, t, zone) {
  const i = trace.nearest(t);
  if (trace.t[i] !== t || trace.inferred[i]) return `${clock(t, zone, true)} · no fix`;
  const accuracy = trace.accuracy[i] === null ? "" : ` · ±${trace.accuracy[i]} m`;
  return `${clock(t, zone, true)} · ${kmh(trace.speed[i])} km/h${accuracy}`;
}

export function placeName(place) {
  if (!place) return "?";
  return place.name || (hasUse(place) ? place.kind[0].toUpperCase() + place.kind.slice(1) : `Place ${place.number}`);
}

function describePlaceEdit({ name, kind }, other) {
  if (other) return other.points.length ? "Parted a place" : "Merged two places";
  return `Described a place: ${[name, kind].filter(Boolean).join(", ") || "no name"}`;
}

/** An edit of the day's history, in a few words. */
export function describeEdit({ action, source, marks, places }, zone) {
  if (action === "area") return places[0].corners.length ? "Drew an indoor area" : "Removed an indoor area";
  if (action === "place") return describePlaceEdit(...places);
  const [first] = marks;
  const when = period({ start: first.start, end: marks.at(-1).end }, zone);
  const modes = [...new Set(marks.map((mark) => mark.value))].join(", ");
  const was = marks.length === 1 && first.shown && first.shown !== first.value ? `, was ${first.shown}` : "";
  return {
    label: source === "confirmed" ? `Confirmed ${when} as ${modes}` : `Set ${when} to ${modes}${was}`,
    import: `Imported ${count(marks.filter((mark) => mark.kind === "label").length, "label")} for ${when}`,
    area: `Marked ${when} indoor, by an area`,
    route: `Set ${when} to ${modes}, as on a repeated trip`,
    split: `Split at ${clock(first.start, zone, true)}`,
    merge: `Merged ${when}`,
    move: `Moved a boundary to ${clock(marks.at(-1)[first.kind === "extend_end" ? "end" : "start"], zone, true)}`,
    accept: `Accepted ${when} as ${first.shown}, though implausible`,
    note: `Note on ${when}: ${first.value}`,
    purpose: `Purpose of ${when}: ${first.value || "none"}`,
    line: `Line of ${when}: ${first.value || "none"}`,
    wait: first.value === "no" ? `Ended a trip at ${when}` : `Made ${when} a wait`,
    not_carried: first.value === "no" ? "The logger was carried" : "The logger was not carried",
  }[action];
}
