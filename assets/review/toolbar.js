// The bar above the editor (where we are, what is next, whether it is saved) and the row of modes.

import { button } from "./commands.js";
import { fill, h, icon } from "./dom.js";
import { ORDERS } from "./queue.js";
import { swatch, tint } from "./swatch.js";
import { count, dayName } from "./words.js";

export function toolbar(bench) {
  const { editor, queue } = bench;
  const [participant, day, order] = ["participant", "day", "order"].map((name) => button(bench, name, "…"));
  const together = button(bench, "together", "With participant", { kind: ".quiet.switch" });
  const progress = h(".progress");
  const say = (element, text) => (element.querySelector(".words").textContent = text);
  together.role = "switch";
  editor.on("day", () => {
    say(participant, editor.day.participant);
    say(day, dayName(editor.day.date));
  });
  editor.on("manner", () => (together.ariaChecked = String(editor.together)));
  editor.on("queue", () => {
    const { name, unit } = ORDERS[queue.order];
    const { only, mode, status } = queue.filters;
    say(order, only || mode || status !== "open" ? `${name}, filtered` : name);
    const bar = h("progress", { max: queue.total || 1, value: queue.done, "aria-label": "Progress" });
    const words = `${queue.done.toLocaleString("en-GB")} of ${count(queue.total, unit)}`;
    fill(progress, queue.waiting ? h("small", { title: queue.waiting }, queue.waiting) : [h("small", words), bar]);
  });
  const quiet = (name) => button(bench, name, "", { kind: ".quiet" });
  return h(
    ".toolbar",
    participant,
    h(".joined", button(bench, "previousDay"), day, button(bench, "nextDay")),
    h(".line.across", h(".joined", order, button(bench, "next")), progress),
    h("span.spring"),
    together,
    ["undo", "redo", "history", "keys"].map(quiet),
    saveState(bench),
  );
}

function saveState({ editor, signal }) {
  const { outbox } = editor;
  const element = h(".saved", { role: "status" });
  const draw = () => {
    const waiting = count(outbox.unsaved().length, "edit");
    const [symbol, words, title] = {
      saved: ["cloud_done", "Saved", "Every edit is on disk."],
      saving: ["sync", "Saving", ""],
      unsaved: ["cloud_off", `Not saved: ${waiting}`, outbox.message || "The study does not answer. Trying again."],
      refused: ["error", "Not saved: refused", outbox.message],
    }[outbox.status];
    fill(element, icon(symbol), words);
    Object.assign(element, { title });
    element.dataset.state = outbox.status;
    if (outbox.message) editor.tell("say", outbox.message);
  };
  outbox.addEventListener("change", draw, { signal });
  draw();
  return element;
}

export function palette(bench) {
  const { editor } = bench;
  const { modes, notModes } = editor.setup;
  const buttons = new Map();
  const chip = (mode) => {
    const isMode = modes.includes(mode);
    const element = button(bench, `mode ${mode}`, mode, { withKey: true, kind: isMode ? ".chip" : ".chip.quiet" });
    if (isMode) element.prepend(swatch(editor, mode));
    element.style = tint(editor, mode);
    buttons.set(mode, element);
    return element;
  };
  editor.on("day rows selection", () => {
    for (const [mode, element] of buttons)
      element.ariaPressed = String(!editor.stretch && editor.selected?.mode === mode);
  });
  const confirm = button(bench, "confirm", "Confirm", { withKey: true, kind: ".primary" });
  return h(
    ".palette",
    { role: "toolbar", "aria-label": "Modes" },
    modes.map(chip),
    notModes.map(chip),
    h("span.spring"),
    confirm,
  );
}
