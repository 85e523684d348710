// Undo and redo. Each day's stacks come from the study's log, so they outlast a reload.

import { count, describeEdit } from "./format.js";
import { Order } from "./orders.js";
import { previewAction } from "./previews.js";

const OPPOSITE = { undo: "redo", redo: "undo" };

export class Undo {
  /** Where this visit's edits were made, so that undoing goes back to a day that has been left. */
  #steps = { undo: [], redo: [] };

  constructor(editor) {
    this.editor = editor;
  }

  /** Make an edit that can be undone. */
  act(fields) {
    const { editor } = this;
    const { id } = editor.send(fields);
    editor.day.undo.push(id);
    editor.day.redo = [];
    this.#steps.undo.push({ id, place: editor.place, order: editor.order });
    this.#steps.redo = [];
  }

  can(action) {
    return Boolean(this.#elsewhere(action) || this.editor.day[action].length);
  }

  #elsewhere(action) {
    const { editor } = this;
    const last = this.#steps[action].at(-1);
    if (!last || editor.isAt(last.place) || (last.order === Order.BLIND) !== editor.blind) return null;
    if (!editor.setup.participants.includes(last.place.participant)) return null;
    return editor.together && last.place.participant !== editor.day.participant ? null : last;
  }

  /** `action` is "undo" or "redo". */
  async step(action) {
    const { editor } = this;
    const elsewhere = this.#elsewhere(action);
    if (elsewhere) {
      if (!(await editor.open(elsewhere.place, elsewhere.order))) return;
      this.#steps[action].pop();
    }
    const id = editor.day[action].pop();
    if (!id) return editor.showMessage(`There is nothing to ${action} on this day.`);
    this.#steps[action] = this.#steps[action].filter((step) => step.id !== id);
    this.#steps[OPPOSITE[action]].push({ id, place: editor.place, order: editor.order });
    editor.day[OPPOSITE[action]].push(id);
    const edit = editor.day.history.find((edit) => edit.id === id);
    editor.send({ action, target: id });
    editor.stretch = null;
    editor.emit("rows");
    const done = action === "undo" ? "Undone" : "Redone";
    const text = edit ? `${done}: ${describeEdit(edit, editor.day.zone)}` : done;
    editor.showMessage(text);
    if (edit?.source === "bulk") await this.#showDaysChanged(action, id, text);
  }

  /** A bulk edit reaches beyond the open day. The days that changed are those that the opposite step would change. */
  async #showDaysChanged(action, target, text) {
    const { editor } = this;
    const { participant } = editor.day;
    if (!(await editor.outbox.waitForSaved()))
      return editor.showMessage(`${text}. Its days change once this is saved.`);
    const { days } = await previewAction(participant, { action: OPPOSITE[action], target });
    if (editor.day[OPPOSITE[action]].at(-1) === target)
      editor.showMessage(`${text}. ${count(days.length, "day")} changed.`);
  }
}
