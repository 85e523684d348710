// The speed profile. The rows, the selection and the cursor lie around plotly's line.

import { element, fill, reconcile } from "../dom.js";
import { overlap, seconds } from "../timeline/intervals.js";
import { isChecked, isLeg } from "../timeline/rows.js";
import { Axis, findFolds } from "./axis.js";
import { duration, describeFix } from "./format.js";
import { MARGIN, loadPlotly, plot, scaleTop } from "./plot.js";
import { SeriesPanel } from "./series.js";
import { modeIcon, modeText, modeStyle } from "./swatch.js";
import { afterPaint, afterPause } from "./timing.js";

const MIN_VIEW_S = 20;
const DRAG_FROM_PX = 4;
const SNAP_PX = 8;
const RESCALE_MS = 100;

export class Profile {
  axis = null;
  /** The positions on the axis at the left and the right edge. */
  #view = [0, 1];
  #folding = true;
  #Plotly = null;
  #topKmh = null;
  #series;
  #line = element(".speed");
  #bands = element(".bands");
  #folds = element(".folds");
  #selection = element(".selection");
  #cursor = element(".cursor");
  #pin = element(".pin");
  #field = element(".field", this.#selection, this.#pin, this.#cursor);
  #plotSoon = afterPaint(() => this.#plot());

  constructor(app) {
    const { editor } = Object.assign(this, { app, editor: app.editor });
    const inset = `--left:${MARGIN.l}px;--right:${MARGIN.r}px;--top:${MARGIN.t}px;--bottom:${MARGIN.b}px`;
    const layers = [this.#bands, this.#folds, this.#line, element("small.unit", "km/h"), this.#field];
    this.#series = new SeriesPanel(app, () => this.axis && this.#plotSoon());
    const properties = { style: inset, "aria-label": "Speed profile" };
    this.element = element("section.panel.profile", properties, layers, this.#series.element);
    this.#listen();
    editor.on("day", () => this.#refold(editor.extent));
    editor.on("rows", () => this.#rowsChanged());
    editor.on("selection", (reveal) => {
      // A row that was clicked here is in view enough, and must not move away from under the mouse.
      if (reveal && editor.pinned === null) this.#reveal(editor.selected);
      this.#drawSelection();
    });
    editor.on(
      "rows selection",
      afterPause(RESCALE_MS, () => this.#rescale()),
    );
    editor.on("cursor", (reveal) => {
      if (reveal) this.#reveal({ start: editor.cursor, end: editor.cursor });
      this.#drawCursor();
    });
    editor.on("show", (interval) => this.#zoomTo(interval));
    new ResizeObserver(() => this.axis && this.#plotSoon()).observe(this.#line);
    editor.on("day", () => setTimeout(() => this.#load()), { once: true });
  }

  async #load() {
    this.#Plotly = await loadPlotly().catch((error) => this.editor.showMessage(error.message));
    this.#plotSoon();
  }

  toggleFolds() {
    this.#folding = !this.#folding;
    this.#refold(this.#shown());
  }

  #shown() {
    return { start: this.axis.t(this.#view[0]), end: this.axis.t(this.#view[1]) };
  }

  #refold(shown) {
    const { editor } = this;
    this.axis = new Axis(editor.extent, this.#folding ? findFolds(editor.rows) : []);
    this.#setView(this.axis.x(shown.start), this.axis.x(shown.end));
  }

  /** The axis stays as it is under the mouse, unless a leg would be hidden in a fold. */
  #rowsChanged() {
    const { editor, axis } = this;
    const hidden = editor.rows.some((row) => isLeg(row) && axis.folds.some((fold) => overlap(fold, row)));
    if (hidden || editor.extent.start < axis.extent.start || editor.extent.end > axis.extent.end)
      this.#refold(this.#shown());
    else this.#drawRows();
  }

  #setView(left, right) {
    const { length } = this.axis;
    const width = Math.min(right - left, length);
    const from = Math.min(Math.max(left, 0), length - width);
    this.#view = [from, from + width];
    const fold = (interval) => this.#place(element(".fold"), interval);
    fill(this.#folds, this.axis.folds.map(fold));
    this.#drawRows();
    this.#drawCursor();
    this.#plotSoon();
  }

  #zoomTo({ start, end }) {
    const [left, right] = [this.axis.x(start), this.axis.x(end)];
    const margin = (right - left) * 0.12 + this.axis.x(start + MIN_VIEW_S / 2) - left;
    this.#setView(left - margin, right + margin);
  }

  #reveal({ start, end }) {
    const [left, right, width] = [this.axis.x(start), this.axis.x(end), this.#view[1] - this.#view[0]];
    if (left >= this.#view[0] && right <= this.#view[1]) return;
    if (right - left > width) this.#zoomTo({ start, end });
    else this.#setView((left + right - width) / 2, (left + right + width) / 2);
  }

  #plot() {
    const { trace, day } = this.editor;
    this.#topKmh = scaleTop(this.editor, this.#shown());
    const view = { trace, axis: this.axis, view: this.#view, zone: day.zone, topKmh: this.#topKmh };
    this.element.classList.toggle("with-series", Boolean(this.#series.chosen));
    if (this.#Plotly) plot(this.#Plotly, this.#line, view, this.#series);
  }

  #rescale() {
    if (this.axis && scaleTop(this.editor, this.#shown()) !== this.#topKmh) this.#plot();
  }

  /** How far across the view a time is: 0 at the left edge, and 1 at the right. */
  #share(t) {
    return (this.axis.x(t) - this.#view[0]) / (this.#view[1] - this.#view[0]);
  }

  #place(node, { start, end }) {
    const [left, right] = [start, end].map((t) => Math.min(Math.max(this.#share(t), -0.01), 1.01));
    Object.assign(node.style, { left: `${left * 100}%`, width: `${(right - left) * 100}%` });
    return node;
  }

  #drawRows() {
    const { editor } = this;
    const band = (row) => {
      const kind = `.band${isChecked(row) ? ".solid" : ""}${isLeg(row) ? "" : ".pause"}${row.seen ? "" : ".unseen"}`;
      const lasts = duration(seconds(row) < 3600 ? seconds(row) : Math.round(seconds(row) / 3600) * 3600);
      const heading = isLeg(row)
        ? [modeIcon(editor, row.mode), element("b", modeText(editor, row))]
        : element("b", lasts);
      return element(
        kind,
        { style: modeStyle(editor, row.mode) },
        element(".heading", heading),
        !row.seen && element("small", "unseen"),
      );
    };
    const bands = reconcile(this.#bands, editor.rows, (row) => [row.start, row.end, row.mode, row.source].join(), band);
    editor.rows.forEach((row, i) => this.#place(bands[i], row));
    this.#drawSelection();
  }

  #drawSelection() {
    const { stretch, selected } = this.editor;
    this.#selection.hidden = !selected;
    if (!selected) return;
    const handle = (edge) =>
      !stretch &&
      this.app.edits.boundaryRange(selected[edge]) &&
      element(`.handle.${edge}`, { "data-edge": edge, title: "Drag to move this boundary" });
    fill(this.#place(this.#selection, stretch ?? selected), handle("start"), handle("end"));
    this.#selection.classList.toggle("stretch", Boolean(stretch));
  }

  #drawCursor() {
    const { cursor, pinned, trace, day } = this.editor;
    [this.#cursor.hidden, this.#pin.hidden] = [cursor === null, pinned === null];
    if (pinned !== null) this.#pin.style.left = `${this.#share(pinned) * 100}%`;
    if (cursor === null) return;
    this.#cursor.style.left = `${this.#share(cursor) * 100}%`;
    this.#cursor.classList.toggle("flipped", this.#share(cursor) > 0.8);
    fill(this.#cursor, element("span", describeFix(trace, cursor, day.zone), this.#series.describe(cursor)));
  }

  #positionAt({ clientX }) {
    const { left, width } = this.#field.getBoundingClientRect();
    return this.#view[0] + Math.min(Math.max((clientX - left) / width, 0), 1) * (this.#view[1] - this.#view[0]);
  }

  #timeAt(event) {
    const { start, end } = this.editor.extent;
    return Math.min(Math.max(this.editor.trace.snap(this.axis.t(this.#positionAt(event))), start), end);
  }

  /** A stretch that ends close to a boundary is meant to end on it, and not to leave a scrap of a leg. */
  #snapToBoundary(t) {
    const { start, end } = this.editor.rowAt(t);
    const pixels = (edge) => Math.abs(this.#share(edge) - this.#share(t)) * this.#field.clientWidth;
    const edge = pixels(start) < pixels(end) ? start : end;
    return pixels(edge) <= SNAP_PX ? edge : t;
  }

  #listen() {
    const { editor } = this;
    const field = this.#field;
    let drag = null;
    field.onpointerdown = (event) => {
      if (event.button !== 0 || !editor.rows.length || editor.opening) return;
      editor.change({ playing: false });
      field.setPointerCapture(event.pointerId);
      const { edge } = event.target.dataset;
      drag = { x: event.clientX, from: this.#timeAt(event), edge, row: editor.selected, moved: false };
    };
    field.onpointermove = (event) => {
      if (!editor.rows.length || editor.playing) return;
      const t = this.#timeAt(event);
      editor.hover(t);
      if (!drag || !(drag.moved ||= Math.abs(event.clientX - drag.x) >= DRAG_FROM_PX)) return;
      if (!drag.edge) return editor.selectStretch(this.#snapToBoundary(drag.from), this.#snapToBoundary(t));
      const moved = { ...drag.row, [drag.edge]: t };
      if (seconds(moved) > 0) this.#place(this.#selection, moved);
    };
    field.onpointerup = (event) => {
      if (drag?.moved && drag.edge) this.app.edits.moveBoundary(drag.row[drag.edge], this.#timeAt(event));
      else if (drag && !drag.moved) this.app.edits.click(this.#timeAt(event), { extend: event.shiftKey, reveal: true });
      drag = null;
    };
    field.onpointercancel = () => (drag = null);
    field.onpointerleave = () => editor.hover(null);
    field.ondblclick = () => editor.selected && editor.emit("show", editor.selected);
    field.addEventListener("wheel", (event) => this.axis && this.#wheel(event), { passive: false });
  }

  #wheel(event) {
    event.preventDefault();
    const [left, right] = this.#view;
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      const shift = ((event.deltaX || event.deltaY) / this.#field.clientWidth) * (right - left);
      return this.#setView(left + shift, right + shift);
    }
    if (event.deltaY < 0 && seconds(this.#shown()) <= MIN_VIEW_S) return;
    const [x, factor] = [this.#positionAt(event), Math.exp(Math.max(event.deltaY, -300) * 0.003)];
    this.#setView(x - (x - left) * factor, x + (right - x) * factor);
  }
}
