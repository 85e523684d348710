// The queue of unsaved actions. Each has an ID, so the study applies it once however often it is sent.

const BATCH = 100;
const RETRY_MS = 1000;
const TIMEOUT_MS = 10000;
const REFUSALS = [403, 413, 422];

/** Return a random ID. `crypto.randomUUID` is missing on a plain HTTP address. */
export function newId() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("");
}

/**
 * Sends actions in order until the study has them, also after a lost connection, a restart or a reload.
 *
 * `status` is `saved`, `saving`, `unsaved` (still trying) or `refused`, and `message` is the study's reason.
 * Events: `change`; `saved` and `refused`, whose `detail` is `{ participant, actions }`.
 */
export class Outbox extends EventTarget {
  static #open = new Map();

  /** The tab's one outbox for a study and an author. It outlives the component that asks for it. */
  static named(name, url = "/api/edits") {
    if (!Outbox.#open.has(name)) Outbox.#open.set(name, new Outbox(name, url));
    return Outbox.#open.get(name);
  }

  status = "saved";
  message = "";
  #prefix;
  #url;
  #waiting;
  #sending = false;

  constructor(name, url) {
    super();
    this.#prefix = `modedetect outbox ${name} `;
    this.#url = url;
    // One key for each action, so that two tabs never overwrite each other's.
    this.#waiting = Object.keys(localStorage)
      .filter((key) => key.startsWith(this.#prefix))
      .map((key) => JSON.parse(localStorage.getItem(key)))
      .sort((a, b) => a.number - b.number);
    addEventListener("beforeunload", (event) => this.#waiting.length && event.preventDefault());
    // What a closing tab can still send need not wait for the next visit.
    addEventListener("pagehide", () => this.#waiting.length && this.#post(this.#batch(BATCH), { keepalive: true }));
    if (this.#waiting.length) this.#send();
  }

  /** Queue an action, and return it with its `id`. */
  add(participant, fields) {
    const action = { ...fields, id: newId() };
    const item = { participant, action, number: Math.max(Date.now(), (this.#waiting.at(-1)?.number ?? 0) + 1) };
    localStorage.setItem(this.#prefix + action.id, JSON.stringify(item));
    this.#waiting.push(item);
    this.#send();
    return action;
  }

  /** The actions that the study does not have yet, oldest first: all, or one participant's. */
  unsaved(participant) {
    return this.#waiting
      .filter((item) => participant === undefined || item.participant === participant)
      .map((item) => item.action);
  }

  /** Resolves once nothing is waiting. */
  async emptied() {
    while (this.#waiting.length) await new Promise((done) => this.addEventListener("change", done, { once: true }));
  }

  /** Wait for the edits on their way, but not for a lost connection. Resolves to whether all are saved. */
  async waitForSaved() {
    while (this.status === "saving") await new Promise((done) => this.addEventListener("change", done, { once: true }));
    return !this.#waiting.length;
  }

  async #send() {
    if (this.#sending) return this.#report(this.status, this.message);
    this.#sending = true;
    this.#report("saving");
    await new Promise((done) => setTimeout(done)); // The edit is painted first.
    let size = BATCH;
    let refusal = "";
    while (this.#waiting.length) {
      const batch = this.#batch(size);
      const { code, message } = await this.#post(batch);
      if (code === 200) {
        this.#settle("saved", batch);
        if (this.#waiting.length) this.#report("saving");
      } else if (!REFUSALS.includes(code)) {
        this.#report("unsaved", message);
        await new Promise((done) => setTimeout(done, RETRY_MS));
      } else if (batch.length > 1) {
        size = 1; // A batch is all or nothing: find the one that is refused, and save the others.
      } else {
        refusal = message || "The study refused an edit.";
        this.#settle("refused", batch);
      }
    }
    this.#sending = false;
    this.#report(refusal ? "refused" : "saved", refusal);
  }

  #batch(size) {
    const other = this.#waiting.findIndex((item) => item.participant !== this.#waiting[0].participant);
    return this.#waiting.slice(0, other < 0 ? size : Math.min(size, other));
  }

  async #post(batch, options) {
    try {
      const response = await fetch(this.#url, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ participant: batch[0].participant, actions: batch.map((item) => item.action) }),
        signal: AbortSignal.timeout(TIMEOUT_MS),
        ...options,
      });
      // Only the study answers in JSON: the login page of a hotel's network must not count as saved.
      const { message = "" } = await response.json();
      return { code: response.status, message };
    } catch {
      return { code: 0, message: "" };
    }
  }

  #settle(outcome, batch) {
    for (const { action } of this.#waiting.splice(0, batch.length)) localStorage.removeItem(this.#prefix + action.id);
    const detail = { participant: batch[0].participant, actions: batch.map((item) => item.action) };
    this.dispatchEvent(new CustomEvent(outcome, { detail }));
  }

  #report(status, message = "") {
    this.status = status;
    this.message = message;
    this.dispatchEvent(new Event("change"));
  }
}
