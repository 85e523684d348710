// A leg whose route was not seen: saying so, and asking when it was.

import { element, icon } from "../dom.js";
import { silenceOf, timesInSilence } from "../timeline/retiming.js";
import { retime } from "./actions.js";
import { button, heading } from "./widgets.js";

/** Return a note on each unseen leg of a trip that the participant has not answered. */
export function unseenNotes(app, trip) {
  return trip.parts
    .filter((part) => !part.own && silenceOf(part, app.day.asked.silences))
    .map((part) => {
      const silence = silenceOf(part, app.day.asked.silences);
      const text = app.text(part.time_known ? "unseen" : "unseen_time", { interval: app.interval(silence) });
      return element("p.note", {}, icon("location_off"), text);
    });
}

/** Return the leg of a trip that can be put at another time, if it has one. */
export function movableLeg(app, trip) {
  const legs = trip.parts.filter((part) => silenceOf(part, app.day.asked.silences));
  return legs.find((leg) => !leg.time_known) ?? legs[0];
}

export function askForTime(app, leg, mode = leg.mode) {
  const { silences, top_speeds: topSpeeds } = app.day.asked;
  const silence = silenceOf(leg, silences);
  const fields = [leg.start, leg.end].map((t) => element("input", { type: "time", value: app.clock.format(t) }));
  const problem = element("p.problem", { role: "alert" });
  const values = { interval: app.interval(silence), distance: app.translations.distance(silence.metres) };
  const save = () => {
    const times = fields.map((field) => field.value);
    const found = timesInSilence(app.clock, silence, times, topSpeeds[mode]);
    if (found.problem) problem.textContent = app.text(`unseen_bad_${found.problem}`, values);
    else app.answer(retime(leg, found, mode), found.start);
  };
  const labels = ["left_at", "arrived_at"].map((key, i) => element("label", {}, app.text(key), fields[i]));
  app.show(
    [
      heading(app.text("unseen_when")),
      element("p.hint", {}, app.text("unseen_when_hint", values)),
      element("div.row.times", {}, labels),
      problem,
      button("main", "check", app.text("save"), save),
    ],
    { trips: [{ ...leg, parts: [{ ...leg, mode }] }], onBack: app.back },
  );
}
