// The participant's places and their indoor areas on the map, and reshaping an area by its corners.

import { element } from "../dom.js";
import { proposeArea } from "./areas.js";
import { drawPlaces } from "./map-places.js";
import { nearestLongitude } from "./trace.js";

const NAMES_FROM_ZOOM = 15;
const EDITING_ZOOM = 19;

export function drawAreas(view) {
  const { editor, L, map } = view;
  map.createPane("areas").style.zIndex = 390; // Under the trace.
  const layers = L.layerGroup().addTo(map);
  const reshaping = new Reshaping(view);
  let drawn = "";
  drawPlaces(view);

  const draw = () => {
    const areas = editor.day.areas.filter(({ id }) => id !== reshaping.id);
    const named = map.getZoom() >= NAMES_FROM_ZOOM;
    const signature = JSON.stringify([areas, named]);
    if (signature === drawn) return;
    drawn = signature;
    layers.clearLayers();
    for (const [area, corners] of areas.map((area) => [area, cornersOnMap(editor, area)])) {
      const edit = () => editor.tool || editor.opening || editor.emit("reshape", area);
      L.polygon(corners, { className: "indoor-area", pane: "areas" }).on("click", edit).addTo(layers);
      if (!named) continue;
      const html = element("span", "Indoor area").outerHTML;
      const north = corners.reduce((a, b) => (b[0] > a[0] ? b : a));
      const icon = L.divIcon({ className: "area-name", html, iconSize: [0, 0] });
      L.marker(north, { icon, keyboard: false, title: "Edit or remove this area" }).on("click", edit).addTo(layers);
    }
  };

  editor.on("day rows state", () => editor.day && draw());
  map.on("zoomend", () => editor.day && draw());
  if (editor.day) draw();
}

function cornersOnMap({ trace }, { corners }) {
  return corners.map(([lat, lon]) => [lat, nearestLongitude(lon, trace.lon[0] ?? corners[0][1])]);
}

/** The tool "reshape": a handle on each corner, and one on each side that becomes a new corner. */
class Reshaping {
  id = null;
  #corners = [];

  constructor(view) {
    const { editor, L, map } = (this.view = view);
    this.outline = L.polygon([], { className: "area", interactive: false }).addTo(map);
    this.handles = L.layerGroup().addTo(map);
    editor.on("reshape", (area) => this.#begin(area));
    editor.on("finish", () => this.id && this.#propose(this.#corners));
    editor.on("remove", () => this.id && this.#propose([]));
    editor.on("state", () => this.id && editor.tool !== "reshape" && this.#show(null, []));
  }

  #begin(area) {
    const { editor, map } = this.view;
    this.#show(area.id, cornersOnMap(editor, area));
    editor.change({ tool: "reshape", playing: false });
    const bounds = this.outline.getBounds();
    const isSmall = map.getZoom() < Math.min(map.getBoundsZoom(bounds), EDITING_ZOOM) - 2;
    if (isSmall || !map.getBounds().contains(bounds))
      map.fitBounds(bounds.pad(0.5), { maxZoom: EDITING_ZOOM, animate: false });
  }

  #propose(corners) {
    proposeArea(this.view, { id: this.id, corners }).catch((error) => this.view.editor.showMessage(error.message));
  }

  #show(id, corners) {
    this.id = id;
    this.#corners = corners;
    this.outline.setLatLngs(corners);
    this.handles.clearLayers();
    corners.forEach((corner, i) => {
      const next = corners[(i + 1) % corners.length];
      const halfway = corner.map((degrees, axis) => (degrees + next[axis]) / 2);
      this.#addHandle("side", halfway, (place) => corners.toSpliced(i + 1, 0, place));
      const handle = this.#addHandle("corner", corner, (place) => corners.with(i, place));
      handle.on("contextmenu", () => corners.length > 3 && this.#show(id, corners.toSpliced(i, 1)));
    });
  }

  /** `cornersWith` gives the area's corners once the handle is at a place. */
  #addHandle(kind, place, cornersWith) {
    const { L } = this.view;
    const icon = L.divIcon({ className: `area-handle ${kind}`, iconSize: kind === "corner" ? [12, 12] : [8, 8] });
    const handle = L.marker(place, { icon, draggable: true, keyboard: false, zIndexOffset: 2000 }).addTo(this.handles);
    const dragged = () => cornersWith([handle.getLatLng().lat, handle.getLatLng().lng]);
    handle.on("drag", () => this.outline.setLatLngs(dragged()));
    return handle.on("dragend", () => this.#show(this.id, dragged()));
  }
}
