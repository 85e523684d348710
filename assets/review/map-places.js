// The names of the day's places on the map. A click on one opens it.

import { element } from "../dom.js";
import { overlap } from "../timeline/intervals.js";
import { placeName } from "./format.js";
import { editPlace } from "./places.js";
import { nearestLongitude } from "./trace.js";

const SHOWN_ZOOM = 16;

export function drawPlaces(view) {
  const { editor, L, map } = view;
  const layers = L.layerGroup().addTo(map);
  const onMap = ({ points: [[lat, lon]] }) => [lat, nearestLongitude(lon, editor.trace.lon[0] ?? lon)];
  let [drawn, chosen] = ["", null];

  const draw = () => {
    const { day } = editor;
    const ids = new Set([chosen, ...day.visits.filter((visit) => overlap(visit, day)).map((visit) => visit.place)]);
    const places = editor.tool ? [] : day.places.filter((place) => ids.has(place.id));
    if (drawn === (drawn = JSON.stringify(places))) return;
    layers.clearLayers();
    for (const place of places) {
      const html = element("span", placeName(place)).outerHTML;
      const icon = L.divIcon({ className: "area-name place-name", html, iconSize: [0, 0] });
      L.marker(onMap(place), { icon, keyboard: false, zIndexOffset: 500, title: "Name this place" })
        .on("click", () => editor.opening || editPlace(view, place))
        .addTo(layers);
    }
  };

  editor.on("place", (place) => {
    chosen = place.id;
    draw();
    map.setView(onMap(place), SHOWN_ZOOM, { animate: false });
  });
  editor.on("day", () => (chosen = null));
  editor.on("day rows state", () => editor.day && draw());
  if (editor.day) draw();
}
