// Naming, merging and parting a participant's places, and the list of them with their indoor areas.

import { element } from "../dom.js";
import { describePlace, hasUse } from "../timeline/places.js";
import { request } from "./api.js";
import { proposeArea } from "./areas.js";
import { openDialog } from "./dialogs.js";
import { count, distance, duration, placeName } from "./format.js";
import { whenSaved } from "./previews.js";
import { METRES_PER_DEGREE, nearestLongitude } from "./trace.js";

const MAX_NAME = 60;
const NEAREST_OFFERED = 12;

const describeVisits = (place) => `${count(place.visits, "visit")}, ${duration(place.seconds)}`;

function metresApart({ points: [[lat, lon]] }, { points: [other] }) {
  const east = (nearestLongitude(other[1], lon) - lon) * Math.cos((lat * Math.PI) / 180);
  return Math.hypot(other[0] - lat, east) * METRES_PER_DEGREE;
}

/** Ask for a place's name and kind. */
export function editPlace(app, place) {
  const { editor, edits } = app;
  const name = element("input", { autofocus: true, maxlength: MAX_NAME, autocomplete: "off", value: place.name ?? "" });
  const given = place.proposed ? "" : place.kind;
  const proposal = place.proposed && hasUse(place) ? `${place.kind} (proposed)` : "not given";
  const kinds = ["", ...editor.setup.placeKinds].map((one) => new Option(one || proposal, one, false, one === given));
  const kind = element("select", kinds);
  const regroup = (route, fields) => {
    close();
    whenSaved(editor, () => request(route, { participant: editor.day.participant, ...fields }))
      .then((places) => edits.send({ action: "place", places }))
      .catch((error) => editor.showMessage(error.message));
  };
  const content = [
    element(".line.fields", element("label", "Name", name), element("label", "Kind", kind)),
    element("p.hint", `${describeVisits(place)}. Trips here take its kind as their purpose.`),
    element("p.hint", "The participant sees the name. Tables for sharing leave it out."),
    mergeChoice(editor.day.places, place, (other) => regroup("merging", { place: place.id, other })),
    element(
      "footer",
      editor.isStayingAt(place) &&
        place.visits > 1 &&
        element(
          "button",
          { type: "button", onclick: () => regroup("parting", { at: editor.at }) },
          "Part this stay off",
        ),
      element("button.primary", "Save"),
    ),
  ];
  const submit = () => edits.send(describePlace(place, { name: name.value.trim(), kind: kind.value }));
  const close = openDialog(app, placeName(place), content, { submit });
  name.select();
}

function mergeChoice(places, place, merge) {
  const others = places
    .filter((other) => other.id !== place.id)
    .map((other) => ({ other, metres: metresApart(place, other) }))
    .sort((a, b) => a.metres - b.metres)
    .slice(0, NEAREST_OFFERED)
    .map(({ other, metres }) => new Option(`${placeName(other)}, ${distance(metres)} away`, other.id));
  const choice = element("select", others);
  const button = element("button", { type: "button", onclick: () => merge(choice.value) }, "Merge");
  return others.length > 0 && element(".line.fields", element("label", "Is it the same place as", choice), button);
}

/** List the places and indoor areas, so that one can be reached by keyboard, or when it lies far from the open day. */
export function listPlaces(app) {
  const { editor } = app;
  const remove = ({ id }) => proposeArea(app, { id, corners: [] }).catch((error) => editor.showMessage(error.message));
  const choice = (text, run) => element("button", { type: "button", onclick: () => (close(), run()) }, text);
  const areaLine = (area, i) =>
    element(
      ".entry",
      element("span", `Indoor area ${i + 1}`),
      choice("Show and edit", () => editor.emit("reshape", area)),
      choice("Remove", () => remove(area)),
    );
  const placeLine = (place) =>
    element(
      ".entry",
      element("span", placeName(place), element("small", describeVisits(place))),
      choice("Show", () => editor.emit("place", place)),
      choice("Edit", () => editPlace(app, place)),
    );
  const places = editor.day.places.toSorted((a, b) => b.seconds - a.seconds);
  const close = openDialog(app, "Places", element(".entries", editor.day.areas.map(areaLine), places.map(placeLine)));
}
