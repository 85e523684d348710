// Everything that a key or a button does, in one table. The sheet of keys is made from it.

import { element, icon } from "../dom.js";
import { silenceOf } from "../timeline/retiming.js";
import { stepCursor } from "./cursor.js";
import { askNote, askPurpose, showHistory, showKeys } from "./dialogs.js";
import { askTime } from "./doubts.js";
import { IMPLAUSIBLE_ADVICE } from "./edits.js";
import { count } from "./format.js";
import { askLine } from "./lines.js";
import { chooseDay, chooseOrder, chooseParticipant } from "./pickers.js";
import { editPlace, listPlaces } from "./places.js";
import { confirmRepeats } from "./repeats.js";

const NOT_MODE_KEYS = { stationary: "0", indoor: "I", unsure: "U", other: "O" };

/**
 * Return the commands by name. Each has `keys`, a `title`, what to `run`, and perhaps an `icon` and `when` it applies.
 * It `repeats` while its key is held, or not. Only with `quickClicks` does a double click run it twice.
 */
export function commandsFor(app) {
  const groups = { Move: moving(app), Label: labelling(app), Reshape: reshaping(app), Day: others(app) };
  const entries = Object.entries(groups).flatMap(([group, commands]) =>
    Object.entries(commands).map(([name, [keys, title, run, more]]) => [name, { group, keys, title, run, ...more }]),
  );
  return Object.fromEntries(entries);
}

function step(editor, direction, everyRow) {
  let row = editor.neighbour(editor.selected, direction);
  while (row && !everyRow && !editor.isListed(row)) row = editor.neighbour(row, direction);
  if (row) editor.select(row);
  return Boolean(row);
}

function moving(app) {
  const { editor, queue } = app;
  const alone = { when: () => !editor.together, anyDay: true };
  const cursor = (direction, how) => [() => stepCursor(editor, direction, how), { repeats: true }];
  return {
    down: [["↓"], "Next leg", () => step(editor, 1), { repeats: true }],
    up: [["↑"], "Previous leg", () => step(editor, -1), { repeats: true }],
    rowDown: [["Shift+↓"], "Next leg, stay or gap", () => step(editor, 1, true), { repeats: true }],
    rowUp: [["Shift+↑"], "Previous leg, stay or gap", () => step(editor, -1, true), { repeats: true }],
    right: [["→"], "Cursor one fix on", ...cursor(1)],
    left: [["←"], "Cursor one fix back", ...cursor(-1)],
    farRight: [[".", "Ctrl+→"], "Cursor 30 s on", ...cursor(1, { far: true })],
    farLeft: [[",", "Ctrl+←"], "Cursor 30 s back", ...cursor(-1, { far: true })],
    selectRight: [["Shift+→"], "Select one fix more", ...cursor(1, { selecting: true })],
    selectLeft: [["Shift+←"], "Select one fix back", ...cursor(-1, { selecting: true })],
    selectFarRight: [[">", "Ctrl+Shift+→"], "Select 30 s more", ...cursor(1, { far: true, selecting: true })],
    selectFarLeft: [["<", "Ctrl+Shift+←"], "Select 30 s back", ...cursor(-1, { far: true, selecting: true })],
    next: [["N"], "Next to review", () => queue.next(), { icon: "skip_next", anyDay: true }],
    back: [["P"], "Back to the one before", () => queue.back(), { when: () => queue.canGoBack, anyDay: true }],
    nextDay: [
      ["]", "PageDown"],
      "Next day",
      () => queue.stepDay(1),
      { icon: "chevron_right", quickClicks: true, anyDay: true },
    ],
    previousDay: [
      ["[", "PageUp"],
      "Previous day",
      () => queue.stepDay(-1),
      { icon: "chevron_left", quickClicks: true, anyDay: true },
    ],
    day: [["D"], "Choose a day", () => chooseDay(app), { icon: "calendar_today", anyDay: true }],
    participant: [["J"], "Choose a participant", () => chooseParticipant(app), { ...alone, icon: "person" }],
    order: [["Q"], "Choose what to review", () => chooseOrder(app), { ...alone, icon: "sort" }],
  };
}

function labelling(app) {
  const { editor, edits, queue, undo } = app;
  const { modes, notModes } = editor.setup;
  const keyOf = (mode, place) => (place < 9 ? [`${place + 1}`] : []);
  const setting = (mode, keys) => [`mode ${mode}`, [keys, mode, () => edits.setMode(mode), { mode }]];
  const accept = () => {
    const leadsOn = queue.isOnItem;
    edits.accept();
    if (leadsOn) return queue.continueItem();
  };
  const confirm = () => {
    const leadsOn = queue.isOnItem;
    if (!edits.confirm()) return;
    if (leadsOn) return queue.continueItem();
    if (step(editor, 1)) return;
    const advice = editor.openLegs.some((leg) => leg.implausible)
      ? IMPLAUSIBLE_ADVICE
      : "Shift+Enter confirms the rest.";
    const open = `${count(editor.openLegs.length, "leg")} still to check. ${advice}`;
    editor.showMessage(editor.finished ? "This day is done. N opens the next." : open);
  };
  return {
    ...Object.fromEntries(modes.map((mode, place) => setting(mode, keyOf(mode, place)))),
    ...Object.fromEntries(notModes.map((mode) => setting(mode, [NOT_MODE_KEYS[mode]]))),
    confirm: [["Enter"], "Confirm and move on", confirm, { icon: "check" }],
    confirmRest: [["Shift+Enter"], "Confirm the rest of the day", () => edits.confirmRest(), { icon: "done_all" }],
    accept: [
      ["K"],
      "An implausible leg is right after all",
      accept,
      { icon: "check", when: () => editor.selected.implausible },
    ],
    notATrip: [
      ["X"],
      "The whole trip was a stay",
      () => edits.notATrip(),
      { icon: "wrong_location", when: () => editor.trip },
    ],
    undo: [
      ["Ctrl+Z"],
      "Undo",
      () => undo.step("undo"),
      { icon: "undo", quickClicks: true, when: () => undo.can("undo") },
    ],
    redo: [
      ["Ctrl+Y", "Ctrl+Shift+Z"],
      "Redo",
      () => undo.step("redo"),
      { icon: "redo", quickClicks: true, when: () => undo.can("redo") },
    ],
  };
}

function reshaping(app) {
  const { editor, edits } = app;
  const has = (direction) => () => editor.neighbour(editor.selected, direction);
  const notBlind = () => !editor.blind;
  const toggle = (tool) => editor.change({ tool: editor.tool === tool ? null : tool });
  const split = () => (editor.cursor === null ? toggle("split") : edits.split(editor.cursor));
  const move = (edge) => () =>
    editor.cursor === null
      ? editor.showMessage("Point at the new place first, or step there with ← and →.")
      : edits.moveBoundary(editor.selected[edge], editor.cursor);
  return {
    split: [["S"], "Split at the cursor", split, { icon: "content_cut", tool: "split" }],
    mergeUp: [
      ["Shift+M"],
      "Merge with the one before",
      () => edits.merge(-1),
      { icon: "vertical_align_top", when: has(-1) },
    ],
    mergeDown: [
      ["M"],
      "Merge with the one after",
      () => edits.merge(1),
      { icon: "vertical_align_bottom", when: has(1) },
    ],
    begin: [["B"], "Begin at the cursor", move("start"), { when: has(-1) }],
    end: [["E"], "End at the cursor", move("end"), { when: has(1) }],
    retime: [
      ["C"],
      "Set the time of an unseen trip",
      () => askTime(app),
      {
        icon: "schedule",
        when: () => editor.selected.mode !== editor.setup.unlabelled && silenceOf(editor.selected, editor.day.silences),
      },
    ],
    note: [["T"], "Add a note", () => askNote(app), { icon: "sticky_note_2" }],
    purpose: [["G"], "Give the trip a purpose", () => askPurpose(app), { icon: "flag", when: () => editor.trip }],
    line: [["Shift+K"], "Choose the line of a ride", () => askLine(app), { when: notBlind }],
    wait: [["Y"], "A wait, or the end of a trip", () => edits.toggleWait(), { icon: "hourglass", when: notBlind }],
    place: [
      ["Shift+P"],
      "Name, merge or part the place",
      () => editPlace(app, editor.visited),
      { icon: "place", when: () => editor.visited },
    ],
    route: [
      ["R"],
      "Confirm repeated trips together",
      () => confirmRepeats(app),
      { icon: "route", when: () => editor.trip && notBlind() },
    ],
    area: [["A"], "Draw an indoor area", () => toggle("area"), { icon: "pentagon", when: notBlind, tool: "area" }],
    areas: [
      ["Shift+A"],
      "All places and indoor areas",
      () => listPlaces(app),
      { icon: "home", when: () => editor.day.areas.length || editor.day.places.length },
    ],
    escape: [["Escape"], "Drop the stretch or the tool", () => escape(editor)],
  };
}

function escape(editor) {
  editor.change({ tool: null, playing: false });
  editor.select(editor.selected, { reveal: false });
}

function others(app) {
  const { editor, edits } = app;
  const together = () => editor.change({ together: !editor.together, playing: !editor.together });
  return {
    zoom: [
      ["Z"],
      "Zoom to the selection",
      () => editor.emit("show", editor.stretch ?? editor.selected),
      { icon: "zoom_in" },
    ],
    whole: [["W"], "Show the whole day", () => editor.emit("show", editor.extent), { icon: "zoom_out_map" }],
    backdrop: [["/"], "Switch between streets and imagery", () => editor.emit("backdrop"), { anyDay: true }],
    fold: [["F"], "Fold or unfold long stays", () => app.profile.toggleFolds(), { icon: "unfold_less" }],
    play: [
      ["Space"],
      "Play or pause the day",
      () => editor.change({ playing: !editor.playing }),
      { icon: "play_arrow" },
    ],
    together: [["V"], "With the participant at the desk", together],
    carried: [
      ["L"],
      "The logger was not carried",
      () => edits.toggleCarried(),
      { icon: "location_off", when: () => !editor.blind },
    ],
    lessons: [
      ["Shift+R"],
      "Legs that the last labels changed",
      () => app.lessons.list(),
      { when: () => app.lessons.any },
    ],
    history: [["H"], "The day's history", () => showHistory(app), { icon: "history" }],
    keys: [["?"], "All keys", () => showKeys(app), { icon: "keyboard", anyDay: true }],
  };
}

function applies(editor, command) {
  return Boolean(editor.day && (command.anyDay || editor.rows.length) && (!command.when || command.when()));
}

/** Nothing runs while another day is opening: a key must never label what nobody has seen. */
export function perform({ editor, commands }, command) {
  if (editor.opening || !applies(editor, command)) return;
  if (editor.playing && command !== commands.play) editor.change({ playing: false });
  command.run()?.catch?.((error) => editor.showMessage(error.message));
}

/** A button for a command, which is disabled while that does not apply. Without a `label` it shows only its icon. */
export function button(app, name, label, { withKey = false, kind = "" } = {}) {
  const command = app.commands[name];
  const [key] = command.keys;
  const node = element(
    `button${kind}`,
    {
      title: key ? `${command.title} (${key})` : command.title,
      "aria-label": !label && command.title,
      onclick: ({ detail }) => (detail <= 1 || command.quickClicks) && perform(app, command),
    },
    command.icon && icon(command.icon),
    label && element("span.words", label),
    withKey && key && element("kbd", { "aria-hidden": "true" }, key.replace("Shift+", "⇧").replace("Enter", "↵")),
  );
  const update = () => {
    node.disabled = !applies(app.editor, command);
    if (command.tool) node.ariaPressed = String(app.editor.tool === command.tool);
  };
  app.editor.on("day rows selection state queue", update);
  update();
  return node;
}
