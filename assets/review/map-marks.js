// What depends on the zoom: every fix, arrows along the legs, the legs' modes in words, and stops with their names.

import { afterPaint, h } from "./dom.js";
import { middle } from "./rows.js";
import { modeWords, tint } from "./swatch.js";
import { beside } from "./trace.js";

/** One step closer than a selected leg is shown. */
const FIXES_FROM_ZOOM = 18.25;
const FIXES_APART_PX = 14;
const CROWDED_PX = 6;
const ARROWS_APART_PX = 70;
const STOPS_FROM_ZOOM = 12.5;
const NAMES_FROM_ZOOM = 15;
const MOST_STOPS = 200;
const LETTER_PX = 6.5;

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
    const legs = rows.filter((row) => editor.isLeg(row));
    const edges = rows.map((row) => [row.start, row.end, editor.isLeg(row)]);
    const shapes = [day.participant, map.getBounds().toBBoxString(), edges].join();
    const modes = legs.map((row) => modeWords(editor, row)).join();
    if (shapes === drawn.shapes && modes === drawn.modes) return;
    const taken = [];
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
  const { editor, L, map } = view;
  const { x: width, y: height } = map.getSize();
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  L.DomUtil.setPosition(canvas, map.containerPointToLayerPoint([0, 0]));
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  for (const row of rows.toReversed()) {
    const [points, leg] = [pointsInView(view, row), editor.isLeg(row)];
    if (map.getZoom() >= FIXES_FROM_ZOOM || (leg && areApart(points))) drawFixes(pen, points, leg || row === rows[0]);
    if (leg) drawArrows(pen, points);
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

const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

function areApart(points) {
  const length = points.reduce((sum, point, i) => sum + apart(point, points[i - 1] ?? point), 0);
  return length / points.length > FIXES_APART_PX;
}

function drawFixes(pen, points, strong) {
  Object.assign(pen, { fillStyle: "#fff", strokeStyle: "#1b2733", lineWidth: 1, globalAlpha: strong ? 1 : 0.35 });
  let last = null;
  for (const point of points) {
    const room = last ? apart(point, last) : Infinity;
    if (room < 1) continue;
    pen.beginPath();
    // Crowded fixes are specks, so that the line's colour still shows.
    pen.arc(point.x, point.y, room < CROWDED_PX ? 0.4 : strong ? 2.4 : 1.6, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
    last = point;
  }
  pen.globalAlpha = 1;
}

/** Each arrow points from where the line was a few pixels earlier, so that a wandering fix does not turn it. */
function drawArrows(pen, points) {
  let [last, tail, due] = [points[0], points[0], ARROWS_APART_PX / 2];
  for (const [n, point] of points.entries()) {
    if (points[n - 1]?.i !== point.i - 1) tail = point; // The line was out of view in between.
    if (apart(point, tail) < 10) continue;
    if (apart(point, last) >= due) {
      pen.save();
      pen.translate((point.x + tail.x) / 2, (point.y + tail.y) / 2);
      pen.rotate(Math.atan2(point.y - tail.y, point.x - tail.x));
      const arrow = new Path2D("M5 0L-4 4.5L-1.5 0L-4 -4.5Z");
      Object.assign(pen, { fillStyle: "#1b2733", strokeStyle: "#fff", lineWidth: 2, lineJoin: "round" });
      pen.stroke(arrow);
      pen.fill(arrow);
      pen.restore();
      [last, due] = [point, ARROWS_APART_PX];
    }
    tail = point;
  }
}

/** Whether there is room for words to the right of a place. If so, it is now taken. */
function claim(map, place, words, taken) {
  const { x, y } = map.latLngToContainerPoint(place);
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
  const [place, words] = [editor.trace.position(middle(row)), modeWords(editor, row)];
  const pixels = (t) => map.latLngToContainerPoint(editor.trace.position(t));
  const size = Math.max(...[row.start, row.end].map((t) => apart(pixels(t), pixels(middle(row)))));
  if (size < 24 || !map.getBounds().contains(place) || !claim(map, place, words, taken)) return null;
  return marker(L, place, "tag", h("span", { style: tint(editor, row.mode) }, words), {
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
    .map((stop) => ({ ...stop, place: [stop.lat, beside(stop.lon, trace.lon[0])] }))
    .filter((stop) => bounds.contains(stop.place))
    .map((stop) => ({ ...stop, metres: Math.min(...ends.map((end) => map.distance(end, stop.place))) }))
    .sort((a, b) => a.metres - b.metres)
    .slice(0, MOST_STOPS);
}

function stopMarker({ L, map }, { place, name, kind, metres }, taken) {
  const named = name && (map.getZoom() >= NAMES_FROM_ZOOM || metres < 100) && claim(map, place, name, taken);
  const className = `stop${named ? " named" : ""}${kind === "bus" ? "" : " rail"}`;
  return marker(L, place, className, h("span", name || `${kind} stop`), {
    bubblingMouseEvents: true,
    riseOnHover: true,
  });
}
