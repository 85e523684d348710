// Going from one thing to review to the next, in an order across the study or day by day.

import { overlap } from "../timeline/intervals.js";
import { isChecked } from "../timeline/rows.js";
import { request } from "./api.js";
import { NO_FILTERS, Order } from "./orders.js";
import { Progress } from "./progress.js";

const POLL_MS = 1000;
const AHEAD_MS = 600;

const placeOf = (item) => ({ participant: item.participant, day: item.date, at: item.at });

/** It tells the editor's listeners `queue` when it changes. */
export class Queue {
  order = Order.DAY_BY_DAY;
  filters = NO_FILTERS;
  items = [];
  /** What the study is doing while the queue is not there, or why it cannot be had. */
  statusText = "";
  /** The days of the open participant. */
  days = [];
  current = null;
  #loading = null;
  #working = false;
  #listing = null;
  #visited = [];

  constructor(editor, signal) {
    Object.assign(this, { editor, signal, progress: new Progress(editor, this) });
    editor.outbox.addEventListener("saved", ({ detail }) => this.progress.recount(detail.participant), { signal });
    editor.on("day", () => this.#listDays());
    editor.on("day rows", () => this.#updateProgress());
  }

  /** Whether Enter on the selected row leads on to the next item. */
  get isOnItem() {
    const { editor, current } = this;
    const leads = editor.order === this.order && !editor.together;
    return leads && Boolean(current?.at) && editor.isAt(placeOf(current)) && overlap(editor.selected, current);
  }

  /** Resolves once the items that were last asked for are there. */
  get loaded() {
    return this.#loading?.done;
  }

  get canGoBack() {
    return this.#visited.length > 0 && !this.editor.together;
  }

  load(order = this.order, filters = this.filters) {
    Object.assign(this, { order, filters, items: [], current: null, statusText: "Counting" });
    this.progress.reset([]);
    this.editor.emit("queue");
    const asked = {};
    this.#loading = Object.assign(asked, { done: this.#fetch(asked) });
    return asked.done;
  }

  async #fetch(asked) {
    const { editor } = this;
    for (let again = false; !this.signal.aborted; again = true) {
      const fields = { ...(editor.day && editor.place), ...this.filters, order: this.order, again };
      const answer = await request("queue", fields).catch((error) => ({ failure: error.message }));
      if (asked !== this.#loading) return;
      this.#working = Boolean(answer.working);
      this.statusText = answer.working ?? answer.failure ?? "";
      if (answer.items) {
        this.items = answer.items;
        this.progress.reset(answer.counts);
        this.current = this.items.find((item) => this.#isOpen(item)) ?? null;
        if (editor.day) this.#updateProgress();
        this.#preloadNext();
      }
      editor.emit("queue");
      if (!answer.working) return;
      await new Promise((done) => setTimeout(done, POLL_MS));
    }
  }

  /** Labels change what a participant's other legs are worth. Put their new `items` among those still to come. */
  reorder(participant, items) {
    if (this.order !== Order.MOST_DOUBTFUL || this.filters.status !== "open") return;
    const passed = this.items.slice(0, this.items.indexOf(this.current) + 1);
    const others = this.items.slice(passed.length).filter((item) => item.participant !== participant);
    const isNew = (item) => !passed.some((one) => one.participant === participant && overlap(one, item));
    const coming = [...others, ...items.filter(isNew)].sort((a, b) => b.mended_s - a.mended_s);
    this.items = [...passed, ...coming].slice(0, this.items.length);
    this.#updateProgress();
    this.#preloadNext();
  }

  #isOpen(item) {
    const { editor } = this;
    return editor.isAt(placeOf(item)) && editor.order === this.order && (!item.at || overlap(editor.selected, item));
  }

  /** Begin an order, at its first item. With nothing in it, the open day stays, as that order shows it. */
  async begin(order, filters) {
    const { editor } = this;
    const doing = () => [editor.at, editor.day?.undo.length].join();
    const before = doing();
    await this.load(order, filters);
    if (this.order !== order) return;
    // Someone who went on working during a long count must not have the day pulled from under their keys.
    if (editor.day && doing() !== before) return editor.showMessage("The queue is ready. N opens its first item.");
    if (this.items.length) return this.go(this.items[0]);
    await editor.open(editor.day ? editor.place : {}, order === Order.BLIND ? order : Order.DAY_BY_DAY);
    editor.showMessage(this.statusText || "Nothing is waiting in this order.");
  }

  async go(item) {
    const { editor } = this;
    const from = editor.day && { place: editor.place, order: editor.order, item: this.current };
    if (!(await this.#show(placeOf(item), this.order))) return;
    if (from) this.#visited.push(from);
    this.#selectOpenPart(item);
    this.current = this.items.includes(item) ? item : (this.items.find((one) => this.#isOpen(one)) ?? null);
    editor.emit("queue");
    this.#preloadNext();
  }

  /** Go on to the part of the current leg that is still open, as after a split, or else to the next item. */
  continueItem() {
    return this.#selectOpenPart(this.current) || this.next();
  }

  #selectOpenPart(item) {
    const { editor } = this;
    const isAsked = (leg) => (this.order === Order.IMPLAUSIBLE ? leg.implausible : !isChecked(leg));
    const part =
      item.at &&
      this.order !== Order.PEOPLE_DISAGREE &&
      editor.openLegs.find((leg) => isAsked(leg) && overlap(leg, item));
    if (part && part !== editor.selected) editor.select(part);
    return Boolean(part);
  }

  async #show(place, order) {
    const { editor } = this;
    if (!editor.isAt(place) || editor.order !== order) return editor.open(place, order);
    if (place.at) editor.select(editor.rowAt(place.at));
    return true;
  }

  #upcoming() {
    const later = this.items.slice(this.items.indexOf(this.current) + 1);
    return later.find((item) => !this.#isOpen(item) && !(item.done && this.filters.status === "open"));
  }

  async next() {
    const { editor } = this;
    if (editor.together) return this.stepDay(1);
    if (this.#working) return editor.showMessage(`The queue is not ready yet. ${this.statusText}.`);
    if (
      this.statusText &&
      this.order === Order.DAY_BY_DAY &&
      JSON.stringify(this.filters) === JSON.stringify(NO_FILTERS)
    ) {
      // A large study takes a while to count for the first time, and this participant's next day need not wait.
      const own = this.days.find((day) => day.date > editor.day.date && !day.done);
      if (own) return this.go({ participant: editor.day.participant, date: own.date });
    }
    editor.change({ opening: true });
    await this.loaded;
    if (!this.#upcoming()) {
      await editor.outbox.waitForSaved();
      await this.load();
      this.current = null;
    }
    editor.change({ opening: false });
    const item = this.#upcoming();
    if (item) await this.go(item);
    else editor.showMessage(this.statusText || "Nothing else is waiting in this order.");
  }

  /** Forget the items and visits of participants whom the person may no longer see. */
  async dropParticipants(gone) {
    this.#visited = this.#visited.filter(({ place }) => !gone.includes(place.participant));
    await this.load(this.order, gone.includes(this.filters.only) ? { ...this.filters, only: "" } : this.filters);
  }

  async back() {
    const { place, order, item } = this.#visited.pop();
    if (await this.#show(place, order)) this.current = item;
  }

  /** Open a place of the person's own choice. Its labels record the queue's order only if that leads to this day. */
  async jump(place) {
    const { editor } = this;
    const isThere = (item) => item?.participant === place.participant && item.date === place.day;
    const inOrder = isThere(this.current) || this.items.some((item) => !item.at && isThere(item));
    const order = editor.blind ? Order.BLIND : inOrder ? this.order : Order.DAY_BY_DAY;
    const at = isThere(this.current) ? this.current.at : undefined;
    if (!(await editor.open({ ...place, at }, order)) || this.order !== Order.DAY_BY_DAY) return;
    this.current = this.items.find((item) => this.#isOpen(item)) ?? null;
    if (this.current) this.#preloadNext();
    else this.load();
  }

  async stepDay(step) {
    await this.#listing?.done;
    const { participant, date } = this.editor.day;
    const to = step > 0 ? this.days.find((day) => day.date > date) : this.days.findLast((day) => day.date < date);
    if (to) await this.jump({ participant, day: to.date });
    else this.editor.showMessage(`This is the participant's ${step > 0 ? "last" : "first"} day.`);
  }

  #listDays() {
    const { blind, day } = this.editor;
    const { participant } = day;
    if (this.#listing?.participant === participant && this.#listing.blind === blind) return;
    const listing = (this.#listing = { participant, blind });
    this.days = [];
    listing.done = request("days", { participant, blind }).then(
      (days) => {
        if (listing !== this.#listing) return;
        this.days = days;
        this.#updateProgress();
      },
      () => (this.#listing = null),
    );
  }

  #preloadNext() {
    const item = this.#upcoming();
    const ahead = () => item === this.#upcoming() && !this.signal.aborted && !this.editor.isAt(placeOf(item));
    if (item) setTimeout(() => ahead() && this.editor.load(placeOf(item), this.order).catch(() => {}), AHEAD_MS);
  }

  #updateProgress() {
    const { editor } = this;
    const today = this.days.find((day) => day.date === editor.day.date);
    if (today) today.done = editor.finished;
    if (editor.blind === (this.order === Order.BLIND) && editor.rows.length) {
      for (const item of this.items) if (editor.isAt(placeOf(item))) this.progress.update(item);
    }
    editor.emit("queue");
  }
}
