// The participant's days and answers. An answer counts on the page at once, and reaches the study when it can.

import { Outbox } from "../outbox.js";
import { applyAction } from "../timeline/edits.js";
import { Day } from "./day.js";

const DAYS_AHEAD = 14;
const PATIENCE_MS = 1500;

export class AnswerStore {
  #asked = new Map();
  /** Every action since the page opened, and those that an earlier visit could not send. */
  #actions = [];

  /** Fetch the overview afresh, and forget the days. */
  async refresh() {
    this.overview = await this.json("my-trips");
    this.#asked.clear();
    if (!this.outbox) this.#openOutbox();
  }

  #openOutbox() {
    this.outbox = Outbox.named(this.overview.outbox, this.address("edits"));
    this.#actions = this.outbox.unsaved();
    this.outbox.addEventListener("refused", ({ detail }) => {
      this.#actions = this.#actions.filter((action) => !detail.actions.includes(action));
    });
  }

  address(route, query = {}) {
    const who = this.overview && { who: this.overview.outbox };
    return `/api/${route}?${new URLSearchParams({ as: "participant", ...who, ...query })}`;
  }

  /** A route's answer. An error has a `status` if the study answered, and then its reason as the message. */
  async json(route, query, options) {
    return (await this.fetch(route, query, options)).json();
  }

  async fetch(route, query, options) {
    const response = await fetch(this.address(route, query), options);
    if (response.ok) return response;
    throw Object.assign(new Error((await response.json()).message), { status: response.status });
  }

  /** Fetch a day, which the researchers may have changed. A copy from earlier serves if the study is slow or away. */
  async load(date) {
    const hasCopy = this.#asked.has(date);
    try {
      const signal = hasCopy ? AbortSignal.timeout(PATIENCE_MS) : null;
      this.#asked.set(date, await this.json("my-trips/day", { date }, { signal }));
    } catch (error) {
      if (!hasCopy) throw error;
    }
    return this.day(date);
  }

  /** Fetch the unanswered days while there is a connection. */
  async prefetch() {
    try {
      for (const { date } of this.unanswered.slice(0, DAYS_AHEAD)) if (!this.#asked.has(date)) await this.load(date);
    } catch {
      // Each is tried again when it is opened.
    }
  }

  /** A day that is loaded. */
  day(date) {
    const asked = this.#asked.get(date);
    const edits = this.#actions.reduce((edits, action) => applyAction(edits, action, "participant"), asked.edits);
    return new Day(asked, edits);
  }

  /** Newest first. `answered` is null for a day with nothing to answer. */
  get days() {
    return this.overview.days.map((listed) =>
      this.#asked.has(listed.date) ? { ...listed, answered: this.day(listed.date).answered } : listed,
    );
  }

  get unanswered() {
    return this.days.filter((day) => day.answered === false);
  }

  /** Returns the actions with their IDs. */
  send(actions) {
    // This page knows each mode by its ID.
    const mode_ids = Object.fromEntries(this.overview.modes.map(({ id }) => [id, id]));
    const sent = actions.map((action) => this.outbox.add(this.overview.participant, { ...action, mode_ids }));
    this.#actions.push(...sent);
    return sent;
  }
}
