// What Review says and asks about a leg that was not seen, or that cannot be true.

import { Clock } from "../clock.js";
import { element } from "../dom.js";
import { seconds } from "../timeline/intervals.js";
import { silenceOf, timesInSilence } from "../timeline/retiming.js";
import { isChecked } from "../timeline/rows.js";
import { openDialog } from "./dialogs.js";
import { distance, duration, kmh, period } from "./format.js";

/** Return the words that mark a leg wherever it is named. */
export function doubtWords(row) {
  return [!row.seen && "unseen", !row.time_known && "time uncertain", row.implausible].filter(Boolean);
}

/** Return why a leg is implausible, and what to do about it. */
export function implausibleText({ trace, day }, row) {
  const metres = trace.distance(row);
  const pace = `${distance(metres)} in ${duration(seconds(row))} is ${kmh(metres / seconds(row))} km/h`;
  const reason = {
    "too fast": `${pace}, and ${row.mode} averages at most ${kmh(day.modes.topSpeeds[row.mode])}.`,
    "too slow": `${pace}, which is hardly travel.`,
    "too long": `One leg by ${row.mode} hardly ever lasts ${duration(seconds(row))}.`,
  }[row.implausible];
  return `${reason} Correct its mode or its times. Until then it gives no active minutes.`;
}

/** Return what is known of an unseen leg, and the question about it. */
export function unseenText({ day }, row) {
  const silence = silenceOf(row, day.silences);
  if (!silence) return "There are no fixes for most of this leg, so its route and its length are not known.";
  const known = `No fixes ${period(silence, day.zone)}, and the next is ${distance(silence.metres)} away.`;
  if (isChecked(row)) return `${known} The line is straight.`;
  const when = row.time_known ? "" : " Its time is a guess, which confirming accepts.";
  return `${known} Was this trip made, and by what?${when}`;
}

export function askTime(app) {
  const { editor, edits } = app;
  const { selected, day } = editor;
  const [silence, clock] = [silenceOf(selected, day.silences), new Clock(day.zone)];
  const field = (name, t) => element("input", { type: "time", "aria-label": name, value: clock.format(t) });
  const fields = [field("Left at", selected.start), field("Arrived at", selected.end)];
  const topSpeed = day.modes.topSpeeds[selected.mode];
  const read = () => timesInSilence(clock, silence, [fields[0].value, fields[1].value], topSpeed);
  const problems = {
    times: `Give two times within ${period(silence, day.zone)}, the earlier first.`,
    speed: `That is too short for ${distance(silence.metres)} by ${selected.mode}.`,
  };
  for (const one of fields) one.oninput = () => fields[1].setCustomValidity(problems[read().problem] ?? "");
  fields[0].oninput();
  const content = [
    element("p", `It was within ${period(silence, day.zone)}. Saving also confirms it as ${selected.mode}.`),
    element(".line", fields[0], "to", fields[1], element("button.primary", "Save")),
  ];
  openDialog(app, "When was this trip made?", content, { submit: () => edits.retime(selected, read()) });
  fields[0].focus();
}
