// What the last labels taught: the participant's other legs that changed, and the trips that repeat this one.

import { element, fill } from "../dom.js";
import { middle, seconds } from "../timeline/intervals.js";
import { request } from "./api.js";
import { openDialog } from "./dialogs.js";
import { count, duration, moment } from "./format.js";
import { Order } from "./orders.js";
import { confirmRepeats } from "./repeats.js";
import { swatch } from "./swatch.js";
import { afterPause } from "./timing.js";

const PAUSE_MS = 200;
const SHOWN_MS = 12000;
const FEWEST_REPEATS = 2;
const MOST_EDITS = 1000;

/** Asks the study once edits are saved and the keys pause, one question at a time, so that no key waits for it. */
export class Lessons {
  element = element(".message", { "aria-live": "polite" });
  #last = null;
  /** The saved actions that were not asked about yet, by participant. */
  #waiting = new Map();
  #asking = false;
  #askSoon = afterPause(PAUSE_MS, () => this.#ask());
  #hideSoon = afterPause(SHOWN_MS, () => fill(this.element));

  constructor(app) {
    this.app = app;
    const { editor, signal } = app;
    editor.outbox.addEventListener("saved", ({ detail }) => this.#note(detail), { signal });
    editor.on("action", () => fill(this.element));
    editor.on("state day", () => this.#last && !this.#mayShow(this.#last.participant) && fill(this.element));
  }

  /** Whether there are changed legs to list. */
  get any() {
    return Boolean(this.#last?.legs.length) && this.#mayShow(this.#last.participant);
  }

  #mayShow(participant) {
    const { blind, together, day, setup } = this.app.editor;
    return !blind && setup.participants.includes(participant) && (!together || day.participant === participant);
  }

  #note({ participant, actions }) {
    const teaching = actions.filter((action) => !action.blind && (action.action === "label" || action.target));
    if (!teaching.length) return;
    this.#waiting.set(participant, [...(this.#waiting.get(participant) ?? []), ...teaching].slice(-MOST_EDITS));
    this.#askSoon();
  }

  async #ask() {
    if (this.#asking) return;
    this.#asking = true;
    for (const [participant, actions] of this.#waiting) {
      this.#waiting.delete(participant);
      const span = actions.at(-1).spans?.at(-1);
      const at = span ? middle(span) : null;
      const body = { participant, at, edits: actions.map(({ id }) => id) };
      const answer = await request("lessons", {}, body).catch(() => null);
      if (answer && this.#mayShow(participant)) this.#show({ ...answer, participant, at, undone: !span });
    }
    this.#asking = false;
  }

  #show(answer) {
    const { participant, legs, repeats, at } = answer;
    const { editor } = this.app;
    if (legs.length) this.#last = answer;
    const offer = async () => {
      fill(this.element);
      if (await editor.open({ participant, at }, Order.DAY_BY_DAY)) await confirmRepeats(this.app);
    };
    const button = (label, run) =>
      element("button", { onclick: () => editor.opening || run()?.catch((e) => editor.showMessage(e.message)) }, label);
    const parts = [
      legs.length > 0 && [element("span", this.#describe(answer)), button("Show them", () => this.list())],
      repeats >= FEWEST_REPEATS && [element("span", `${repeats} trips repeat it.`), button("Confirm together", offer)],
    ].filter(Boolean);
    if (!parts.length) return;
    fill(this.element, element(".line", parts));
    this.#hideSoon();
  }

  /** As in "6 more legs now say bus." */
  #describe({ participant, legs, undone }) {
    const modes = [...new Set(legs.map((leg) => leg.mode))];
    const whose = participant === this.app.editor.day.participant ? "" : ` of ${participant}`;
    const subject = count(legs.length, undone ? "other leg" : "more leg") + whose;
    return `${subject} now ${legs.length === 1 ? "says" : "say"} ${modes.join(" or ")}.`;
  }

  /** List the legs that changed last. Each opens its day. */
  list() {
    const { editor } = this.app;
    const { participant, legs, zone } = this.#last;
    const open = (leg) => {
      close();
      editor.open({ participant, at: middle(leg) }, Order.DAY_BY_DAY).catch((e) => editor.showMessage(e.message));
    };
    const line = (leg) =>
      element(
        "button",
        { type: "button", onclick: () => open(leg) },
        element(".line", swatch(editor, leg.mode, false)),
        element(
          "span",
          `${moment(leg.start, zone)}, ${duration(seconds(leg))}`,
          element("small", { style: "white-space: normal" }, `Was ${leg.was}. ${leg.why}`),
        ),
        element("b", leg.mode),
      );
    const close = openDialog(this.app, `Legs of ${participant} that changed`, [
      element("p", "They are still detections, until someone confirms them."),
      element(".entries", legs.map(line)),
    ]);
  }
}
