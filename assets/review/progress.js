// How many items of the queue are done. The open day's items are ticked off here, without counting the whole study.

import { overlap } from "../timeline/intervals.js";
import { request } from "./api.js";
import { ORDERS, Order } from "./orders.js";

export class Progress {
  /** `done` and `total`, by participant. */
  #counts = new Map();
  #stale = new Set();
  #recounting = false;

  constructor(editor, queue) {
    Object.assign(this, { editor, queue });
  }

  get done() {
    return this.#sum("done");
  }

  get total() {
    return this.#sum("total");
  }

  #sum(field) {
    return [...this.#counts.values()].reduce((sum, count) => sum + count[field], 0);
  }

  get #countsLegs() {
    return ORDERS[this.queue.order].unit === "leg";
  }

  reset(counts) {
    this.#counts = new Map(counts.map((count) => [count.participant, count]));
  }

  /** Note whether an item of the open day is done. */
  update(item) {
    const done = this.#isDone(item);
    if (!this.#countsLegs) this.#counts.get(item.participant).done += done - item.done;
    item.done = done;
  }

  #isDone(item) {
    const { editor } = this;
    if (this.queue.order === Order.PEOPLE_DISAGREE) return !editor.disagreementsOn(item).length;
    if (this.queue.order === Order.IMPLAUSIBLE)
      return !editor.rows.some((row) => row.implausible && overlap(row, item));
    return item.at ? !editor.openLegs.some((leg) => overlap(leg, item)) : editor.finished;
  }

  /** An edit can split, merge or remove legs, so the study counts a participant's legs again after one. */
  async recount(participant) {
    this.#stale.add(participant);
    if (this.#recounting) return;
    this.#recounting = true;
    for (const only of this.#stale) {
      await this.queue.loaded;
      this.#stale.delete(only);
      await this.#recountLegs(only);
    }
    this.#recounting = false;
  }

  async #recountLegs(only) {
    const [{ order, filters }, counts] = [this.queue, this.#counts];
    if (!this.#countsLegs || (filters.only && filters.only !== only)) return;
    const answer = await request("queue", { ...filters, order, only }).catch(() => ({}));
    if (!answer.counts) return;
    counts.set(only, answer.counts[0] ?? { done: 0, total: 0 });
    if (counts === this.#counts) this.queue.reorder(only, answer.items);
    this.editor.emit("queue");
  }
}
