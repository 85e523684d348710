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
  constructor({ t, lat, lon, speed, accuracy, metres }, gapS) {
    Object.assign(this, { t, lat, lon, speed, accuracy, metres, gapS, length: t.length });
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

  /** The time of the nearest fix. Well inside a gap, any whole second will do. */
  snap(t) {
    const near = this.t[this.nearest(t)];
    return !this.gapBefore(bisect(this.t, t)) || Math.abs(near - t) < 20 ? near : Math.round(t);
  }

  position(t) {
    return [interpolate(this.t, this.lat, t), interpolate(this.t, this.lon, t)];
  }

  distance({ start, end }) {
    return this.length ? interpolate(this.t, this.metres, end) - interpolate(this.t, this.metres, start) : 0;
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

  /** An interval's line in parts: `solid` where there are fixes, and `dashed` across gaps. */
  lines(interval) {
    const [first, after] = this.range(interval);
    const parts = { solid: [], dashed: [] };
    let [from, kind] = [this.position(interval.start), null];
    for (let i = first; i <= after; i++) {
      const to = i < after ? [this.lat[i], this.lon[i]] : this.position(interval.end);
      const now = this.gapBefore(i) ? "dashed" : "solid";
      if (now !== kind) parts[now].push([from]);
      parts[now].at(-1).push(to);
      [from, kind] = [to, now];
    }
    return parts;
  }

  /** The moment of an interval at which its line is nearest to a point in Web Mercator, and how `far` that is. */
  closest(x, y, interval) {
    const [first, after] = this.range(interval);
    let [least, t] = [Infinity, interval.start];
    for (let i = Math.max(first, 1); i <= Math.min(after, this.length - 1); i++) {
      const [x0, y0, t0, lasts] = [this.x[i - 1], this.y[i - 1], this.t[i - 1], this.t[i] - this.t[i - 1]];
      const [dx, dy] = [this.x[i] - x0, this.y[i] - y0];
      const free = ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy) || 0;
      const share = Math.min(Math.max(free, 0, (interval.start - t0) / lasts), 1, (interval.end - t0) / lasts);
      const squared = (x0 + share * dx - x) ** 2 + (y0 + share * dy - y) ** 2;
      if (squared < least) [least, t] = [squared, t0 + share * lasts];
    }
    return { t: this.snap(t), far: Math.sqrt(least) };
  }
}
