// The order of the screens: the newest unanswered day first, one trip at a time, and then the day's summary.

import { Clock } from "../clock.js";
import { element } from "../dom.js";
import { actionToEdit } from "../timeline/edits.js";
import { undo } from "./actions.js";
import { AnswerStore } from "./answers.js";
import { BackButton } from "./back-button.js";
import { Frame } from "./frame.js";
import { rideNames } from "./lines.js";
import { showMenu } from "./menu.js";
import { metres } from "./path.js";
import { showNothingYet, showSummary } from "./summary.js";
import { showTrip } from "./trip.js";
import { button, heading } from "./widgets.js";

const BUSY_MS = 1500;

export class App {
  store = new AnswerStore();
  /** The day that is open. */
  day = null;
  /** Shows again the trip or summary that a question or the menu was opened from. */
  back = () => this.start();
  #frame;
  #backButton;
  #trying;
  /** The answer that was just given, and where: Undo is about this one, also once the next trip shows. */
  #latest = null;
  #origin = null;
  #waiting;
  /** Set while a `trip` or the summary shows, and no question or menu. */
  #opened = null;

  constructor(root, translations, trying) {
    this.translations = translations;
    this.#frame = new Frame(root, translations);
    this.#backButton = new BackButton(root);
    this.#trying = trying;
  }

  get overview() {
    return this.store.overview;
  }

  get map() {
    return this.#frame.map;
  }

  text(key, values) {
    return this.translations.text(key, values);
  }

  modeName(id) {
    return this.translations.mode(this.overview.modes.find((mode) => mode.id === id)?.name ?? id);
  }

  async start() {
    const isFirst = !this.store.outbox;
    if (!(await this.#succeeds(this.store.refresh(), () => this.start()))) return;
    if (isFirst) this.#followOutbox();
    this.clock = new Clock(this.overview.zone);
    this.day = null;
    this.back = () => this.start();
    const first = this.store.unanswered[0] ?? this.overview.days[0];
    if (this.overview.busy) {
      // The work may wait behind a long job of the owner's, and the days that are there need not.
      const proceed =
        first && button("line", "calendar_month", this.translations.date(first.date), () => this.openDay(first.date));
      this.show([heading(this.text("finding")), element("progress"), proceed]);
      this.#waiting = setTimeout(() => this.#pollUntilReady(), BUSY_MS);
    } else if (first) {
      await this.openDay(first.date);
      this.store.prefetch();
    } else {
      showNothingYet(this);
    }
  }

  /** Start over once the work is done, unless they have gone to another screen meanwhile. */
  async #pollUntilReady() {
    const waiting = this.#waiting;
    const { busy } = await this.store.json("my-trips").catch(() => ({ busy: false }));
    if (this.#waiting !== waiting) return;
    if (busy) this.#waiting = setTimeout(() => this.#pollUntilReady(), BUSY_MS);
    else this.start();
  }

  #followOutbox() {
    this.store.outbox.addEventListener("change", () => {
      this.#showStatus();
      if (this.day && !this.store.outbox.unsaved().length) this.#followStudy();
    });
    this.store.outbox.addEventListener("refused", () => this.day && this.openDay(this.day.date));
  }

  /** Fetch the day again, since a saved answer can change which stays the study takes for waits, and the places. */
  async #followStudy() {
    const shown = this.day;
    const day = await this.store.load(shown.date).catch(() => shown);
    const outline = ({ trips }) => JSON.stringify(trips.map(({ start, end, from, to }) => [start, end, from, to]));
    if (this.day !== shown || !this.#opened || outline(day) === outline(shown)) return;
    this.day = day;
    this.#open(this.#opened.trip && (day.tripAt(this.#opened.trip.start) ?? day.openTrip()));
  }

  /** Whether a request succeeded. If not, the screen says why and offers to try again. */
  async #succeeds(request, retry) {
    try {
      await request;
      return true;
    } catch (error) {
      this.show([heading(this.errorText(error)), button("main", "refresh", this.text("try_again"), retry)]);
      return false;
    }
  }

  errorText(error) {
    if (!error.status) return this.text("no_connection");
    return error.status === 401 ? this.text("link_ended") : this.text("failed", { reason: error.message });
  }

  /** `origin` shows the screen that the day was opened from, which is where Back leads from its first trip. */
  async openDay(date, origin = null) {
    this.#origin = origin;
    if (!(await this.#succeeds(this.store.load(date), () => this.openDay(date, origin)))) return;
    this.day = this.store.day(date);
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
    this.#opened = { trip };
    // The summary of a day with trips has nothing of its own to undo.
    const interval = trip ?? (this.day.trips.length ? null : this.day.asked);
    const answers = this.#latest?.answers ?? (interval ? this.day.lastAnswer(interval) : []);
    this.#frame.showUndo(answers.length ? () => this.#undo(answers) : null);
  }

  /** Send an answer about the trip at a time. Go on to the next trip unless it is open still, or `stay` is set. */
  answer(actions, time, { stay = false } = {}) {
    const answers = this.#send(actions).map((action) => actionToEdit(action, "participant"));
    const trip = this.day.tripAt(time);
    this.#latest = answers.length ? { answers, text: trip && !stay ? this.describe(trip) : "" } : null;
    this.#open(stay ? trip : this.day.openTrip(time));
  }

  #undo(answers) {
    this.#send(undo(answers));
    this.browse(this.day.tripAt(answers[0].marks[0]?.start) ?? this.day.openTrip());
  }

  #send(actions) {
    const sent = this.store.send(actions);
    this.day = this.store.day(this.day.date);
    return sent;
  }

  /**
   * Show a screen. With `trips` it has the map, which points out any `place`. With `onBack` it has a way back, and
   * `onEarlier` is one without a button.
   */
  show(content, { trips, place, onBack, onEarlier } = {}) {
    clearTimeout(this.#waiting);
    this.#waiting = this.#opened = null;
    const notices = [this.overview?.simulated && "simulated", this.#trying && "trying"].filter(Boolean);
    const title = trips ? this.translations.date(this.day.date) : this.text("title");
    this.#frame.showHeader(title, notices, this.overview && (() => showMenu(this)));
    this.#frame.showPanel(content, { withMap: Boolean(trips), onBack });
    this.#backButton.set(onBack ?? onEarlier ?? (this.#origin && (() => this.#backToOrigin())));
    this.#frame.showUndo(null);
    this.#showStatus();
    if (trips) this.map.show(this.day, trips, this.overview.colours);
    if (place) this.map.pointOut(place);
  }

  #backToOrigin() {
    const origin = this.#origin;
    this.#origin = null;
    return origin();
  }

  #showStatus() {
    const { status = "saved", message } = this.store.outbox ?? {};
    const texts = {
      saved: this.#latest ? `${this.text("saved")} ${this.#latest.text}` : "",
      saving: this.text("saving"),
      unsaved: `${this.text("unsaved")} ${message}`,
      refused: this.text("failed", { reason: message }),
    };
    this.#frame.showStatus(status, texts[status]);
  }

  interval({ start, end }) {
    return this.text("interval", { start: this.clock.format(start), end: this.clock.format(end) });
  }

  /** As in "08:12 to 08:41, 6.2 km, bus". */
  describe({ start, end, parts }) {
    const modes = rideNames(this, parts).join(this.text("then"));
    const far = parts.every((part) => part.mode === "stationary") ? 0 : metres(this.day.path, parts);
    return [this.interval({ start, end }), far >= 5 && this.translations.distance(far), modes]
      .filter(Boolean)
      .join(", ");
  }
}
