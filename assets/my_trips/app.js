// Which screen comes when: the newest unanswered day first, one trip at a time, and then the day as a whole.

import { asAnswer, undo } from "./actions.js";
import { Clock } from "./clock.js";
import { Diary } from "./diary.js";
import { button, element, heading } from "./dom.js";
import { Frame } from "./frame.js";
import { showMenu } from "./menu.js";
import { metres } from "./path.js";
import { showNothingYet, showSummary } from "./summary.js";
import { showTrip } from "./trip.js";

const BUSY_MS = 1500;

export class App {
  diary = new Diary();
  /** The day that is open. */
  day = null;
  /** Shows again the trip or summary that a question or the menu was opened from. */
  back = () => this.start();
  #frame;
  #trying;
  /** The answer that was just given, and where: Undo is about this one, also once the next trip shows. */
  #latest = null;
  #waiting;

  constructor(root, words, trying) {
    this.words = words;
    this.#frame = new Frame(root, words);
    this.#trying = trying;
  }

  get overview() {
    return this.diary.overview;
  }

  get map() {
    return this.#frame.map;
  }

  say(key, values) {
    return this.words.say(key, values);
  }

  async start() {
    const isFirst = !this.diary.outbox;
    if (!(await this.#reached(this.diary.refresh(), () => this.start()))) return;
    if (isFirst) this.#followOutbox();
    this.clock = new Clock(this.overview.zone);
    this.day = null;
    this.back = () => this.start();
    const first = this.diary.unanswered[0] ?? this.overview.days[0];
    if (this.overview.busy) {
      // The work may wait behind a long job of the owner's, and the days that are there need not.
      const goOn =
        first && button("line", "calendar_month", this.words.date(first.date), () => this.openDay(first.date));
      this.show([heading(this.say("finding")), element("progress"), goOn]);
      this.#waiting = setTimeout(() => this.#lookAgain(), BUSY_MS);
    } else if (first) {
      await this.openDay(first.date);
      this.diary.loadAhead();
    } else {
      showNothingYet(this);
    }
  }

  /** Start over once the work is done, unless they have gone to another screen meanwhile. */
  async #lookAgain() {
    const waiting = this.#waiting;
    const { busy } = await this.diary.ask("my-trips").catch(() => ({ busy: false }));
    if (this.#waiting !== waiting) return;
    if (busy) this.#waiting = setTimeout(() => this.#lookAgain(), BUSY_MS);
    else this.start();
  }

  #followOutbox() {
    this.diary.outbox.addEventListener("change", () => this.#showStatus());
    this.diary.outbox.addEventListener("refused", () => this.day && this.openDay(this.day.date));
  }

  /** Whether a request succeeded. If not, the screen says why and offers to try again. */
  async #reached(request, retry) {
    try {
      await request;
      return true;
    } catch (error) {
      this.show([heading(this.trouble(error)), button("main", "refresh", this.say("try_again"), retry)]);
      return false;
    }
  }

  trouble(error) {
    if (!error.status) return this.say("no_connection");
    return error.status === 401 ? this.say("link_ended") : this.say("failed", { reason: error.message });
  }

  async openDay(date) {
    if (!(await this.#reached(this.diary.load(date), () => this.openDay(date)))) return;
    this.day = this.diary.day(date);
    this.browse(this.day.openTrip());
  }

  /** Go to a trip of the day, or with none to its summary. */
  browse(trip) {
    this.#latest = null;
    this.#open(trip);
  }

  #open(trip) {
    this.back = () => this.#open(trip);
    if (trip) showTrip(this, trip);
    else showSummary(this);
    // The summary of a day with trips has nothing of its own to undo.
    const interval = trip ?? (this.day.trips.length ? null : this.day.asked);
    const answers = this.#latest?.answers ?? (interval ? this.day.lastAnswer(interval) : []);
    this.#frame.showUndo(answers.length ? () => this.#undo(answers) : null);
  }

  /** Send an answer about the trip at a time. Go on to the next trip unless it is open still, or `stay` is set. */
  answer(actions, time, { stay = false } = {}) {
    const answers = this.#send(actions).map(asAnswer);
    const trip = this.day.tripAt(time);
    this.#latest = answers.length ? { answers, text: trip && !stay ? this.describe(trip) : "" } : null;
    this.#open(stay ? trip : this.day.openTrip(time));
  }

  #undo(answers) {
    this.#send(undo(answers));
    this.browse(this.day.tripAt(answers[0].marks[0].start) ?? this.day.openTrip());
  }

  #send(actions) {
    const sent = this.diary.send(actions);
    this.day = this.diary.day(this.day.date);
    return sent;
  }

  /** Show a screen. With `trips` it has the map, and with `onBack` a way back. */
  show(content, { trips, onBack } = {}) {
    clearTimeout(this.#waiting);
    this.#waiting = null;
    const notices = [this.overview?.simulated && "simulated", this.#trying && "trying"].filter(Boolean);
    const title = trips ? this.words.date(this.day.date) : this.say("title");
    this.#frame.showHeader(title, notices, this.overview && (() => showMenu(this)));
    this.#frame.showPanel(content, { withMap: Boolean(trips), onBack });
    this.#frame.showUndo(null);
    this.#showStatus();
    if (trips) this.map.show(this.day, trips, this.overview.colours);
  }

  #showStatus() {
    const { status = "saved", message } = this.diary.outbox ?? {};
    const texts = {
      saved: this.#latest ? `${this.say("saved")} ${this.#latest.text}` : "",
      saving: this.say("saving"),
      unsaved: `${this.say("unsaved")} ${message}`,
      refused: this.say("failed", { reason: message }),
    };
    this.#frame.showStatus(status, texts[status]);
  }

  interval({ start, end }) {
    return this.say("interval", { start: this.clock.shows(start), end: this.clock.shows(end) });
  }

  /** As in "08:12 to 08:41, 6.2 km, bus". */
  describe({ start, end, parts }) {
    const modes = parts.map((part) => this.words.mode(part.mode)).join(this.say("then"));
    const far = parts.every((part) => part.mode === "stationary") ? 0 : metres(this.day.asked.path, parts);
    return [this.interval({ start, end }), far >= 5 && this.words.distance(far), modes].filter(Boolean).join(", ");
  }
}
