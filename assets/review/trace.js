// A day's fixes as columns, and finding one by time or by place.

export const METRES_PER_DEGREE = 111195;

/** The first place in a sorted list whose value is at least `value`. */
export function bisect(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A value between knots, held level beyond the first and the last. */
export function interpolate(xs, ys, x) {
  const i = bisect(xs, x);
  if (i === 0 || i === xs.length) return ys[Math.min(i, xs.length - 1)];
  return ys[i - 1] + ((ys[i] - ys[i - 1]) * (x - xs[i - 1])) / (xs[i] - xs[i - 1]);
}

/** The same longitude, on the copy of the world that is nearest to another. */
export function nearestLongitude(lon, other) {
  return lon - 360 * Math.round((lon - other) / 360);
}

export class Trace {
  /** Within a silence, gives the time at which the line has the traveller's position. The open day sets it. */
  pathTime = (t) => t;

  constructor({ t, lat, lon, speed, accuracy, metres, joined, inferred }, gapS) {
    Object.assign(this, { t, lat, lon, speed, accuracy, metres, joined, inferred, gapS, length: t.length });
    for (let i = 1; i < lon.length; i++) lon[i] = nearestLongitude(lon[i], lon[i - 1]);
    // Web Mercator, on which the world is 1 wide: a pixel of the map is this, scaled and shifted.
    this.x = Float64Array.from(lon, (east) => east / 360 + 0.5);
    this.y = Float64Array.from(lat, (north) => 0.5 - Math.asinh(Math.tan((north * Math.PI) / 180)) / (2 * Math.PI));
  }

  /** The first fix of an interval, and the one after its last. */
  range({ start, end }) {
    return [bisect(this.t, start), bisect(this.t, end)];
  }

  nearest(t) {
    const i = bisect(this.t, t);
    return i > 0 && (i === this.length || t - this.t[i - 1] < this.t[i] - t) ? i - 1 : i;
  }

  /** Whether there is a gap between a fix and the one before it. */
  gapBefore(i) {
    return !(this.t[i] - this.t[i - 1] <= this.gapS);
  }

  /** Whether the way to a fix from the one before it is known: it was recorded, or is part of the leg around it. */
  isJoined(i) {
    return i > 0 && Boolean(this.joined[i]);
  }

  /** The time of the nearest fix. Well inside a gap, any whole second will do. */
  snap(t) {
    const near = this.t[this.nearest(t)];
    return !this.gapBefore(bisect(this.t, t)) || Math.abs(near - t) < 20 ? near : Math.round(t);
  }

  position(t) {
    return [this.lat, this.lon].map((column) => interpolate(this.t, column, this.pathTime(t)));
  }

  distance({ start, end }) {
    const odometer = (t) => interpolate(this.t, this.metres, this.pathTime(t));
    return this.length ? odometer(end) - odometer(start) : 0;
  }

  /** The straight distance from where an interval starts to where it ends, or null if an end is not known. */
  straightDistance({ start, end }) {
    if (!(this.t[0] < start + 1 && end - 1 <= this.t.at(-1))) return null;
    const [[lat1, lon1], [lat2, lon2]] = [this.position(start), this.position(end)];
    const shrink = Math.cos(((lat1 + lat2) * Math.PI) / 360);
    return METRES_PER_DEGREE * Math.hypot(lat2 - lat1, (lon2 - lon1) * shrink);
  }

  /** The middle of where the position wandered. */
  centre(interval) {
    const [first, after] = this.range(interval);
    if (first === after) return this.position(interval.start);
    return [this.lat, this.lon].map(
      (column) => Float64Array.from(column.slice(first, after)).sort()[(after - first) >> 1],
    );
  }

  /** An interval's line in parts: `solid` where the way is known, and `dashed` elsewhere. */
  lines(interval) {
    const [first, after] = this.range(interval);
    const parts = { solid: [], dashed: [] };
    let [from, kind] = [this.position(interval.start), null];
    for (let i = first; i <= after; i++) {
      const to = i < after ? [this.lat[i], this.lon[i]] : this.position(interval.end);
      const now = this.isJoined(i) ? "solid" : "dashed";
      if (now !== kind) parts[now].push([from]);
      parts[now].at(-1).push(to);
      [from, kind] = [to, now];
    }
    return parts;
  }

  /** The moment of an interval at which its line is nearest to a point in Web Mercator, and how `far` that is. */
  closest(x, y, interval) {
    const [first, after] = this.range(interval);
    const [from, to] = [interval.start, interval.end].map(this.pathTime);
    let [least, t] = [Infinity, from];
    for (let i = Math.max(first, 1); i <= Math.min(after, this.length - 1); i++) {
      const [x0, y0, t0, lasts] = [this.x[i - 1], this.y[i - 1], this.t[i - 1], this.t[i] - this.t[i - 1]];
      const [dx, dy] = [this.x[i] - x0, this.y[i] - y0];
      const free = ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy) || 0;
      const share = Math.min(Math.max(free, 0, (from - t0) / lasts), 1, (to - t0) / lasts);
      const squared = (x0 + share * dx - x) ** 2 + (y0 + share * dy - y) ** 2;
      if (squared < least) [least, t] = [squared, t0 + share * lasts];
    }
    // An unseen leg covers its silence's line in less time than the silence lasts.
    if (after - first < 2) t = interval.start + ((t - from) / (to - from) || 0) * (interval.end - interval.start);
    return { t: this.snap(t), far: Math.sqrt(least) };
  }
}
