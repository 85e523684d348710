// The state that the list, the map and the profile share: a day, its rows, and what is selected in it.

import { contains, middle, overlap } from "../timeline/intervals.js";
import { isChecked, isLabel, isLeg } from "../timeline/rows.js";
import { request } from "./api.js";
import { Day } from "./day.js";
import { Order } from "./orders.js";
import { Trace } from "./trace.js";

const TRACES_KEPT = 4;

/**
 * Events: `day` (another one is open), `action` (one was sent), `rows`, `selection` and `cursor` (the detail says whether to bring it
 * into view), `state` (the tool, the desk or playing changed), `message` (a text to show), and `show`
 * (an interval to zoom to). The queue adds `queue`. For an area there are `reshape`, `finish` and `remove`, and `place`
 * asks the map to show a place.
 */
export class Editor extends EventTarget {
  day = null;
  trace = null;
  stops = [];
  /** The line that the selected leg follows, which the event `line` draws. */
  line = undefined;
  /** A moment in the selected row. Rows come and go, and times stay. */
  at = 0;
  /** An interval that is selected in place of a row. */
  stretch = null;
  /** The moment that was clicked or stepped to, and the one under the mouse. */
  pinned = null;
  hovered = null;
  /** The review order that led to this day. */
  order = Order.DAY_BY_DAY;
  together = false;
  playing = false;
  /** What the next click does: null, "split", "area" or "reshape". */
  tool = null;
  opening = false;
  /** Whether a row was asked for, and not the whole day. */
  openedAtRow = false;
  /** Counts changes on this side, so that an answer to an older question is not shown. */
  #version = 0;
  #openings = 0;
  #relabelled = [];
  /** Whether the last action was an undo or a redo. Its effect shows on the selected leg too. */
  #stepped = false;
  #traces = new Map();

  constructor(setup, outbox) {
    super();
    Object.assign(this, { setup, outbox });
  }

  on(names, listener, options) {
    for (const name of names.split(" ")) this.addEventListener(name, (event) => listener(event.detail), options);
  }

  emit(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  showMessage(text) {
    this.emit("message", text);
  }

  get rows() {
    return this.day?.rows ?? [];
  }

  get blind() {
    return this.order === Order.BLIND;
  }

  get place() {
    return { participant: this.day.participant, day: this.day.date, at: this.at };
  }

  get selected() {
    return this.rowAt(this.at);
  }

  /** The mode that the selected leg will show once it is left, if labels have changed it meanwhile. */
  get suggestedMode() {
    const { day, selected, at } = this;
    const mode = day.holdsLeg && !isLabel(selected) && day.latest.find((one) => contains(one, at))?.mode;
    return mode && mode !== selected.mode ? mode : null;
  }

  get cursor() {
    return this.hovered ?? this.pinned;
  }

  get extent() {
    return this.day.extent;
  }

  get trip() {
    return this.day.tripAt(this.at);
  }

  /** The place of the selected stay, or the destination of the selected trip. */
  get visited() {
    return this.day.placeAt(this.trip?.end ?? this.at);
  }

  /** Whether the selected row is a stay at a place. */
  isStayingAt(place) {
    return !this.trip && this.visited?.id === place.id;
  }

  get openLegs() {
    return this.rows.filter((row) => isLeg(row) && (!isChecked(row) || row.implausible));
  }

  get finished() {
    return this.day.notCarried || (!this.openLegs.length && this.rows.some(isChecked));
  }

  rowAt(t) {
    return this.rows.find((row) => t < row.end) ?? this.rows.at(-1);
  }

  neighbour(row, step) {
    return this.rows[this.rows.indexOf(row) + step];
  }

  /** Whether the arrow keys and Enter stop here. What was just relabelled keeps its place among the legs. */
  isListed(row) {
    return isLeg(row) || row === this.selected || this.#relabelled.some((t) => contains(row, t));
  }

  keepListed(interval) {
    this.#relabelled.push(middle(interval));
  }

  colour(mode) {
    return Object.hasOwn(this.setup.colours, mode) ? this.setup.colours[mode] : "#7b61c9";
  }

  disagreementsOn(interval) {
    return this.day.disagreements.filter((one) => overlap(one, interval));
  }

  isAt({ participant, day }) {
    return this.day?.participant === participant && this.day.date === day;
  }

  select(row, { reveal = true, pin = null } = {}) {
    Object.assign(this, { at: middle(row), stretch: null, pinned: pin });
    if (reveal) this.hovered = null;
    this.#stepped = false;
    if (this.day.holdsLeg) {
      this.day.hold(row, this.day.detections);
      this.emit("rows");
    }
    this.emit("selection", reveal);
    this.emit("cursor");
  }

  /** Select the time between two moments. `to` is the end that the arrow keys go on moving. */
  selectStretch(from, to) {
    const [start, end] = [Math.floor(Math.min(from, to)), Math.floor(Math.max(from, to))];
    Object.assign(this, { stretch: start < end ? { start, end, from } : null, pinned: to, at: middle({ start, end }) });
    this.emit("selection", false);
    this.emit("cursor");
  }

  hover(t) {
    if (t === this.hovered) return;
    this.hovered = t;
    this.emit("cursor");
  }

  change(state) {
    Object.assign(this, state);
    this.emit("state");
  }

  /** Hand an action to the outbox, show its effect at once, and return it with its ID. */
  send(fields) {
    const circumstances = { order: this.order, blind: this.blind, present: this.together };
    const action = this.outbox.add(this.day.participant, { ...circumstances, mode_ids: this.setup.modeIds, ...fields });
    this.#version++;
    this.#stepped = Boolean(action.target);
    this.day.apply(action);
    this.emit("action");
    return action;
  }

  /** Open a place (`participant`, `day`, `at`; the study fills in the rest). Resolves to whether it is now shown. */
  async open(place, order) {
    const opening = ++this.#openings;
    this.change({ opening: true, tool: null, playing: false });
    try {
      if (!(await this.outbox.waitForSaved())) throw new Error("Another day opens once these edits are saved.");
      const [day, trace] = await this.load(place, order);
      if (opening !== this.#openings) return false;
      this.#version++;
      this.#relabelled = [];
      Object.assign(this, trace, { day, order, stretch: null, pinned: null, hovered: null });
      this.trace.pathTime = (t) => this.day.pathTime(t);
      const asked = place.at && contains(this.extent, place.at) && this.rowAt(place.at);
      this.at = middle(asked || this.#firstToReview() || day);
      this.openedAtRow = Boolean(asked);
      this.#followModes();
      this.emit("day");
      return true;
    } finally {
      if (opening === this.#openings) this.change({ opening: false });
    }
  }

  /** The owner may have changed the list of modes since the page opened, and the day is in the new names. */
  #followModes() {
    const { modes } = this.day;
    if (Object.keys(modes).every((key) => JSON.stringify(modes[key]) === JSON.stringify(this.setup[key]))) return;
    Object.assign(this.setup, modes);
    this.emit("modes");
  }

  #firstToReview() {
    return this.openLegs[0] ?? this.rows.find(isLeg) ?? this.rows[0];
  }

  /** A day with its fixes and stops. Those are kept, so loading a day ahead of time makes it quick to open. */
  async load(place, order) {
    const day = new Day(await request("day", { ...place, blind: order === Order.BLIND }), this.setup);
    const interval = { participant: day.participant, ...day.extent };
    const key = JSON.stringify(interval);
    if (!this.#traces.has(key)) {
      const { fixes, stops } = await request("trace", interval);
      this.#traces.set(key, { trace: new Trace(fixes, this.setup.gapS), stops });
      if (this.#traces.size > TRACES_KEPT) this.#traces.delete(this.#traces.keys().next().value);
    }
    return [day, this.#traces.get(key)];
  }

  forgetTraces() {
    this.#traces.clear();
  }

  /** Read the open day again, with other people's edits and what labels have taught. The selected leg stays. */
  async refresh() {
    if (!this.rows.length || this.opening || this.outbox.unsaved().length) return;
    const version = ++this.#version;
    const day = await request("day", { ...this.place, blind: this.blind }).catch(() => null);
    if (!day || version !== this.#version) return;
    const [selected, shown] = [this.selected, this.day];
    this.day = new Day(day, this.setup);
    const sameModes = JSON.stringify(shown.modes.modes) === JSON.stringify(day.modes.modes);
    if (sameModes && !this.#stepped) this.day.hold(selected, shown.detections);
    this.#stepped = false;
    this.#followModes();
    this.emit("rows");
  }
}
