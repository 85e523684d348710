// The map of one trip, or of a whole day.

import { showBackdrop } from "../backdrop.js";
import { element, icon } from "../dom.js";
import { place, pointAt, pointsOf } from "./path.js";
import { modeIcon } from "./widgets.js";

const FIT = { padding: [34, 34], maxZoom: 17, animate: false };

export class TripMap {
  element = element("div.map");
  #L = window.L;
  #map = this.#L.map(this.element, { zoomControl: false, zoomSnap: 0.25, maxZoom: 19 });
  #drawn = this.#L.layerGroup().addTo(this.#map);
  #points = [];

  constructor() {
    showBackdrop(this.#L, this.#map, { query: "?as=participant" });
    this.#L.control.scale({ imperial: false }).addTo(this.#map);
    new ResizeObserver(() => this.#fit()).observe(this.element);
  }

  /** Draw trips, or where the day was spent if there are none. */
  show(day, trips, colours) {
    const { path } = day;
    this.#drawn.clearLayers();
    this.#map.off("click");
    this.#points = trips.length ? trips.flatMap((trip) => pointsOf(path, trip)) : pointsOf(path, day.asked);
    if (!this.#points.length) return;
    this.#fit();
    if (!trips.length) this.#line(this.#points, colours.stationary);
    const parts = trips.flatMap((trip) => trip.parts);
    for (const part of parts) this.#line(pointsOf(path, part), colours[part.mode], part.seen);
    if (trips.length !== 1) return;
    for (const part of parts) this.#pin(pointAt(path, (part.start + part.end) / 2), modeIcon(part.mode, colours));
    this.#pin(this.#points[0], element("span.end", {}, "A"), 500);
    this.#pin(this.#points.at(-1), element("span.end", {}, "B"), 500);
  }

  pointOut({ points: [[lat, lon]] }) {
    this.#pin([0, lat, lon], element("span.pointer", {}, icon("question_mark")), 1000);
  }

  /** Let a tap on the map choose a time. Returns a function that moves the pointer to a time. */
  pointer(path, onTap) {
    if (!this.#points.length) return () => {};
    const pin = this.#pin(this.#points[0], element("span.pointer", {}, icon("swap_horiz")), 1000);
    this.#map.on("click", ({ latlng }) => {
      const away = (point) => latlng.distanceTo(place(point));
      onTap(this.#points.reduce((nearest, point) => (away(point) < away(nearest) ? point : nearest))[0]);
    });
    return (time) => pin.setLatLng(place(pointAt(path, time)));
  }

  #fit() {
    if (!this.#points.length || !this.element.clientHeight) return;
    this.#map.invalidateSize({ animate: false }).fitBounds(this.#points.map(place), FIT);
  }

  #line(points, color, seen = true) {
    for (const style of [
      { color: "#fff", weight: 9 },
      { color, weight: 5, className: "leg", dashArray: seen ? null : "4 12" },
    ]) {
      this.#L.polyline(points.map(place), { ...style, interactive: false }).addTo(this.#drawn);
    }
  }

  #pin(point, html, zIndexOffset = 0) {
    const symbol = this.#L.divIcon({ html, className: "pin", iconSize: [32, 32] });
    return this.#L
      .marker(place(point), { icon: symbol, interactive: false, keyboard: false, zIndexOffset })
      .addTo(this.#drawn);
  }
}
