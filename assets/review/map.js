// The map: folium's page in a frame. It stays while days and edits are drawn on it, so pan and zoom stay too.

import { element } from "../dom.js";
import { isLeg } from "../timeline/rows.js";
import { button } from "./commands.js";
import { describeFix } from "./format.js";
import { listenForKeys } from "./keys.js";
import { drawNewArea } from "./map-area-drawing.js";
import { drawAreas } from "./map-areas.js";
import { drawLine } from "./map-line.js";
import { drawMarks } from "./map-marks.js";
import { drawRows } from "./map-rows.js";
import { afterPaint } from "./timing.js";

const WITHIN_PX = 14;
const CLOSEST_ZOOM = 18;
const PADDING = { paddingTopLeft: [56, 76], paddingBottomRight: [44, 40] };

export function mapPanel(app) {
  const frame = element("iframe", { src: "/api/review/map", title: "Map" });
  frame.onload = () => {
    const { L, map } = frame.contentWindow;
    if (!map) return;
    listenForKeys(app, frame.contentWindow);
    frame.contentWindow.addEventListener("click", () => app.focus(), true);
    app.editor.on("backdrop", () => map.fire("switchbackdrop"));
    const view = { ...app, L, map };
    for (const part of [
      followSelection,
      drawLine,
      drawRows,
      drawMarks,
      drawAreas,
      drawNewArea,
      drawCursor,
      drawHandles,
      listenToMouse,
    ])
      part(view);
  };
  const tools = ["whole", "zoom", "fold", "play", "areas"].map((name) => button(app, name));
  app.editor.on("state", () => (tools[3].firstChild.dataset.icon = app.editor.playing ? "pause" : "play_arrow"));
  return element("section.panel.map", frame, element(".map-tools", tools));
}

function followSelection({ editor, L, map }) {
  const boundsOf = (interval) => L.latLngBounds(Object.values(editor.trace.lines(interval)).flat(2));
  let fitted = null;
  const fit = (interval) => {
    map.fitBounds(boundsOf(interval), { ...PADDING, maxZoom: CLOSEST_ZOOM, animate: false });
    fitted = interval;
  };
  // A sensor's lane arrives after the day, and takes its room from the map.
  map.on("movestart", () => (fitted = null));
  map.on("resize", () => fitted && editor.trace.length && fit(fitted));
  // A row that is in view and large enough to judge is left where it is.
  const reveal = afterPaint(() => {
    if (!editor.selected || !editor.trace.length) return;
    const bounds = boundsOf(editor.selected);
    const closest = Math.min(map.getBoundsZoom(bounds), CLOSEST_ZOOM);
    if (!map.getBounds().contains(bounds) || closest - map.getZoom() > 2) fit(editor.selected);
  });
  const open = () => editor.trace.length && fit(editor.openedAtRow ? editor.selected : editor.extent);
  editor.on("day", open);
  editor.on("selection", (wanted) => wanted && reveal());
  editor.on("show", (interval) => editor.trace.length && fit(interval));
  editor.on("cursor", (wanted) => {
    if (wanted && editor.trace.length)
      map.panInside(editor.trace.position(editor.cursor), { padding: [8, 8], animate: false });
  });
  if (editor.day) open();
}

function drawCursor({ editor, L, map }) {
  const words = element("span");
  const icon = L.divIcon({ className: "cursor", iconSize: [14, 14] });
  const marker = L.marker([0, 0], { icon, interactive: false, keyboard: false, zIndexOffset: 3000 });
  marker.bindTooltip(words, { permanent: true, direction: "top", offset: [0, -8] });
  editor.on("day cursor", () => {
    const { cursor, trace, day, together } = editor;
    if (cursor === null || !trace.length) return marker.remove();
    const text = describeFix(trace, cursor, day.zone);
    words.textContent = together ? text.slice(0, "12:00".length) : text;
    marker.setLatLng(trace.position(cursor)).addTo(map);
  });
}

/** The moment of an interval that is nearest to a place on the map, and how many pixels `far` it is. */
function closest({ editor, map }, place, interval) {
  const { x, y } = map.project(place, 0).divideBy(256);
  const { t, far } = editor.trace.closest(x, y, interval);
  return { t, far: far * 256 * 2 ** map.getZoom() };
}

/** The selected row's ends, which can be dragged along the trace. */
function drawHandles(view) {
  const { editor, edits, L, map } = view;
  for (const edge of ["start", "end"]) {
    const icon = L.divIcon({ className: `handle ${edge}`, iconSize: [16, 16] });
    const title = `The ${edge}: drag to move it`;
    const marker = L.marker([0, 0], { icon, draggable: true, keyboard: false, title, zIndexOffset: 2000 });
    let range = null;
    const draw = () => {
      if (range) return;
      const { selected, stretch, trace } = editor;
      if (!selected || stretch || editor.tool || !trace.length || !edits.boundaryRange(selected[edge])) marker.remove();
      else marker.setLatLng(trace.position(selected[edge])).addTo(map);
    };
    marker.on("dragstart", () => (range = edits.boundaryRange(editor.selected[edge])));
    marker.on("drag", () => editor.hover(closest(view, marker.getLatLng(), range).t));
    marker.on("dragend", () => {
      const [boundary, { t }] = [range.after.start, closest(view, marker.getLatLng(), range)];
      range = null;
      edits.moveBoundary(boundary, t);
    });
    editor.on("day rows selection state", draw);
    draw();
  }
}

function listenToMouse(view) {
  const { editor, edits, map } = view;
  // Where rows lie on each other, as there and back, the selected one is meant, and a leg before a stay.
  const under = (place) => {
    const found = editor.rows.map((row) => {
      const { t, far } = closest(view, place, row);
      const penalty = row === editor.selected ? 0 : isLeg(row) ? 4 : 8;
      return { t: Math.min(Math.max(t, row.start), row.end - 1), far, score: far + penalty };
    });
    return found.filter(({ far }) => far <= WITHIN_PX).sort((a, b) => a.score - b.score)[0]?.t ?? null;
  };
  const busy = () => (editor.tool && editor.tool !== "split") || editor.opening;
  map.on("mousemove", ({ latlng, originalEvent }) => {
    if (busy() || editor.playing || originalEvent.buttons) return;
    editor.hover(under(latlng));
    map.getContainer().classList.toggle("pointing", editor.hovered !== null);
  });
  map.on("mouseout", () => editor.hover(null));
  map.on("click", ({ latlng, originalEvent }) => {
    const t = busy() ? null : under(latlng);
    if (t === null) return;
    editor.change({ playing: false });
    edits.click(t, { extend: originalEvent.shiftKey, reveal: false });
    if (editor.cursor !== null) editor.emit("cursor", true);
  });
}
