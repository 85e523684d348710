// The Review page: puts the editor's parts together inside the Streamlit component.

import { element, fill } from "../dom.js";
import { Outbox } from "../outbox.js";
import { forgetPlace, keepAddress, readAddress } from "./address.js";
import { request } from "./api.js";
import { commandsFor } from "./commands.js";
import { dismissConnectionDialog } from "./connection-dialog.js";
import { details } from "./details.js";
import { Editor } from "./editor.js";
import { Edits } from "./edits.js";
import { listenForKeys } from "./keys.js";
import { Lessons } from "./lessons.js";
import { legList } from "./list.js";
import { mapPanel } from "./map.js";
import { messages } from "./messages.js";
import { NO_FILTERS, Order } from "./orders.js";
import { playback } from "./playback.js";
import { Profile } from "./profile.js";
import { Queue } from "./queue.js";
import { afterPause } from "./timing.js";
import { palette, toolbar } from "./toolbar.js";
import { Undo } from "./undo.js";

const OTHERS_EDITS_MS = 10000;
const DETECTION_MS = 1500;
const ACCESS_MS = 3000;
const styles = new Promise((resolve) => {
  document.head.append(element("link", { rel: "stylesheet", href: "/assets/review/review.css", onload: resolve }));
});

/** Streamlit calls this again when it reruns the page. The editor then stays as it is. */
export async function mount({ parentElement, data }) {
  await styles;
  if (parentElement.app?.signal.aborted !== false) parentElement.app = build(parentElement, data);
  parentElement.app.editor.refresh();
  return () => parentElement.app.close();
}

/** Build the editor, and open what the address names. `notice` is shown once a day is open. */
function build(parent, setup, notice = "") {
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
  app.lessons = new Lessons(app);
  app.commands = commandsFor(app);
  editor.on("modes", () => {
    app.commands = commandsFor(app);
    root.querySelector(".palette").replaceWith(palette(app));
  });
  app.profile = new Profile(app);
  const map = mapPanel(app);
  map.append(messages(editor, app.lessons.element));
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
  watchAccess(app, parent);
  dismissConnectionDialog(signal);
  keepAddress(app);
  begin(app, readAddress(setup), notice);
  return app;
}

function keepUpToDate({ editor, signal }) {
  const { outbox } = editor;
  const refresh = afterPause(30, () => editor.refresh());
  outbox.addEventListener("change", () => outbox.unsaved().length || refresh(), { signal });
  const timer = setInterval(() => document.hidden || editor.refresh(), OTHERS_EDITS_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/** Drop all that the page holds of a participant who is erased, or no longer assigned to this reviewer. */
function watchAccess(app, parent) {
  const { editor, queue, signal } = app;
  const check = async () => {
    const participants = await request("participants", {}).catch(() => null);
    if (!participants || signal.aborted) return;
    const gone = editor.setup.participants.filter((id) => !participants.includes(id));
    editor.setup.participants = participants;
    if (editor.day && !participants.includes(editor.day.participant)) {
      app.close();
      forgetPlace();
      parent.app = build(parent, editor.setup, "The participant who was open is no longer available to you.");
    } else if (gone.length) {
      app.root.querySelector("dialog:has(.entries)")?.dispatchEvent(new Event("cancel"));
      editor.forgetTraces();
      await queue.dropParticipants(gone);
    }
  };
  const timer = setInterval(check, ACCESS_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  document.addEventListener("visibilitychange", check, { signal });
}

/** Open what the address names. If that cannot be had, say why and open the first day to review. */
async function begin(app, { place, order, filters, aside, together }, notice) {
  const { editor, queue, signal } = app;
  Object.assign(queue, { order, filters });
  editor.change({ together });
  await editor.outbox.emptied(); // What a reload left unsaved belongs in the day.
  const atPlace = place.participant || (order === Order.DAY_BY_DAY && !filters.only && !filters.mode);
  const start = () => (atPlace ? editor.open(place, aside ? Order.DAY_BY_DAY : order) : queue.begin(order));
  try {
    // At the desk, no other participant may take the place of one who is gone.
    if (together && notice) throw new Error(notice);
    await start();
    while (!editor.day.detected && !signal.aborted) {
      await new Promise((done) => setTimeout(done, DETECTION_MS));
      if (!editor.day.detected) await start();
    }
    if (notice) editor.showMessage(notice);
    if (atPlace) await queue.load();
  } catch (error) {
    if (signal.aborted) return;
    const fallback = { place: {}, order: order === Order.BLIND ? order : Order.DAY_BY_DAY, filters: NO_FILTERS };
    if (notice || together) app.root.append(element(".failure", { role: "alert" }, notice || error.message));
    else await begin(app, { ...fallback, together }, error.message);
  }
}
