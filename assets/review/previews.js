// Previews of edits that change many days, and labelling the trips on one route.

import { element } from "../dom.js";
import { request } from "./api.js";
import { openDialog } from "./dialogs.js";
import { count, duration, moment } from "./format.js";

export const BULK = "These are bulk labels, which never train or score a method until someone confirms them.";

/** Return what `read` gives once all edits are saved. No key changes the day meanwhile. */
export async function whenSaved(editor, read) {
  editor.change({ opening: true });
  try {
    if (!(await editor.outbox.waitForSaved())) throw new Error("A preview can be made once the edits are saved.");
    return await read();
  } finally {
    editor.change({ opening: false });
  }
}

/** Return the `days` that an action would change. */
export function previewAction(participant, action) {
  return request("preview", {}, { participant, action: { id: "preview", ...action } });
}

export async function previewRoute(app) {
  const { editor, edits } = app;
  const { participant, zone } = editor.day;
  const trips = await whenSaved(editor, () => request("route", { participant, at: editor.at }));
  if (!trips.length) return editor.showMessage("This participant has no unreviewed trip on the same route.");
  const boxes = trips.map(() => element("input", { type: "checkbox", checked: true }));
  const line = (trip, i) =>
    element(
      "label.entry",
      boxes[i],
      element(
        "span",
        moment(trip.start, zone),
        element("small", `${duration(trip.end - trip.start)}, now ${trip.now.join(", ")}`),
      ),
      element("b", trip.spans.map((span) => span.mode).join(", ")),
    );
  const content = [
    element("p", `${count(trips.length, "unreviewed trip")} can get this trip's labels, there or back. ${BULK}`),
    element(".entries", trips.map(line)),
    element("footer", element("button.primary", { autofocus: true }, "Label these trips")),
  ];
  const submit = () => {
    const chosen = trips.filter((trip, i) => boxes[i].checked);
    if (!chosen.length) return;
    edits.bulk({ action: "route", spans: chosen.flatMap((trip) => trip.spans) });
    editor.showMessage(`Labelled ${count(chosen.length, "trip")}. Ctrl+Z undoes them all.`);
  };
  openDialog(app, "Trips on the same route", content, { submit });
}
