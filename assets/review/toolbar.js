// The bar above the editor (where we are, what is next, whether it is saved) and the row of modes.

import { element, fill, icon } from "../dom.js";
import { button } from "./commands.js";
import { count, dayName } from "./format.js";
import { ORDERS } from "./orders.js";
import { swatch, modeStyle } from "./swatch.js";

export function toolbar(app) {
  const { editor, queue } = app;
  const [participant, day, order] = ["participant", "day", "order"].map((name) => button(app, name, "…"));
  const together = button(app, "together", "With participant", { kind: ".quiet.switch" });
  const progress = element(".progress");
  const setText = (node, text) => (node.querySelector(".words").textContent = text);
  together.role = "switch";
  editor.on("day", () => {
    setText(participant, editor.day.participant);
    setText(day, dayName(editor.day.date));
  });
  editor.on("state", () => (together.ariaChecked = String(editor.together)));
  editor.on("queue", () => {
    const { name, unit } = ORDERS[queue.order];
    const { only, mode, status } = queue.filters;
    setText(order, only || mode || status !== "open" ? `${name}, filtered` : name);
    const bar = element("progress", {
      max: queue.progress.total || 1,
      value: queue.progress.done,
      "aria-label": "Progress",
    });
    const words = `${queue.progress.done.toLocaleString("en-GB")} of ${count(queue.progress.total, unit)}`;
    fill(
      progress,
      queue.statusText
        ? element("small", { title: queue.statusText }, queue.statusText)
        : [element("small", words), bar],
    );
  });
  const quiet = (name) => button(app, name, "", { kind: ".quiet" });
  return element(
    ".toolbar",
    participant,
    element(".joined", button(app, "previousDay"), day, button(app, "nextDay")),
    element(".line.across", element(".joined", order, button(app, "next")), progress),
    element("span.spring"),
    together,
    ["undo", "redo", "history", "keys"].map(quiet),
    saveState(app),
  );
}

function saveState({ editor, signal }) {
  const { outbox } = editor;
  const node = element(".saved", { role: "status" });
  const draw = () => {
    const waiting = count(outbox.unsaved().length, "edit");
    const [symbol, words, title] = {
      saved: ["cloud_done", "Saved", "Every edit is on disk."],
      saving: ["sync", "Saving", ""],
      unsaved: ["cloud_off", `Not saved: ${waiting}`, outbox.message || "The study does not answer. Trying again."],
      refused: ["error", "Not saved: refused", outbox.message],
    }[outbox.status];
    fill(node, icon(symbol), words);
    Object.assign(node, { title });
    node.dataset.state = outbox.status;
    if (outbox.message) editor.showMessage(outbox.message);
  };
  outbox.addEventListener("change", draw, { signal });
  draw();
  return node;
}

export function palette(app) {
  const { editor } = app;
  const { modes, notModes } = editor.setup;
  const buttons = new Map();
  const chip = (mode) => {
    const isMode = modes.includes(mode);
    const node = button(app, `mode ${mode}`, mode, { withKey: true, kind: isMode ? ".chip" : ".chip.quiet" });
    if (isMode) node.prepend(swatch(editor, mode));
    node.style = modeStyle(editor, mode);
    buttons.set(mode, node);
    return node;
  };
  editor.on("day rows selection", () => {
    for (const [mode, node] of buttons) node.ariaPressed = String(!editor.stretch && editor.selected?.mode === mode);
  });
  const confirm = button(app, "confirm", "Confirm", { withKey: true, kind: ".primary" });
  return element(
    ".palette",
    { role: "toolbar", "aria-label": "Modes" },
    modes.map(chip),
    notModes.map(chip),
    element("span.spring"),
    confirm,
  );
}
