// Choosing a mode, for a whole trip or for a part of it.

import { element } from "../dom.js";
import { setMode } from "./actions.js";
import { askForTime, movableLeg } from "./unseen.js";
import { button, heading, modeIcon } from "./widgets.js";

/** A button for each of the study's modes, and for any `extra` ones. */
export function modeButtons(app, onChoice, extra = []) {
  const { modes, colours } = app.overview;
  const choice = (id) => button("tile", modeIcon(id, colours), app.modeName(id), () => onChoice(id));
  return element("div.tiles.modes", {}, [...modes.map((mode) => mode.id), "other", ...extra].map(choice));
}

export function askForAnotherMode(app, trip) {
  if (trip.parts.length === 1) return askForModeOf(app, trip, trip.parts);
  const partButton = (part) =>
    button("line", modeIcon(part.mode, app.overview.colours), app.describe({ ...part, parts: [part] }), () =>
      askForModeOf(app, trip, [part]),
    );
  const whole = button("line", "route", app.text("whole_trip"), () => askForModeOf(app, trip, trip.parts));
  app.show([heading(app.text("which_part")), ...trip.parts.map(partButton), whole], {
    trips: [trip],
    onBack: app.back,
  });
}

export function askForModeOf(app, trip, parts) {
  const interval = { start: parts[0].start, end: parts.at(-1).end };
  const needsTime = parts.length === 1 && !parts[0].time_known && movableLeg(app, { parts });
  const choose = (mode) =>
    needsTime && mode !== "stationary"
      ? askForTime(app, parts[0], mode)
      : app.answer(setMode(parts, mode, app.day.asked.stay_s), trip.start);
  const extra = parts.length < trip.parts.length ? ["stationary"] : [];
  app.show([heading(`${app.interval(interval)}. ${app.text("how")}`), modeButtons(app, choose, extra)], {
    trips: [{ ...interval, parts }],
    onBack: app.back,
  });
}
