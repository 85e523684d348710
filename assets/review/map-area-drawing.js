// Drawing a new area on the map, corner by corner.

import { newId } from "../outbox.js";
import { isLeg } from "../timeline/rows.js";
import { proposeArea } from "./areas.js";
import { METRES_PER_DEGREE } from "./trace.js";

const SAME_CORNER_PX = 10;
const AROUND_STAY_M = 40;

function circle([lat, lon]) {
  const radius = AROUND_STAY_M / METRES_PER_DEGREE;
  const angles = Array.from({ length: 16 }, (_, i) => (i * Math.PI) / 8);
  return angles.map((a) => [
    lat + radius * Math.sin(a),
    lon + (radius * Math.cos(a)) / Math.cos((lat * Math.PI) / 180),
  ]);
}

export function drawNewArea(view) {
  const { editor, L, map } = view;
  let corners = [];
  const outline = L.polygon([], { className: "area", interactive: false }).addTo(map);

  const close = () => {
    const around = !corners.length && !isLeg(editor.selected);
    const drawn = around ? circle(editor.trace.centre(editor.selected)) : corners.map(({ lat, lng }) => [lat, lng]);
    if (drawn.length < 3) return editor.showMessage("An area needs three corners or more.");
    outline.setLatLngs(drawn);
    proposeArea(view, { id: newId(), corners: drawn }).catch((error) => editor.showMessage(error.message));
  };

  map.on("click", ({ latlng, containerPoint }) => {
    if (editor.tool !== "area" || editor.opening) return;
    const isAt = (corner) => corner && map.latLngToContainerPoint(corner).distanceTo(containerPoint) < SAME_CORNER_PX;
    if (isAt(corners[0]) || isAt(corners.at(-1))) return close();
    corners.push(latlng);
    outline.setLatLngs(corners).bringToFront();
  });
  map.on(
    "mousemove",
    ({ latlng }) => editor.tool === "area" && !editor.opening && outline.setLatLngs([...corners, latlng]),
  );
  editor.on("finish", () => editor.tool === "area" && close());
  editor.on("state", () => {
    map.getContainer().classList.toggle("picking", editor.tool === "area" || editor.tool === "split");
    if (editor.tool === "area") return map.doubleClickZoom.disable();
    corners = [];
    outline.setLatLngs([]);
    setTimeout(() => editor.tool || map.doubleClickZoom.enable(), 500); // The closing double-click is still under way.
  });
}
