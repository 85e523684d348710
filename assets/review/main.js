// The Review page: puts the editor's parts together inside the Streamlit component.

import { element, fill } from "../dom.js";
import { Outbox } from "../outbox.js";
import { keepAddress, readAddress } from "./address.js";
import { commandsFor } from "./commands.js";
import { details } from "./details.js";
import { Editor } from "./editor.js";
import { Edits } from "./edits.js";
import { listenForKeys } from "./keys.js";
import { legList } from "./list.js";
import { mapPanel } from "./map.js";
import { playback } from "./playback.js";
import { Profile } from "./profile.js";
import { Queue } from "./queue.js";
import { afterPause } from "./timing.js";
import { palette, toolbar } from "./toolbar.js";
import { Undo } from "./undo.js";

const OTHERS_EDITS_MS = 10000;
const DETECTION_MS = 1500;
const MESSAGE_MS = 5000;
const TOOL_HINTS = {
  split: "Click where to split, on the map or the profile. Esc stops.",
  area: "Click the area's corners, then press Enter. Enter alone takes a circle around the selected stay.",
};
const styles = new Promise((resolve) => {
  document.head.append(element("link", { rel: "stylesheet", href: "/assets/review/review.css", onload: resolve }));
});

/** Streamlit calls this again when it reruns the page. The editor then stays as it is. */
export async function mount({ parentElement, data }) {
  await styles;
  if (parentElement.app?.signal.aborted !== false) parentElement.app = build(parentElement, data);
  const { editor, close } = parentElement.app;
  editor.setup.participants = data.participants;
  editor.refresh();
  return close;
}

function build(parent, setup) {
  const stop = new AbortController();
  const { signal } = stop;
  const root = element(".review");
  const editor = new Editor(setup, Outbox.named(setup.outbox, `/api/edits?who=${encodeURIComponent(setup.outbox)}`));
  const undo = new Undo(editor);
  const app = { root, signal, editor, undo, edits: new Edits(editor, undo), queue: new Queue(editor, signal) };
  app.focus = () =>
    root.querySelector("dialog") || root.querySelector("[role=listbox]")?.focus({ preventScroll: true });
  app.close = () => {
    stop.abort();
    root.remove();
    document.body.classList.remove("together");
  };
  app.commands = commandsFor(app);
  app.profile = new Profile(app);
  const map = mapPanel(app);
  map.append(messages(editor));
  parent.append(fill(root, toolbar(app), legList(app), map, details(app), palette(app), app.profile.element));

  // After a click on a button, Enter must confirm the leg, and not press that button again.
  root.addEventListener("click", (event) => event.detail && app.focus());
  editor.on("state day", () => {
    for (const name of ["together", "blind", "opening"]) root.classList.toggle(name, editor[name]);
    document.body.classList.toggle("together", editor.together);
  });
  listenForKeys(app, window);
  playback(app);
  keepUpToDate(app);
  const address = readAddress();
  keepAddress(app);
  begin(app, address);
  return app;
}

function messages(editor) {
  const [message, hint] = [element(".message", { "aria-live": "polite" }), element(".message")];
  const clear = afterPause(MESSAGE_MS, () => fill(message));
  editor.on("message", (text) => (fill(message, text), clear()));
  editor.on("state", () => {
    const blank = editor.day?.detected ? "There are no fixes on this day." : "The modes have not been detected yet.";
    fill(hint, editor.day && !editor.rows.length ? blank : TOOL_HINTS[editor.tool]);
  });
  editor.on("day", () => fill(message));
  return element(".messages", message, hint);
}

function keepUpToDate({ editor, signal }) {
  const { outbox } = editor;
  const refresh = afterPause(30, () => editor.refresh());
  outbox.addEventListener("change", () => outbox.unsaved().length || refresh(), { signal });
  const timer = setInterval(() => document.hidden || editor.refresh(), OTHERS_EDITS_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/** Open what the address names. If that cannot be had, say why and open the first day to review. */
async function begin(app, { place, order, together }, failure = "") {
  const { editor, queue, signal } = app;
  editor.change({ together });
  await editor.outbox.emptied(); // What a reload left unsaved belongs in the day.
  try {
    const start = () => (order === "days" || place.participant ? editor.open(place, order) : queue.begin(order));
    await start();
    while (!editor.day.detected && !signal.aborted) {
      await new Promise((done) => setTimeout(done, DETECTION_MS));
      if (!editor.day.detected) await start();
    }
    if (failure) editor.showMessage(failure);
    if (order === "days" || place.participant) await queue.load(order);
  } catch (error) {
    if (signal.aborted) return;
    if (failure || together) app.root.append(element(".failure", { role: "alert" }, error.message));
    else await begin(app, { place: {}, order: order === "blind" ? order : "days", together }, error.message);
  }
}
