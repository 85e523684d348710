// The rows on the map: a label is a solid line, a detection a hollow one, an unseen way is dashed and a stay is a dot.

import { middle } from "../timeline/intervals.js";
import { isChecked, isStaying } from "../timeline/rows.js";

export function drawRows({ editor, L, map }) {
  const renderer = L.svg({ padding: 0.5 });
  const line = (points, className) => L.polyline(points, { renderer, className, interactive: false });
  const isStay = (row) => isStaying(row.mode);
  /** The layers of each interval. A change of mode only restyles them. */
  const drawn = new Map();
  const keyOf = (row) => [row.start, row.end, isStay(row), ...[row.start, row.end].map(editor.trace.pathTime)].join();
  const stretch = line([], "stretch").addTo(map);

  let lastOrder = "";

  const layersOf = (row) => {
    const { solid, dashed } = editor.trace.lines(row);
    if (!isStay(row)) {
      const gaps = dashed.length ? [line(dashed, "dashed-casing"), line(dashed, "dashed")] : [];
      return [line(solid, "casing"), line(solid, "line"), line(solid, "core"), ...gaps];
    }
    const dot = L.circleMarker(editor.trace.centre(row), { renderer, className: "stay", radius: 7 });
    dot.on("click", (event) => {
      if (editor.tool || editor.opening || event.originalEvent.shiftKey) return;
      L.DomEvent.stop(event);
      editor.select(editor.rowAt(middle(row)), { reveal: false });
    });
    return [line(solid, "wander"), dot];
  };

  const draw = () => {
    const { trace, selected } = editor;
    const rows = trace.length ? editor.rows : [];
    const wanted = new Set(rows.map(keyOf));
    for (const [key, layers] of drawn) {
      if (wanted.has(key)) continue;
      layers.forEach((layer) => layer.remove());
      drawn.delete(key);
    }
    for (const row of rows) {
      if (!drawn.has(keyOf(row))) drawn.set(keyOf(row), layersOf(row));
      for (const layer of drawn.get(keyOf(row))) {
        const { style, classList } = layer.addTo(map).getElement();
        style.setProperty("--mode", editor.colour(row.mode));
        classList.toggle("checked", isChecked(row));
        classList.toggle("selected", row === selected && !editor.stretch);
      }
    }
    stretch.setLatLngs(editor.stretch && trace.length ? Object.values(trace.lines(editor.stretch)).flat() : []);
    // To reorder layers repaints them all, which a change of mode does not need.
    const order = `${drawn.size} ${rows.length && keyOf(selected)}`;
    if (order === lastOrder) return;
    lastOrder = order;
    const onTop = [...rows.filter(isStay), ...(rows.length ? [selected] : [])].flatMap((row) => drawn.get(keyOf(row)));
    [...onTop, stretch].forEach((layer) => layer.bringToFront());
  };

  editor.on("day", () => {
    for (const layers of drawn.values()) layers.forEach((layer) => layer.remove());
    drawn.clear();
    lastOrder = "";
  });
  editor.on("day rows selection", draw);
  if (editor.day) draw();
}
