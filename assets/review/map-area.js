// Drawing an area on the map, corner by corner.

import { previewArea } from "./previews.js";

const SAME_CORNER_PX = 10;

export function drawAreas(view) {
  const { editor, L, map } = view;
  let corners = [];
  const outline = L.polygon([], { className: "area", interactive: false }).addTo(map);

  const close = () => {
    if (corners.length < 3) return editor.tell("say", "An area needs three corners or more.");
    const drawn = corners;
    editor.change({ tool: null });
    const asked = drawn.map(({ lat, lng }) => [lat, lng]);
    previewArea(view, asked).catch((error) => editor.tell("say", error.message));
  };

  map.on("click", ({ latlng, containerPoint }) => {
    if (editor.tool !== "area") return;
    const isAt = (corner) => corner && map.latLngToContainerPoint(corner).distanceTo(containerPoint) < SAME_CORNER_PX;
    if (isAt(corners[0]) || isAt(corners.at(-1))) return close();
    corners.push(latlng);
    outline.setLatLngs(corners).bringToFront();
  });
  map.on("mousemove", ({ latlng }) => editor.tool === "area" && outline.setLatLngs([...corners, latlng]));
  editor.on("close area", close);
  editor.on("manner", () => {
    map.getContainer().classList.toggle("picking", Boolean(editor.tool));
    if (editor.tool === "area") return map.doubleClickZoom.disable();
    corners = [];
    outline.setLatLngs([]);
    setTimeout(() => editor.tool || map.doubleClickZoom.enable(), 500); // The closing double-click is still under way.
  });
}
