// A sensor's series under the speed profile: choosing one, loading its readings, and the line that they make.

import { element, fill, icon } from "../dom.js";
import { request } from "./api.js";
import { openDialog } from "./dialogs.js";
import { bisect } from "./trace.js";

const CHOICE_KEY = "modedetect review series";
const NO_READINGS = { start: [], end: [], value: [] };
/** A few spikes must not flatten the rest, so the scale ends at this share of what is drawn. */
const SCALED_SHARE = 0.99;

export class SeriesPanel {
  /** The `name` and `unit` of the series that is drawn, if one is. */
  chosen;
  #readings = NO_READINGS;
  #requests = 0;

  /** `onChange` is called whenever there is something else to draw. */
  constructor(app, onChange) {
    Object.assign(this, { app, editor: app.editor, onChange });
    const { series } = app.editor.setup;
    const remembered = localStorage.getItem(CHOICE_KEY);
    const properties = { type: "button", title: "Choose a series", onclick: () => this.#ask() };
    this.element = series.length > 0 && element("button.series", properties);
    if (!series.length) return;
    this.#choose(remembered === "" ? undefined : (series.find(({ name }) => name === remembered) ?? series[0]));
    app.editor.on("day", () => this.#load());
  }

  #ask() {
    const entry = (series) => {
      const onclick = () => {
        close();
        localStorage.setItem(CHOICE_KEY, series?.name ?? "");
        this.#choose(series);
        this.#load();
      };
      const properties = { type: "button", "aria-current": series === this.chosen && "true", onclick };
      return element("button", properties, element("span", seriesTitle(series)));
    };
    const close = openDialog(this.app, "Series", element(".entries", this.editor.setup.series.map(entry), entry()));
  }

  #choose(series) {
    this.chosen = series;
    fill(this.element, seriesTitle(series), icon("expand_more"));
  }

  async #load() {
    const { day, extent } = this.editor;
    const number = ++this.#requests;
    this.#show(NO_READINGS);
    if (!this.chosen || !day) return;
    try {
      const readings = await request("series", { participant: day.participant, name: this.chosen.name, ...extent });
      if (number === this.#requests) this.#show(readings);
    } catch (error) {
      this.editor.showMessage(error.message);
    }
  }

  #show(readings) {
    this.#readings = readings;
    this.onChange();
  }

  /** Return the words that the cursor adds at a time. */
  describe(t) {
    if (!this.chosen) return "";
    const { start, end, value } = this.#readings;
    const i = bisect(end, t + 1e-4);
    const { name, unit } = this.chosen;
    return start[i] <= t ? ` · ${name} ${Number(value[i].toPrecision(4))} ${unit}` : ` · no ${name}`;
  }

  /** Return the steps to draw and their scale. Readings that share a pixel give their mean; silence breaks the line. */
  line(axis, [left, right], pixels) {
    if (!this.chosen) return null;
    const { start, end, value } = this.#readings;
    const [x, y] = [[], []];
    const after = bisect(start, axis.t(right));
    for (let i = bisect(end, axis.t(left)); i < after; ) {
      const [first, edge] = [i, axis.t(axis.x(start[i]) + (right - left) / pixels)];
      let sum = 0;
      do sum += value[i] * (end[i] - start[i]);
      while (++i < after && end[i] <= edge && start[i] <= end[i - 1]);
      if (start[first] > end[first - 1]) [x, y].forEach((column) => column.push(null));
      const mean = sum / (end[i - 1] - start[first]);
      x.push(axis.x(start[first]), axis.x(end[i - 1]));
      y.push(mean, mean);
    }
    return { x, y, range: scale(y) };
  }
}

function seriesTitle(series) {
  if (!series) return "No series";
  return series.unit ? `${series.name} (${series.unit})` : series.name;
}

function scale(values) {
  const sorted = Float64Array.from(values.filter(Number.isFinite)).sort();
  const [low, high] = [Math.min(sorted[0] ?? 0, 0), sorted[Math.ceil((sorted.length - 1) * SCALED_SHARE)] ?? 0];
  const span = Math.max(high, 0) - low || 1;
  return [low - span * 0.04, low + span * 1.3];
}
