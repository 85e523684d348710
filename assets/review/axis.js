// The profile's time axis, on which long stays are folded so that travel gets the room.

import { seconds } from "../timeline/intervals.js";
import { isLeg } from "../timeline/rows.js";
import { clock } from "./format.js";
import { interpolate } from "./trace.js";

const FOLD_FROM_S = 8 * 60;
const FOLD_GAPS_FROM_S = 30 * 60;
/** A stay's first and last moments keep their scale, because that is where boundaries are moved. */
const UNFOLDED_S = 45;
const STEPS_S = [1, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200];
const TICKS_APART_PX = 56;

/** Return the intervals to fold. */
export function findFolds(rows) {
  if (!rows.some(isLeg)) return [];
  return rows
    .filter((row) => !isLeg(row) && seconds(row) > (row.mode === "gap" ? FOLD_GAPS_FROM_S : FOLD_FROM_S))
    .map(({ start, end }) => ({ start: start + UNFOLDED_S, end: end - UNFOLDED_S }));
}

/** Positions `x` are in seconds of unfolded time from the start. */
export class Axis {
  constructor(extent, folds) {
    const unfolded = folds.reduce((rest, fold) => rest - seconds(fold), seconds(extent));
    const width = unfolded * Math.min(0.05, 0.25 / folds.length);
    Object.assign(this, { extent, folds, times: [extent.start], xs: [0] });
    for (const fold of folds) {
      this.#add(fold.start, fold.start - this.times.at(-1));
      this.#add(fold.end, Math.min(width, seconds(fold)));
    }
    this.#add(extent.end, extent.end - this.times.at(-1));
    this.length = this.xs.at(-1);
  }

  #add(t, width) {
    this.xs.push(this.xs.at(-1) + width);
    this.times.push(t);
  }

  x(t) {
    return interpolate(this.times, this.xs, t);
  }

  t(x) {
    return interpolate(this.xs, this.times, x);
  }

  /** Round times of the local clock between two positions, as far apart as their text needs. */
  ticks([left, right], pixels, zone) {
    const scale = pixels / (right - left);
    const ticks = [];
    for (let i = 1; i < this.xs.length; i++) {
      const [from, to] = [this.t(Math.max(this.xs[i - 1], left)), this.t(Math.min(this.xs[i], right))];
      const rate = (this.xs[i] - this.xs[i - 1]) / (this.times[i] - this.times[i - 1]);
      const step = STEPS_S.find((step) => step * rate * scale >= TICKS_APART_PX);
      if (!step || to <= from || (i % 2 === 0 && (to - from) * rate * scale < 2 * TICKS_APART_PX)) continue;
      const sinceMidnight = clock(from, zone, true)
        .split(":")
        .reduce((sum, part) => sum * 60 + Number(part), 0);
      for (let t = Math.floor(from) + step - (sinceMidnight % step); t <= to; t += step) {
        const x = this.x(t);
        if (!((x - ticks.at(-1)?.x) * scale < TICKS_APART_PX * 0.8)) ticks.push({ x, text: clock(t, zone, step < 60) });
      }
    }
    return ticks;
  }
}
