// Small windows over the editor: a note, a purpose, the day's history, and the sheet of keys.

import { fill, h, icon } from "./dom.js";
import { dayName, editWords, moment, period, person } from "./words.js";

const MAX_TEXT = 2000;
const MOUSE = {
  Click: "Select, and put the cursor there",
  "Drag on the profile": "Select a stretch",
  "Click, Shift+click": "Select the stretch between",
  "Drag a handle": "Move a boundary",
  "Wheel, Shift+wheel": "Zoom, pan the profile",
  "Double-click": "Zoom to a leg",
};

/** Show a dialog, and return a function that closes it. It is a form: `submit` or `cancel` follows its closing. */
export function openDialog(bench, title, content, { submit, cancel, kind = "" } = {}) {
  const close = () => {
    dialog.close();
    dialog.remove();
    bench.focus();
  };
  const dismiss = (event) => {
    event.preventDefault();
    close();
    cancel?.();
  };
  const onsubmit = (event) => {
    event.preventDefault();
    close();
    submit?.();
  };
  const dialog = h(
    `dialog${kind}`,
    {
      "aria-label": title,
      oncancel: dismiss,
      onmousedown: (event) => (event.target === dialog ? dismiss(event) : undefined),
    },
    h(
      "form",
      { onsubmit },
      h(
        "header",
        h("h2", title),
        h("button.quiet", { type: "button", "aria-label": "Close", onclick: dismiss }, icon("close")),
      ),
      content,
    ),
  );
  bench.root.append(dialog);
  dialog.showModal();
  return close;
}

export function askNote(bench) {
  const { editor, edits } = bench;
  const about = editor.stretch ?? editor.selected;
  const input = h("input", { autofocus: true, maxlength: MAX_TEXT, "aria-label": "Note", autocomplete: "off" });
  const submit = () => input.value.trim() && edits.note(about, input.value.trim());
  const content = h(".line", input, h("button.primary", "Add"));
  openDialog(bench, `Note on ${period(about, editor.day.zone)}`, content, { submit });
}

export function askPurpose(bench) {
  const { editor, edits } = bench;
  const { trip } = editor;
  const { purposes } = editor.setup;
  const input = h("input", { autofocus: true, maxlength: 80, "aria-label": "Purpose", value: trip.purpose });
  const choose = (purpose) => {
    input.value = purpose;
    input.form.requestSubmit();
  };
  // The first letters are enough, as in "wo" and Enter.
  input.oninput = ({ inputType }) => {
    const typed = input.value;
    const whole = inputType === "insertText" && purposes.find((purpose) => purpose.startsWith(typed));
    if (whole) input.setRangeText(whole.slice(typed.length), typed.length, typed.length, "select");
  };
  const content = [
    h(".line", input, h("button.primary", "Save")),
    h(
      ".choices",
      purposes.map((purpose) => h("button", { type: "button", onclick: () => choose(purpose) }, purpose)),
    ),
  ];
  const submit = () => edits.purpose(trip, input.value.trim());
  openDialog(bench, `Purpose of the trip ${period(trip, editor.day.zone)}`, content, { submit });
  input.select();
}

export function showHistory(bench) {
  const { editor } = bench;
  const { day, setup } = editor;
  const line = (edit) => {
    const how = [edit.ruling && "ruling", edit.present && "participant present", edit.undone && "undone"];
    const who = [person(edit.author, setup.author), moment(edit.at), ...how.filter(Boolean)];
    return h(edit.undone ? "li.undone" : "li", h("span", editWords(edit, day.zone)), h("small", who.join(" · ")));
  };
  const list = h("ol.history", { tabindex: 0, autofocus: true });
  // The last edits may still be on their way.
  const draw = () => {
    const { history } = editor.day;
    fill(list, history.length ? history.map(line).reverse() : h("p.hint", "Nobody has edited this day yet."));
    editor.on("rows", () => list.isConnected && draw(), { once: true });
  };
  draw();
  openDialog(bench, `History of ${dayName(day.date)}`, list);
}

export function showKeys(bench) {
  const line = (title, keys) =>
    h(
      ".line",
      h("span", title),
      keys.map((key) => h("kbd", key)),
    );
  const keyed = Object.values(bench.commands).filter(({ keys }) => keys.length);
  const groups = [...new Set(keyed.map(({ group }) => group))].map((name) =>
    h(
      "section",
      h("h3", name),
      keyed.filter(({ group }) => group === name).map(({ title, keys }) => line(title, keys)),
    ),
  );
  const mouse = Object.entries(MOUSE).map(([gesture, title]) => h(".line", h("span", title), h("small", gesture)));
  openDialog(bench, "Keys", h(".sheet", groups, h("section", h("h3", "Mouse"), mouse)), { kind: ".wide" });
}
