// Labelling much at once, each after a preview: the time inside an area, and trips on the same route.

import { ask } from "./api.js";
import { openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { count, dayName, duration, moment } from "./words.js";

const BULK = "They are saved as bulk labels, which never train or score a method until someone confirms them.";

/** Ask with all edits saved, and let no key change the day until the answer is shown. */
async function askSaved(editor, ...question) {
  editor.change({ opening: true });
  try {
    if (!(await editor.settled())) throw new Error("A preview can be made once the edits are saved.");
    return await ask(...question);
  } finally {
    editor.change({ opening: false });
  }
}

export async function previewArea(bench, corners) {
  const { editor, edits } = bench;
  const { spans, days, checked_s } = await askSaved(
    editor,
    "area",
    {},
    { participant: editor.day.participant, corners },
  );
  const sum = (name) => days.reduce((total, day) => total + day[name], 0);
  const line = ({ date, seconds, travel_s }) =>
    h(
      ".entry",
      h("span", dayName(date)),
      travel_s > 0 && h("small", `${duration(travel_s)} now travel`),
      h("b", duration(seconds)),
    );
  const left =
    checked_s > 0 && h("p.hint", `${duration(checked_s)} inside it already has a person's label, which stays.`);
  const content = spans.length
    ? [
        h("p", `${duration(sum("seconds"))} on ${count(days.length, "day")} will be marked indoor. ${BULK}`),
        h(".entries", days.map(line)),
        left,
        h("footer", h("button.primary", { autofocus: true }, "Mark as indoor")),
      ]
    : [h("p", "There is no time to mark inside this area. A visit counts from one minute."), left];
  openDialog(bench, "Time inside this area", content, { submit: () => edits.bulk("area", spans) });
}

export async function previewRoute(bench) {
  const { editor, edits } = bench;
  const { participant, zone } = editor.day;
  const trips = await askSaved(editor, "route", { participant, at: editor.at });
  if (!trips.length) return editor.tell("say", "This participant has no unreviewed trip on the same route.");
  const boxes = trips.map(() => h("input", { type: "checkbox", checked: true }));
  const line = (trip, i) =>
    h(
      "label.entry",
      boxes[i],
      h("span", moment(trip.start, zone), h("small", `${duration(trip.end - trip.start)}, now ${trip.now.join(", ")}`)),
      h("b", trip.spans.map((span) => span.mode).join(", ")),
    );
  const content = [
    h("p", `${count(trips.length, "unreviewed trip")} can get this trip's labels, there or back. ${BULK}`),
    h(".entries", trips.map(line)),
    h("footer", h("button.primary", { autofocus: true }, "Label these trips")),
  ];
  const submit = () => {
    const chosen = trips.filter((trip, i) => boxes[i].checked);
    if (!chosen.length) return;
    edits.bulk(
      "route",
      chosen.flatMap((trip) => trip.spans),
    );
    editor.tell("say", `Labelled ${count(chosen.length, "trip")}. Ctrl+Z undoes them all.`);
  };
  openDialog(bench, "Trips on the same route", content, { submit });
}
