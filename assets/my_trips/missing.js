// The screens for adding a trip that was not detected.

import { element } from "../dom.js";
import { overlap } from "../timeline/intervals.js";
import { isLabel } from "../timeline/rows.js";
import { addTrip } from "./actions.js";
import { modeButtons } from "./modes.js";
import { button, heading } from "./widgets.js";

/** An end that is earlier than the start is taken for a slip, unless that makes a trip no longer than this. */
const OVERNIGHT_S = 12 * 3600;
const DAY_S = 24 * 3600;

export function askForMissingTrip(app) {
  const [left, arrived] = [element("input", { type: "time" }), element("input", { type: "time" })];
  const problem = element("p.problem", { role: "alert" });
  const choose = (interval) => {
    const found = interval ? fit(app, interval) : { problem: app.text("bad_times") };
    problem.textContent = found.problem ?? "";
    if (!found.problem) askForMode(app, found, askForTimes);
    else if (!problem.isConnected) askForTimes();
  };
  const next = () => {
    const intervals = intervalsOf(app, left.value, arrived.value);
    if (intervals.length > 1) askForDate(app, intervals, choose, askForTimes);
    else choose(intervals[0]);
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

/**
 * Return the intervals that two times of day can mean. The study's days end in the night, so a start in the small
 * hours can be on the day's own date or on the next.
 */
function intervalsOf({ clock, day }, left, arrived) {
  const starts = [];
  for (
    let from = day.asked.start - 2 * DAY_S, start;
    (start = clock.find(left, from, day.asked.end));
    from = start + 60
  ) {
    const date = clock.date(start);
    if (date >= day.date && !starts.some((other) => clock.date(other) === date)) starts.push(start);
  }
  return starts
    .map((start) => ({ start, end: clock.find(arrived, start + 60, start + DAY_S) }))
    .filter(({ start, end }) => end && (end - start <= OVERNIGHT_S || clock.date(start) === clock.date(end)));
}

function askForDate(app, intervals, onChoice, onBack) {
  const choice = (one) => button("line", "calendar_month", dated(app, one), () => onChoice(one));
  app.show([heading(app.text("which_date")), ...intervals.map(choice)], { onBack });
}

function dated(app, interval) {
  return `${app.translations.date(app.clock.date(interval.start))}, ${app.interval(interval)}`;
}

/** Return the interval as it fits between the known legs, or else the `problem`. */
function fit(app, { start, end }) {
  if (start > Date.now() / 1000) return { problem: app.text("in_future") };
  // Times are shown in minutes, so a trip may start in the minute in which another ends.
  // An unseen trip is only a guess, which this one may replace.
  const legsNear = app.day.legsNear.filter((leg) => leg.seen || isLabel(leg));
  const from = Math.max(start, ...legsNear.map((leg) => leg.end).filter((edge) => edge < start + 60));
  const other = legsNear.find((leg) => overlap(leg, { start: from, end }));
  return other ? { problem: app.text("overlaps", { interval: app.interval(other) }) } : { start: from, end };
}

function askForMode(app, { start, end }, onBack) {
  const save = (mode) => app.answer(addTrip(start, end, mode), start);
  app.show([heading(`${dated(app, { start, end })}. ${app.text("how")}`), modeButtons(app, save)], { onBack });
}
