// The Review page: puts the editor's parts together inside the Streamlit component.

import { Outbox } from "../outbox.js";
import { keepAddress, readAddress } from "./address.js";
import { commandsFor } from "./commands.js";
import { details } from "./details.js";
import { afterPause, fill, h } from "./dom.js";
import { Editor } from "./editor.js";
import { Edits } from "./edits.js";
import { listenForKeys } from "./keys.js";
import { legList } from "./list.js";
import { mapPanel } from "./map.js";
import { playback } from "./playback.js";
import { Profile } from "./profile.js";
import { Queue } from "./queue.js";
import { palette, toolbar } from "./toolbar.js";
import { Undo } from "./undo.js";

const OTHERS_EDITS_MS = 10000;
const DETECTION_MS = 1500;
const SAY_MS = 5000;
const TOOL_HINTS = {
  split: "Click where to split, on the map or the profile. Esc stops.",
  area: "Click the area's corners, then press Enter. Enter alone takes a circle around the selected stay.",
};
const styles = new Promise((resolve) => {
  document.head.append(h("link", { rel: "stylesheet", href: "/assets/review/review.css", onload: resolve }));
});

/** Streamlit calls this again when it reruns the page. The editor then stays as it is. */
export async function mount({ parentElement, data }) {
  await styles;
  if (parentElement.bench?.signal.aborted !== false) parentElement.bench = build(parentElement, data);
  const { editor, close } = parentElement.bench;
  editor.setup.participants = data.participants;
  editor.refresh();
  return close;
}

function build(parent, setup) {
  const stop = new AbortController();
  const { signal } = stop;
  const root = h(".review");
  const editor = new Editor(setup, Outbox.named(setup.outbox, `/api/edits?who=${encodeURIComponent(setup.outbox)}`));
  const undo = new Undo(editor);
  const bench = { root, signal, editor, undo, edits: new Edits(editor, undo), queue: new Queue(editor, signal) };
  bench.focus = () =>
    root.querySelector("dialog") || root.querySelector("[role=listbox]")?.focus({ preventScroll: true });
  bench.close = () => {
    stop.abort();
    root.remove();
    document.body.classList.remove("together");
  };
  bench.commands = commandsFor(bench);
  bench.profile = new Profile(bench);
  const map = mapPanel(bench);
  map.append(messages(editor));
  parent.append(fill(root, toolbar(bench), legList(bench), map, details(bench), palette(bench), bench.profile.element));

  // After a click on a button, Enter must confirm the leg, and not press that button again.
  root.addEventListener("click", (event) => event.detail && bench.focus());
  editor.on("manner day", () => {
    for (const name of ["together", "blind", "opening"]) root.classList.toggle(name, editor[name]);
    document.body.classList.toggle("together", editor.together);
  });
  listenForKeys(bench, window);
  playback(bench);
  keepInStep(bench);
  const address = readAddress();
  keepAddress(bench);
  begin(bench, address);
  return bench;
}

function messages(editor) {
  const [said, hint] = [h(".said", { "aria-live": "polite" }), h(".said")];
  const clear = afterPause(SAY_MS, () => fill(said));
  editor.on("say", (text) => (fill(said, text), clear()));
  editor.on("manner", () => {
    const blank = editor.day?.detected ? "There are no fixes on this day." : "The modes have not been detected yet.";
    fill(hint, editor.day && !editor.rows.length ? blank : TOOL_HINTS[editor.tool]);
  });
  editor.on("day", () => fill(said));
  return h(".messages", said, hint);
}

function keepInStep({ editor, signal }) {
  const { outbox } = editor;
  const refresh = afterPause(30, () => editor.refresh());
  outbox.addEventListener("change", () => outbox.unsaved().length || refresh(), { signal });
  const timer = setInterval(() => document.hidden || editor.refresh(), OTHERS_EDITS_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/** Open what the address names. If that cannot be had, say why and open the first day to review. */
async function begin(bench, { place, order, together }, failure = "") {
  const { editor, queue, signal } = bench;
  editor.change({ together });
  await editor.outbox.emptied(); // What a reload left unsaved belongs in the day.
  try {
    const start = () => (order === "days" || place.participant ? editor.open(place, order) : queue.begin(order));
    await start();
    while (!editor.day.detected && !signal.aborted) {
      await new Promise((done) => setTimeout(done, DETECTION_MS));
      if (!editor.day.detected) await start();
    }
    if (failure) editor.tell("say", failure);
    if (order === "days" || place.participant) await queue.load(order);
  } catch (error) {
    if (signal.aborted) return;
    if (failure || together) bench.root.append(h(".failure", { role: "alert" }, error.message));
    else await begin(bench, { place: {}, order: order === "blind" ? order : "days", together }, error.message);
  }
}
