// "I changed vehicle here": where, and with which mode before and after.

import { element } from "../dom.js";
import { changeVehicle } from "./actions.js";
import { modeButtons } from "./modes.js";
import { button, heading } from "./widgets.js";

export function askForChange(app, trip) {
  const slider = element("input", { type: "range", min: trip.start, max: trip.end, ariaLabel: app.text("where") });
  const time = element("output");
  const next = button("main", "arrow_forward", app.text("next"), () => askForModes(app, trip, slider.valueAsNumber));
  const hint = element("p.hint", {}, app.text("where_hint"));
  const scale = element("div.row", {}, "A", slider, "B");
  app.show([heading(app.text("where")), hint, time, scale, next], { trips: [trip], onBack: app.back });

  const movePointer = app.map.pointer(app.day.path, choose);
  function choose(at) {
    slider.value = Math.round(at);
    time.value = slider.ariaValueText = app.clock.format(at);
    movePointer(at);
  }
  slider.oninput = () => choose(slider.valueAsNumber);
  choose((trip.start + trip.end) / 2);
}

function askForModes(app, trip, chosen) {
  // The change must lie within a part, also if it was put in a pause or at an end.
  const part = trip.parts.find((part) => part.end > chosen) ?? trip.parts.at(-1);
  const margin = Math.min(10, Math.floor((part.end - part.start) / 2));
  const at = Math.min(Math.max(chosen, part.start + margin), part.end - margin);
  const ask = (key, side, onChoice, onBack) =>
    app.show([heading(app.text(key, { time: app.clock.format(at) })), modeButtons(app, onChoice)], {
      trips: [{ ...side, parts: [side] }],
      onBack,
    });
  const askBefore = () => ask("before", { ...part, end: at }, askAfter, () => askForChange(app, trip));
  const askAfter = (before) => {
    const save = (after) => app.answer(changeVehicle(part, at, before, after), trip.start);
    ask("after", { ...part, start: at }, save, askBefore);
  };
  askBefore();
}
