// Undo and redo. Each day's stacks come from the study's log, so they outlast a reload.

import { describeEdit } from "./format.js";

const OPPOSITE = { undo: "redo", redo: "undo" };

export class Undo {
  /** Where this visit's edits were made, so that undoing goes back to a day that has been left. */
  #steps = { undo: [], redo: [] };
  /** For each edit of this day, the rows as they will be once it is undone or redone. */
  #rows = new Map();

  constructor(editor) {
    this.editor = editor;
    editor.on("day", () => this.#rows.clear());
  }

  /** Make an edit that can be undone. */
  act(fields) {
    const { editor } = this;
    const before = editor.rows;
    const { id } = editor.send(fields);
    this.#rows.set(id, before);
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
    if (!last || editor.isAt(last.place) || (last.order === "blind") !== editor.blind) return null;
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
    const now = editor.rows;
    editor.send({ action, target: id }, this.#rows.get(id) ?? now);
    this.#rows.set(id, now);
    editor.stretch = null;
    editor.emit("rows");
    const edit = editor.day.history.find((edit) => edit.id === id);
    const done = action === "undo" ? "Undone" : "Redone";
    editor.showMessage(edit ? `${done}: ${describeEdit(edit, editor.day.zone)}` : done);
  }
}
