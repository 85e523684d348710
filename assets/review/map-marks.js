// What depends on the zoom: every fix, arrows along the legs, the legs' modes in words, and stops with their names.

import { element } from "../dom.js";
import { middle } from "../timeline/intervals.js";
import { isLeg } from "../timeline/rows.js";
import { legText, modeStyle } from "./swatch.js";
import { afterPaint } from "./timing.js";
import { nearestLongitude } from "./trace.js";

/** One step closer than a selected leg is shown. */
const FIXES_FROM_ZOOM = 18.25;
const FIXES_APART_PX = 14;
const CROWDED_PX = 6;
const ARROWS_APART_PX = 70;
const STOPS_FROM_ZOOM = 12.5;
const NAMES_FROM_ZOOM = 15;
const MAX_STOPS = 200;
const LETTER_PX = 6.5;
const STOP_NAME_ABOVE_PX = 17;

export function drawMarks(view) {
  const { editor, L, map } = view;
  const canvas = L.DomUtil.create("canvas", "marks leaflet-zoom-hide", map.createPane("marks"));
  const [tags, stops] = [L.layerGroup().addTo(map), L.layerGroup().addTo(map)];
  const drawn = { shapes: "", modes: "" };

  // Most edits change one mode and nothing else, so each part is drawn again only when it would differ.
  const draw = afterPaint(() => {
    if (!editor.day) return;
    const { trace, selected, day } = editor;
    const rows = trace.length && selected ? [selected, ...editor.rows.filter((row) => row !== selected)] : [];
    const legs = rows.filter(isLeg);
    const edges = rows.map((row) => [row.start, row.end, isLeg(row)]);
    const shapes = [day.participant, map.getBounds().toBBoxString(), edges].join();
    const modes = legs.map((row) => legText(editor, row)).join();
    if (shapes === drawn.shapes && modes === drawn.modes) return;
    const taken = roomOfPlaceNames(map);
    tags.clearLayers();
    for (const row of legs) tag(view, row, taken)?.addTo(tags);
    if (shapes !== drawn.shapes) {
      paint(view, canvas, rows);
      stops.clearLayers();
      for (const stop of rows.length ? stopsInView(view) : []) stopMarker(view, stop, taken).addTo(stops);
    }
    Object.assign(drawn, { shapes, modes });
  });

  map.on("moveend resize", draw);
  editor.on("day rows selection", draw);
  draw();
}

function paint(view, canvas, rows) {
  const { L, map } = view;
  const { x: width, y: height } = map.getSize();
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  L.DomUtil.setPosition(canvas, map.containerPointToLayerPoint([0, 0]));
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  for (const row of rows.toReversed()) {
    const [points, leg] = [pointsInView(view, row), isLeg(row)];
    const fixes = points.filter(({ i }) => !view.editor.trace.inferred[i]);
    if (map.getZoom() >= FIXES_FROM_ZOOM || (leg && areApart(points)))
      drawFixes(context, fixes, leg || row === rows[0]);
    if (leg) drawArrows(context, points);
  }
}

function pointsInView({ editor: { trace }, map }, row) {
  const [scale, { min, max }] = [256 * 2 ** map.getZoom(), map.getPixelBounds()];
  const [first, after] = trace.range(row);
  const points = [];
  for (let i = first; i < after; i++) {
    const [x, y] = [trace.x[i] * scale, trace.y[i] * scale];
    if (x >= min.x && x <= max.x && y >= min.y && y <= max.y) points.push({ i, x: x - min.x, y: y - min.y });
  }
  return points;
}

const pixelDistance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

function areApart(points) {
  const length = points.reduce((sum, point, i) => sum + pixelDistance(point, points[i - 1] ?? point), 0);
  return length / points.length > FIXES_APART_PX;
}

function drawFixes(context, points, strong) {
  Object.assign(context, { fillStyle: "#fff", strokeStyle: "#1b2733", lineWidth: 1, globalAlpha: strong ? 1 : 0.35 });
  let last = null;
  for (const point of points) {
    const room = last ? pixelDistance(point, last) : Infinity;
    if (room < 1) continue;
    context.beginPath();
    // Crowded fixes are specks, so that the line's colour still shows.
    context.arc(point.x, point.y, room < CROWDED_PX ? 0.4 : strong ? 2.4 : 1.6, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
    last = point;
  }
  context.globalAlpha = 1;
}

/** Each arrow points from where the line was a few pixels earlier, so that a wandering fix does not turn it. */
function drawArrows(context, points) {
  let [last, tail, due] = [points[0], points[0], ARROWS_APART_PX / 2];
  for (const [n, point] of points.entries()) {
    if (points[n - 1]?.i !== point.i - 1) tail = point; // The line was out of view in between.
    if (pixelDistance(point, tail) < 10) continue;
    if (pixelDistance(point, last) >= due) {
      context.save();
      context.translate((point.x + tail.x) / 2, (point.y + tail.y) / 2);
      context.rotate(Math.atan2(point.y - tail.y, point.x - tail.x));
      const arrow = new Path2D("M5 0L-4 4.5L-1.5 0L-4 -4.5Z");
      Object.assign(context, { fillStyle: "#1b2733", strokeStyle: "#fff", lineWidth: 2, lineJoin: "round" });
      context.stroke(arrow);
      context.fill(arrow);
      context.restore();
      [last, due] = [point, ARROWS_APART_PX];
    }
    tail = point;
  }
}

/** The map fills its frame, so a box in the frame is a box on the map. */
function roomOfPlaceNames(map) {
  const boxes = [...map.getContainer().querySelectorAll(".place-name span")].map((name) =>
    name.getBoundingClientRect(),
  );
  return boxes.map(({ left, right, top, height }) => ({ left, right, y: top + height / 2 }));
}

/** Whether there is room for words to the right of a place. If so, it is now taken. */
function reserveRoom(map, place, words, taken, above = 0) {
  const { x, y } = map.latLngToContainerPoint(place).subtract([0, above]);
  const box = { left: x - 6, right: x + 20 + words.length * LETTER_PX, y };
  const free = !taken.some((other) => other.left < box.right && box.left < other.right && Math.abs(other.y - y) < 20);
  if (free) taken.push(box);
  return free;
}

/** Leaflet lives in the frame, where it does not know this page's elements, so it gets them serialised. */
function marker(L, place, className, content, more) {
  const html = content.outerHTML;
  return L.marker(place, { icon: L.divIcon({ className, html, iconSize: [10, 10] }), keyboard: false, ...more });
}

function tag({ editor, L, map }, row, taken) {
  const [place, words] = [editor.trace.position(middle(row)), legText(editor, row)];
  const pixels = (t) => map.latLngToContainerPoint(editor.trace.position(t));
  const size = Math.max(...[row.start, row.end].map((t) => pixelDistance(pixels(t), pixels(middle(row)))));
  if (size < 24 || !map.getBounds().contains(place) || !reserveRoom(map, place, words, taken)) return null;
  return marker(L, place, "tag", element("span", { style: modeStyle(editor, row.mode) }, words), {
    interactive: false,
    zIndexOffset: 1000,
  });
}

/** Those nearest to the ends of the selected row come first, and so get their names. */
function stopsInView({ editor, map }) {
  if (map.getZoom() < STOPS_FROM_ZOOM) return [];
  const { trace, selected } = editor;
  const [bounds, ends] = [map.getBounds(), [selected.start, selected.end].map((t) => trace.position(t))];
  return editor.stops
    .map((stop) => ({ ...stop, place: [stop.lat, nearestLongitude(stop.lon, trace.lon[0])] }))
    .filter((stop) => bounds.contains(stop.place))
    .map((stop) => ({ ...stop, metres: Math.min(...ends.map((end) => map.distance(end, stop.place))) }))
    .sort((a, b) => a.metres - b.metres)
    .slice(0, MAX_STOPS);
}

function stopMarker({ L, map }, { place, name, kind, metres }, taken) {
  const wanted = name && (map.getZoom() >= NAMES_FROM_ZOOM || metres < 100);
  const named = wanted && reserveRoom(map, place, name, taken, STOP_NAME_ABOVE_PX);
  const className = `stop${named ? " named" : ""}${kind === "bus" ? "" : " rail"}`;
  return marker(L, place, className, element("span", name || `${kind} stop`), {
    bubblingMouseEvents: true,
    riseOnHover: true,
  });
}
