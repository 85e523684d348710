// The line that the selected leg follows, under the trace. A stop is filled where the leg halted at it.

import { nearestLongitude } from "./trace.js";

export function drawLine({ editor, L, map }) {
  map.createPane("line").style.zIndex = 390;
  const renderer = L.svg({ padding: 0.5, pane: "line" });
  const layers = L.layerGroup().addTo(map);
  const draw = (line) => {
    layers.clearLayers();
    if (!line || !editor.trace.length) return;
    const place = (lat, lon) => [lat, nearestLongitude(lon, editor.trace.lon[0])];
    const options = { renderer, interactive: false };
    const shape = line.shape.map(([lat, lon]) => place(lat, lon));
    L.polyline(shape, { ...options, className: "transit-line" }).addTo(layers);
    for (const { lat, lon, halted } of line.calls) {
      const className = halted ? "call halted" : "call";
      L.circleMarker(place(lat, lon), { ...options, className, radius: 12 }).addTo(layers);
    }
  };
  editor.on("line", draw);
  draw(editor.line);
}
