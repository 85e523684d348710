// Confirming a participant's repeated trips together, on one map.

import { element } from "../dom.js";
import { middle, overlap } from "../timeline/intervals.js";
import { request } from "./api.js";
import { openDialog } from "./dialogs.js";
import { count, duration, moment } from "./format.js";
import { Order } from "./orders.js";
import { whenSaved } from "./previews.js";
import { swatch } from "./swatch.js";

/** Offer the unreviewed trips along the selected one's route. That one is confirmed as it is shown, the rest in bulk. */
export async function confirmRepeats(app) {
  const { editor, edits } = app;
  const { participant, zone } = editor.day;
  const own = editor.rows.filter((row) => overlap(row, editor.trip));
  const spans = own.map(({ start, end, mode }) => ({ start, end, mode }));
  const { lines, trips } = await whenSaved(editor, () => request("repeats", {}, { participant, spans }));
  if (!trips.length) return editor.showMessage("No unreviewed trip of this participant repeats this one.");
  const boxes = trips.map(() => element("input", { type: "checkbox", checked: true }));
  const map = repeatsMap(editor, lines, trips);
  const open = (trip) => {
    close();
    editor
      .open({ participant, at: middle(trip) }, Order.DAY_BY_DAY)
      .catch((error) => editor.showMessage(error.message));
  };
  const line = (trip, i) => {
    const modes = trip.spans.map((span) => span.mode);
    const now = String(trip.now) === String(trip.then) ? "" : `, now ${trip.now.join(", ")}`;
    const draw = (pointed) => map.draw(boxes, pointed);
    boxes[i].onfocus = boxes[i].onchange = () => draw(i);
    return element(
      "label.entry",
      { onmouseenter: () => draw(i), onmouseleave: () => draw(null), title: modes.join(", ") },
      boxes[i],
      element("span", moment(trip.start, zone), element("small", duration(trip.end - trip.start) + now)),
      element(
        ".line",
        trip.then.map((mode) => swatch(editor, mode, false)),
      ),
      element("button.quiet", { type: "button", onclick: () => open(trip) }, "Open"),
    );
  };
  const content = [
    element("p", `This trip and ${count(trips.length, "unreviewed trip")} go the same way, there or back.`),
    element("small", "This one is confirmed. The others get bulk labels, which never teach, train or score."),
    element(".repeats", map.frame, element(".entries", trips.map(line))),
    element("footer", element("button.primary", { autofocus: true }, "Confirm these trips")),
  ];
  const submit = () => {
    const chosen = trips.filter((trip, i) => boxes[i].checked);
    edits.confirmLegs(own);
    if (!chosen.length) return;
    edits.send({ action: "route", spans: chosen.flatMap((trip) => trip.spans) });
    editor.showMessage(`Labelled ${count(chosen.length, "trip")} in bulk. Ctrl+Z undoes them all.`);
  };
  const close = openDialog(app, "Repeated trips", content, { submit, kind: ".wide" });
}

/** Return the map's `frame`, and a function that draws the ticked trips, with the one that is pointed at on top. */
function repeatsMap(editor, ownLines, trips) {
  const frame = element("iframe", { src: "/api/review/map", title: "Map of the repeated trips", tabIndex: -1 });
  let layers = [];
  frame.onload = () => {
    const { L, map } = frame.contentWindow;
    if (!map) return;
    const add = (lines, style) =>
      L.featureGroup(
        lines.map(({ mode, points }) => L.polyline(points, { color: editor.colour(mode), className: "repeat" })),
      )
        .setStyle(style)
        .addTo(map);
    const own = add(ownLines, { weight: 14, opacity: 0.3 });
    layers = trips.map((trip) => add(trip.lines, { weight: 2.5 }));
    const bounds = layers.reduce((all, layer) => all.extend(layer.getBounds()), own.getBounds());
    map.fitBounds(bounds, { padding: [30, 30], animate: false });
  };
  const draw = (boxes, pointed) =>
    layers.forEach((layer, i) => {
      const faint = pointed === null ? 1 : 0.25;
      layer.setStyle(
        i === pointed ? { weight: 5, opacity: 1 } : { weight: 2.5, opacity: boxes[i].checked ? faint : 0 },
      );
      if (i === pointed) layer.bringToFront();
    });
  return { frame, draw };
}
