// The day's legs as a listbox, under a heading for each trip. Stays and gaps stand between them, and join the options
// once they are selected.

import { element, fill, icon, reconcile } from "../dom.js";
import { middle, overlap, seconds } from "../timeline/intervals.js";
import { isChecked, isLabel, isLeg } from "../timeline/rows.js";
import { button } from "./commands.js";
import { doubtWords } from "./doubts.js";
import { clock, count, distance, duration, percent, placeName } from "./format.js";
import { modeText, swatch } from "./swatch.js";

const DOUBTFUL = 0.7;

export function legList(app) {
  const { editor } = app;
  const box = element(".legs", { role: "listbox", tabIndex: 0, "aria-label": "The day's legs" });
  const summary = element(".summary");
  const rest = button(app, "confirmRest", "Confirm the rest", { withKey: true });
  const next = button(app, "next", "Next to review", { withKey: true, kind: ".primary" });
  const carried = button(app, "carried", "Logger not carried", { withKey: true, kind: ".quiet" });
  const holder = element(".scroller");

  const mark = () => {
    const { rows, selected } = editor;
    const nodes = box.querySelectorAll(".row");
    rows.forEach((row, i) => {
      const [node, listed] = [nodes[i], editor.isListed(row)];
      node.role = listed ? "option" : "presentation";
      node.ariaSelected = listed ? String(row === selected) : null;
    });
    const current = nodes[rows.indexOf(selected)];
    if (current) box.setAttribute("aria-activedescendant", current.id);
    return current;
  };

  const draw = () => {
    const { day, rows, finished, openLegs } = editor;
    const lines = rows.flatMap((row, i) => linesOf(editor, row, rows[i - 1]));
    reconcile(
      box,
      lines,
      ({ signature }) => JSON.stringify([day.participant, signature]),
      ({ build }) => build(),
    );
    mark();
    const legs = rows.filter(isLeg);
    const metres = legs.reduce((sum, leg) => sum + editor.trace.distance(leg), 0);
    const state = day.notCarried ? "Not carried" : finished ? "Reviewed" : `${openLegs.length || "Day"} to check`;
    fill(
      summary,
      element(
        "b",
        legs.length ? `${count(legs.length, "leg")} · ${distance(metres)}` : rows.length ? "No travel" : "No legs",
      ),
      rows.length > 0 && element(finished ? "span.done" : "span.waiting", finished && icon("check_circle"), state),
    );
    rest.querySelector(".words").textContent = legs.length ? "Confirm the rest" : "Confirm: no travel";
    [rest.hidden, next.hidden] = [finished, !finished];
    carried.ariaPressed = String(day.notCarried);
  };

  editor.on("rows", draw);
  editor.on("day", () => {
    // The listbox appears with its first options, so that whoever sees it can use it.
    const first = !box.isConnected && editor.rows.length > 0;
    if (first) holder.append(box);
    draw();
    mark()?.scrollIntoView({ block: "center" });
    if (first) app.focus();
  });
  editor.on("selection", () => mark()?.scrollIntoView({ block: "nearest" }));
  return element("section.panel.list", summary, holder, element("footer", rest, next, carried));
}

/** Return a row's line, after its trip's heading if it is the first of the day in that trip. */
function linesOf(editor, row, previous) {
  const { day } = editor;
  const trip = day.tripAt(middle(row));
  const place = !trip && row.mode !== "gap" && day.placeAt(middle(row));
  const about = { flags: flags(editor, row), inTrip: Boolean(trip), place: place && placeName(place) };
  const own = { signature: [row, about], build: () => line(editor, row, about) };
  if (!trip || (previous && overlap(previous, trip))) return [own];
  const [from, to] = [trip.start, trip.end].map((t) => day.placeAt(t));
  const words = `${from || to ? `${placeName(from)} to ${placeName(to)}` : "Trip"}, ${duration(seconds(trip))}`;
  const build = () => element(".trip", { role: "presentation", title: words }, words);
  return [{ signature: [trip.start, words], build }, own];
}

function flags(editor, row) {
  const noted = editor.day.notes.some((note) => overlap(note, row));
  return [editor.disagreementsOn(row).length > 0 && "forum", noted && "sticky_note_2"].filter(Boolean);
}

function status(row) {
  if (row.implausible)
    return element("span.flag", { title: "Implausible", "aria-label": "implausible" }, icon("warning"));
  if (isChecked(row)) return element("span.done", { title: row.source, "aria-label": row.source }, icon("check"));
  if (isLabel(row)) return element("small", "bulk");
  const kind = row.confidence < DOUBTFUL ? ".doubtful" : "";
  return (
    row.confidence !== null &&
    element(`small.technical${kind}`, { title: "How sure the detection is" }, percent(row.confidence))
  );
}

function line(editor, row, { flags, inTrip, place }) {
  const leg = isLeg(row);
  const metres = leg ? editor.trace.distance(row) : row.mode === "gap" && editor.trace.straightDistance(row);
  const length = [duration(seconds(row)), metres >= 1 && distance(metres), place].filter(Boolean).join(" · ");
  const doubts = doubtWords(row).join(", ");
  const here = () => editor.rowAt(middle(row));
  return element(
    `.row${leg ? "" : ".pause"}${inTrip ? ".in-trip" : ""}`,
    {
      id: `row-${row.start}`,
      "data-start": row.start,
      "data-end": row.end,
      onclick: () => editor.opening || editor.select(here()),
      ondblclick: () => editor.emit("show", here()),
    },
    element("time", clock(row.start, editor.day.zone)),
    " ",
    swatch(editor, row.mode, isChecked(row)),
    element(
      "span.what",
      element("b", modeText(editor, row)),
      " ",
      element("small", length),
      doubts && element("small", ` ${doubts}`),
    ),
    " ",
    flags.map((name) =>
      element(`span.flag.${name}`, { title: name === "forum" ? "People disagree" : "Has a note" }, icon(name)),
    ),
    status(row),
  );
}
