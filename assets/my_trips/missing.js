// The screens for adding a trip that was not detected.

import { element } from "../dom.js";
import { overlap } from "../timeline/intervals.js";
import { addTrip } from "./actions.js";
import { modeButtons } from "./modes.js";
import { button, heading } from "./widgets.js";

/** An end that is earlier than the start is taken for a slip, unless that makes a trip no longer than this. */
const OVERNIGHT_S = 12 * 3600;

export function askForMissingTrip(app) {
  const [left, arrived] = [element("input", { type: "time" }), element("input", { type: "time" })];
  const problem = element("p.problem", { role: "alert" });
  const next = () => {
    const found = intervalOf(app, left.value, arrived.value);
    if (found.problem) problem.textContent = found.problem;
    else askForMode(app, found, askForTimes);
  };
  const times = element(
    "div.row.times",
    {},
    element("label", {}, app.text("left_at"), left),
    element("label", {}, app.text("arrived_at"), arrived),
  );
  const question = heading(app.text("missing_when", { day: app.translations.date(app.day.date) }));
  const askForTimes = () =>
    app.show([question, times, problem, button("main", "arrow_forward", app.text("next"), next)], { onBack: app.back });
  askForTimes();
}

function intervalOf(app, left, arrived) {
  const day = app.day.asked;
  const start = app.clock.find(left, day.start, day.end);
  const end = start && app.clock.find(arrived, start + 60, Math.max(day.end, start + OVERNIGHT_S));
  if (!end) return { problem: app.text("bad_times") };
  // Times are shown in minutes, so a trip may start in the minute in which another ends.
  const travel = app.day.trips.flatMap((trip) => trip.parts).filter((part) => part.mode !== "stationary");
  const from = Math.max(start, ...travel.map((part) => part.end).filter((edge) => edge < start + 60));
  const other = travel.find((part) => overlap(part, { start: from, end }));
  return other ? { problem: app.text("overlaps", { interval: app.interval(other) }) } : { start: from, end };
}

function askForMode(app, { start, end }, onBack) {
  const save = (mode) => app.answer(addTrip(start, end, mode), start);
  app.show([heading(`${app.interval({ start, end })}. ${app.text("how")}`), modeButtons(app, save)], { onBack });
}
