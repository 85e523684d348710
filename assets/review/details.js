// All about the selected row: its figures, who said what, and what each method makes of it.

import { element, fill, icon } from "../dom.js";
import { overlap, seconds } from "../timeline/intervals.js";
import { silenceOf } from "../timeline/retiming.js";
import { hasUse } from "../timeline/places.js";
import { RANKS, isChecked, isLeg } from "../timeline/rows.js";
import { request } from "./api.js";
import { button } from "./commands.js";
import { implausibleText, unseenText } from "./doubts.js";
import { distance, duration, kmh, percent, period, person, placeName } from "./format.js";
import { choiceFor, lineEvidence, shownLine } from "./lines.js";
import { modeText, swatch } from "./swatch.js";
import { afterPaint, afterPause } from "./timing.js";

const PAUSE_MS = 120;
const NEAR_STOP_M = 2000;
const TOOLS = {
  split: "Split",
  note: "Note",
  mergeUp: "Merge up",
  mergeDown: "Merge down",
  purpose: "Purpose",
  wait: "Wait",
  place: "Place",
  notATrip: "Not a trip",
  route: "Repeats",
  area: "Indoor area",
};

export function details(app) {
  const { editor } = app;
  const body = element(".scroller.about");
  const accept = button(app, "accept", "It is right after all", { withKey: true });
  const retime = button(app, "retime", "Set its time", { withKey: true });
  const answers = new Map();
  const stale = new Set();
  let drawn = "";
  const subject = () => editor.stretch ?? editor.selected;
  const keyOf = ({ start, end }) => `${start} ${end}`;
  const travels = () => editor.stretch || isLeg(editor.selected) || editor.selected.mode === "unsure";
  const chooseLine = button(app, "line", "Choose", { withKey: true });
  app.selectedLines = () => subject() && !editor.stretch && isLeg(subject()) && answers.get(keyOf(subject()))?.lines;

  const draw = afterPaint(() => {
    const lines = app.selectedLines();
    const line = shownLine(editor.day, subject(), lines);
    if (line !== editor.line) editor.emit("line", (editor.line = line));
    body.hidden = !subject();
    if (body.hidden) return;
    const answer = travels() ? answers.get(keyOf(subject())) : null;
    const row = editor.stretch ? null : editor.selected;
    // A button that is drawn again between press and release would miss its click.
    const { notes: allNotes, disagreements } = editor.day;
    const state = JSON.stringify([
      subject(),
      answer,
      lines && choiceFor(editor.day, row),
      allNotes,
      disagreements,
      editor.trip,
      editor.visited,
      editor.day.participant,
      editor.day.notCarried,
      editor.suggestedMode,
    ]);
    if (state === drawn) return;
    drawn = state;
    fill(
      body,
      heading(editor, row),
      row && editor.disagreementsOn(row).map((one) => disagreement(app, one)),
      row?.implausible && doubt(`Implausible: ${row.implausible}`, implausibleText(editor, row), accept),
      row && !row.seen && doubt("Unseen trip", unseenText(editor, row), silenceOf(row, editor.day.silences) && retime),
      figures(editor, subject(), travels(), answer),
      lineEvidence(editor, row, lines, chooseLine),
      notes(editor, subject()),
      answer?.opinions.length > 0 &&
        element(
          ".technical.opinions",
          answer.opinions.map((one) => opinion(editor, one)),
        ),
      hint(editor, row),
    );
  });

  // One question at a time: a browser has few connections to a server, and edits must never wait for one.
  let asking = false;
  const isKnown = (key) => answers.has(key) && (!stale.has(key) || isChecked(editor.selected));
  const fetchAnswer = afterPause(PAUSE_MS, async () => {
    if (asking || !subject() || !travels() || isKnown(keyOf(subject()))) return;
    stale.delete(keyOf(subject()));
    asking = true;
    const [{ start, end }, { trace, blind, day }] = [subject(), editor];
    const answer = await request("leg", { participant: day.participant, start, end, blind }).catch(() => null);
    if (answer && trace === editor.trace && blind === editor.blind) answers.set(keyOf({ start, end }), answer);
    asking = false;
    draw();
    if (answer) fetchAnswer();
  });

  editor.on("day", () => answers.clear());
  // A label changes what the method in use says of other legs.
  editor.outbox.addEventListener("saved", () => answers.forEach((_, key) => stale.add(key)), { signal: app.signal });
  editor.on("day rows selection", () => (draw(), fetchAnswer()));
  const tools = Object.entries(TOOLS).map(([name, label]) => button(app, name, label, { withKey: true }));
  return element("section.panel.details", { "aria-label": "The selection" }, body, element("footer", tools));
}

function doubt(title, text, answer) {
  return element(".disagreement", element("b", title), element("span", text), answer);
}

function origin({ setup, blind }, row) {
  const who = person(row.author, setup.author);
  if (row.source === "detected") {
    if (blind) return "Not labelled yet";
    return ["Detected", row.confidence !== null && element("span.technical", `, ${percent(row.confidence)} sure`)];
  }
  if (row.source === "imported") return row.wording === row.mode ? "Imported" : `Imported as “${row.wording}”`;
  if (row.source === "bulk") return `Labelled in bulk by ${who}`;
  const verb =
    row.rank === RANKS.ruling
      ? "Decided"
      : !row.shown
        ? "Labelled"
        : row.source === "confirmed"
          ? "Confirmed"
          : "Corrected";
  return `${verb} by ${who}${row.shown && row.shown !== row.mode ? `, was ${row.shown}` : ""}`;
}

function heading(editor, row) {
  if (!row)
    return element(
      "header",
      element("span.swatch", icon("straighten")),
      element("div", element("h2", "A stretch"), element("small", "Give it a mode")),
    );
  const words = element("div", element("h2", modeText(editor, row)), element("small", origin(editor, row)));
  return element("header", swatch(editor, row.mode, isChecked(row)), words);
}

function figures(editor, interval, travels, answer) {
  const { trace, day, trip, visited } = editor;
  const purpose = trip && (trip.purpose || (visited && hasUse(visited) && `${visited.kind}, from its destination`));
  const line = (name, value, kind = "") => [element(`dt${kind}`, name), element(`dd${kind}`, value)];
  const metres = trace.distance(interval);
  const { speeds, stops = [] } = answer ?? {};
  const stop = ({ name, kind, metres }) =>
    metres > NEAR_STOP_M
      ? `over ${distance(NEAR_STOP_M)} from any stop`
      : `${distance(metres)} from ${name || "a stop"} (${kind})`;
  const jump = interval.mode === "gap" && trace.straightDistance(interval);
  return element(
    "dl",
    line("Time", `${period(interval, day.zone, true)}, ${duration(seconds(interval))}`),
    travels && line("Length", `${distance(metres)} at ${kmh(metres / seconds(interval))} km/h`),
    jump >= 1 && line("Across", `${distance(jump)}, as if at ${kmh(jump / seconds(interval))} km/h`),
    speeds &&
      interval.seen !== false &&
      line("Speed", `median ${kmh(speeds.median)}, 95th percentile ${kmh(speeds.p95)} km/h`, ".technical"),
    stops.map((one, end) => line(end ? "Ends" : "Starts", stop(one), ".technical")),
    !trip && visited && line("Place", placeName(visited)),
    purpose && line("Purpose", purpose),
  );
}

function notes({ day, setup }, interval) {
  const note = ({ value, author }) =>
    element("p.note", value, " ", element("small", `by ${person(author, setup.author)}`));
  return day.notes.filter((one) => overlap(one, interval)).map(note);
}

function disagreement({ editor, edits }, one) {
  const { setup, day } = editor;
  const side = (author, mode, stands) =>
    element(
      ".line",
      swatch(editor, mode),
      element(
        "span",
        element("b", mode),
        element("small", `${person(author, setup.author)}${stands ? ", stands for now" : ""}`),
      ),
      setup.owner &&
        element(
          "button",
          { "aria-label": `Decide for ${mode}`, onclick: () => editor.opening || edits.decide(one, mode) },
          "Decide",
        ),
    );
  const title = element("b", `People disagree on ${period(one, day.zone)}`);
  return element(".disagreement", title, side(one.author, one.mode, true), side(one.other_author, one.other_mode));
}

function opinion(editor, { method, in_use, mode, reason }) {
  const name = element("span", method, in_use && element("small", " in use"));
  return element(
    ".opinion",
    element(".line", name, swatch(editor, mode, false), element("b", mode)),
    element("small", reason),
  );
}

function hint(editor, row) {
  const { suggestedMode } = editor;
  if (row && suggestedMode) return element("p.hint", `The latest labels suggest ${suggestedMode} for this leg.`);
  if (!row || isLeg(row)) return null;
  if (editor.day.notCarried) return element("p.hint", "The logger was not carried, so this day counts as a gap.");
  const text =
    row.mode === "gap"
      ? "There are no fixes here. If it hides a ride, as underground, give it that mode."
      : "A missed trip? Zoom in with Z, drag across it on the profile, and give it a mode.";
  return element("p.hint", text);
}
