// Labelling much at once, each after a preview: the time inside an area, and trips on the same route.

import { element } from "../dom.js";
import { request } from "./api.js";
import { openDialog } from "./dialogs.js";
import { count, dayName, duration, moment } from "./format.js";

const BULK = "They are saved as bulk labels, which never train or score a method until someone confirms them.";

/** Ask with all edits saved, and let no key change the day until the answer is shown. */
async function requestWhenSaved(editor, ...question) {
  editor.change({ opening: true });
  try {
    if (!(await editor.waitForSaved())) throw new Error("A preview can be made once the edits are saved.");
    return await request(...question);
  } finally {
    editor.change({ opening: false });
  }
}

export async function previewArea(app, corners) {
  const { editor, edits } = app;
  const { spans, days, checked_s } = await requestWhenSaved(
    editor,
    "area",
    {},
    { participant: editor.day.participant, corners },
  );
  const sum = (name) => days.reduce((total, day) => total + day[name], 0);
  const line = ({ date, seconds, travel_s }) =>
    element(
      ".entry",
      element("span", dayName(date)),
      travel_s > 0 && element("small", `${duration(travel_s)} now travel`),
      element("b", duration(seconds)),
    );
  const left =
    checked_s > 0 && element("p.hint", `${duration(checked_s)} inside it already has a person's label, which stays.`);
  const content = spans.length
    ? [
        element("p", `${duration(sum("seconds"))} on ${count(days.length, "day")} will be marked indoor. ${BULK}`),
        element(".entries", days.map(line)),
        left,
        element("footer", element("button.primary", { autofocus: true }, "Mark as indoor")),
      ]
    : [element("p", "There is no time to mark inside this area. A visit counts from one minute."), left];
  openDialog(app, "Time inside this area", content, { submit: () => edits.bulk("area", spans) });
}

export async function previewRoute(app) {
  const { editor, edits } = app;
  const { participant, zone } = editor.day;
  const trips = await requestWhenSaved(editor, "route", { participant, at: editor.at });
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
    edits.bulk(
      "route",
      chosen.flatMap((trip) => trip.spans),
    );
    editor.showMessage(`Labelled ${count(chosen.length, "trip")}. Ctrl+Z undoes them all.`);
  };
  openDialog(app, "Trips on the same route", content, { submit });
}
