// What the person can do to a day, each as one action for the outbox.

import { contains, middle, overlap, seconds } from "../timeline/intervals.js";
import { retimedSpans } from "../timeline/retiming.js";
import { RANKS, isChecked, isLabel, isLeg, isReviewed } from "../timeline/rows.js";
import { period } from "./format.js";
import { Order } from "./orders.js";

export const IMPLAUSIBLE_ADVICE = "Correct an implausible leg, or press K on it if it is right after all.";

export class Edits {
  /** The span that was just given a mode, if that joined it to a neighbour. Another mode changes only this span. */
  #joined = null;

  constructor(editor, undo) {
    Object.assign(this, { editor, undo });
    editor.on("day selection action", () => (this.#joined = null));
  }

  #act(fields, at = this.editor.at) {
    const { editor } = this;
    this.undo.act(fields);
    Object.assign(editor, { at, stretch: null });
    editor.emit("rows");
  }

  #showMessage(text) {
    this.editor.showMessage(text);
  }

  /** Return the span that labels a row. Relabelling one's own label keeps the detected mode as `shown`. */
  #labelSpan(row, mode) {
    const own = isReviewed(row) && row.author === this.editor.setup.author;
    const shown = this.editor.blind ? "" : own ? row.shown : row.mode;
    return { start: row.start, end: row.end, mode, shown, labelled: isLabel(row) };
  }

  #span(row) {
    return { start: row.start, end: row.end, shown: row.mode, labelled: isLabel(row) };
  }

  /** The owner rules by deciding in the queue of disagreements, or by changing an earlier ruling. */
  #isRuling(interval) {
    const { editor } = this;
    const ruled = editor.rows.filter((row) => overlap(row, interval)).some((row) => row.rank === RANKS.ruling);
    return (
      editor.setup.owner &&
      (ruled || (editor.order === Order.PEOPLE_DISAGREE && editor.disagreementsOn(interval).length > 0))
    );
  }

  #label(spans, ruling) {
    const { day, rows } = this.editor;
    if (ruling) day.disagreements = day.disagreements.filter((one) => !spans.some((span) => overlap(one, span)));
    else
      this.#warnIfOutranked(rows.filter((row) => spans.some((span) => overlap(row, span) && row.mode !== span.mode)));
    this.#act({ action: "label", spans, ruling });
  }

  #warnIfOutranked(changed) {
    const rank = Math.max(...changed.map((row) => row.rank));
    if (rank === RANKS.ruling) this.#showMessage("Your label is kept, but the owner's ruling stands.");
    else if (rank > RANKS.reviewer)
      this.#showMessage("Your label is kept. The participant's stands until the owner decides.");
  }

  setMode(mode) {
    const { editor } = this;
    const { selected, stretch, day } = editor;
    if (day.notCarried) return this.#showMessage("The logger was not carried on this day. L takes that back.");
    const { start, end } = stretch ?? selected;
    const span = this.#joined ? { ...this.#joined, mode } : { ...this.#labelSpan(selected, mode), start, end };
    if (span.start < selected.start || span.end > selected.end) span.shown = "";
    editor.keepListed(span);
    this.#label([span], this.#isRuling(span));
    const row = editor.selected;
    if (row.mode !== mode || seconds(row) <= seconds(span)) return;
    this.#joined = span;
    const when = period(span, day.zone);
    this.#showMessage(`This is now one with the ${mode} beside it. Another mode changes only ${when}.`);
  }

  decide(disagreement, mode) {
    const { start, end } = disagreement;
    this.#label([{ start, end, mode, shown: disagreement.mode, labelled: true }], true);
  }

  #hasMode(row) {
    return row.mode !== "gap" && row.mode !== this.editor.setup.unlabelled;
  }

  /** Returns whether the selected row may be left behind. To confirm a correction again would hide it. */
  confirm() {
    const { selected, stretch, setup, order } = this.editor;
    if (stretch || selected.mode === setup.unlabelled) {
      this.#showMessage("Give it a mode first: press its number.");
      return false;
    }
    if (order === Order.IMPLAUSIBLE && selected.implausible) {
      this.#showMessage(IMPLAUSIBLE_ADVICE);
      return false;
    }
    const ruling = order === Order.PEOPLE_DISAGREE && setup.owner && this.editor.disagreementsOn(selected).length > 0;
    if (ruling || (!isReviewed(selected) && this.#hasMode(selected))) {
      this.#label([this.#labelSpan(selected, selected.mode)], ruling);
    }
    return true;
  }

  accept() {
    const { selected } = this.editor;
    this.#act({
      action: "accept",
      spans: [{ ...this.#span(selected), mode: selected.mode, labelled: isChecked(selected) }],
    });
  }

  retime(leg, interval) {
    const ruling = this.#isRuling(leg);
    if (!ruling) this.#warnIfOutranked([leg]);
    this.#act({ action: "label", spans: retimedSpans(leg, interval, leg.mode), ruling }, middle(interval));
  }

  /** Stays are left as detected, so that an area can still mark them. A day without legs has only them to confirm. */
  confirmRest() {
    const { editor } = this;
    const open = editor.rows.filter((row) => !isChecked(row) && this.#hasMode(row));
    const hasLegs = editor.rows.some(isLeg);
    const rows = open.filter((row) => !hasLegs || isLeg(row) || isLabel(row));
    if (rows.length)
      this.#label(
        rows.map((row) => this.#labelSpan(row, row.mode)),
        false,
      );
    else if (editor.openLegs.some((leg) => leg.implausible)) this.#showMessage(IMPLAUSIBLE_ADVICE);
    else if (editor.openLegs.length) this.#showMessage("Give each trip a mode first: press its number.");
    else if (!editor.finished)
      this.#showMessage("This day has no fixes to confirm. Mark it unsure, or as not carried.");
  }

  /** Confirm those of some rows that are legs and not checked yet, as they are shown. */
  confirmLegs(rows) {
    const spans = rows.filter((row) => isLeg(row) && !isChecked(row)).map((row) => this.#labelSpan(row, row.mode));
    if (spans.length) this.#label(spans, false);
  }

  notATrip() {
    const { editor } = this;
    const rows = editor.rows.filter((row) => overlap(row, editor.trip) && row.mode !== "stationary");
    rows.filter(isLeg).forEach((row) => editor.keepListed(row));
    if (rows.length)
      this.#label(
        rows.map((row) => this.#labelSpan(row, "stationary")),
        this.#isRuling(editor.trip),
      );
  }

  /** A click at a moment, on the map or the profile. With `extend` it ends a stretch that the last click began. */
  click(t, { extend, reveal }) {
    const { editor } = this;
    if (editor.tool === "split") this.split(t);
    else if (extend) editor.selectStretch(editor.stretch?.from ?? editor.pinned ?? editor.selected.start, t);
    else editor.select(editor.rowAt(t), { reveal: reveal && editor.rowAt(t) !== editor.selected, pin: t });
  }

  /** The first part is selected afterwards, so that the parts can be labelled in order. */
  split(t) {
    this.editor.change({ tool: null });
    const at = Math.floor(t);
    const row = this.editor.rowAt(at);
    if (at === row.start || !contains(row, at)) return this.#showMessage("There is a boundary here already.");
    this.editor.pinned = null;
    this.#act({ action: "split", at }, middle({ start: row.start, end: at }));
  }

  merge(step) {
    const { selected, setup } = this.editor;
    const other = this.editor.neighbour(selected, step);
    if (selected.mode === setup.unlabelled && other.mode !== selected.mode)
      return this.#showMessage("Give it a mode first.");
    this.#reshape({ action: "merge", spans: [this.#span(selected), this.#span(other)] }, [selected, other]);
  }

  /** The moments to which the boundary at a time can move, or null if there is none that can. */
  boundaryRange(boundary) {
    const after = this.editor.rows.find((row) => row.start === boundary);
    const before = after && this.editor.neighbour(after, -1);
    return before ? { start: before.start + 1, end: after.end - 1, before, after } : null;
  }

  moveBoundary(boundary, t) {
    const { editor } = this;
    const range = this.boundaryRange(boundary);
    const at = range && Math.min(Math.max(Math.floor(t), range.start), range.end);
    if (!range || at === boundary) return editor.emit("selection", false);
    const { before, after } = range;
    const growing = at > boundary ? before : after;
    const kept = editor.selected === before ? { start: before.start, end: at } : { start: at, end: after.end };
    this.#reshape({ action: "move", spans: [this.#span(growing)], at }, [before, after], middle(kept));
  }

  #reshape(fields, rows, at) {
    const ruling = this.editor.setup.owner && rows.some((row) => row.rank === RANKS.ruling);
    if (!ruling) this.#warnIfOutranked(rows.filter((row) => row.mode !== fields.spans[0].shown));
    this.#act({ ...fields, ruling }, at);
  }

  note({ start, end }, text) {
    this.#act({ action: "note", spans: [{ start, end }], text });
  }

  purpose({ start, end }, text) {
    this.#act({ action: "purpose", spans: [{ start, end }], text });
  }

  line(leg, name) {
    this.#act({ action: "line", spans: [this.#span(leg)], text: name });
  }

  toggleCarried() {
    const { start, end, notCarried } = this.editor.day;
    this.#act({ action: "not_carried", spans: [{ start, end }], text: notCarried ? "no" : "" });
  }

  /** Make the selected stay a wait, or the end of a trip. With a leg selected, it is the next stay. */
  toggleWait() {
    const { day, selected } = this.editor;
    const pause = day.pauseFrom(selected);
    if (!pause) return this.#showMessage("A wait lies between two legs.");
    const wasWait = Boolean(day.tripAt(middle(pause)));
    this.#act({ action: "wait", spans: [pause], text: wasWait ? "no" : "" });
    this.#showMessage(`${period(pause, day.zone)} ${wasWait ? "now ends the trip" : "is now a wait within one trip"}.`);
  }

  /** Send an action that a dialog has put together: `area`, `route` or `place`. */
  send(action) {
    this.#act(action);
  }
}
