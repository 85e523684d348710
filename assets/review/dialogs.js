// Small windows over the editor: a note, a purpose, the day's history, and the sheet of keys.

import { element, fill, icon } from "../dom.js";
import { dayName, describeEdit, moment, period, person } from "./format.js";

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
export function openDialog(app, title, content, { submit, cancel, kind = "" } = {}) {
  const close = () => {
    dialog.close();
    dialog.remove();
    app.focus();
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
  const dialog = element(
    `dialog${kind}`,
    {
      "aria-label": title,
      oncancel: dismiss,
      onmousedown: (event) => (event.target === dialog ? dismiss(event) : undefined),
    },
    element(
      "form",
      { onsubmit },
      element(
        "header",
        element("h2", title),
        element("button.quiet", { type: "button", "aria-label": "Close", onclick: dismiss }, icon("close")),
      ),
      content,
    ),
  );
  app.root.append(dialog);
  dialog.showModal();
  return close;
}

export function askNote(app) {
  const { editor, edits } = app;
  const about = editor.stretch ?? editor.selected;
  const input = element("input", { autofocus: true, maxlength: MAX_TEXT, "aria-label": "Note", autocomplete: "off" });
  const submit = () => input.value.trim() && edits.note(about, input.value.trim());
  const content = element(".line", input, element("button.primary", "Add"));
  openDialog(app, `Note on ${period(about, editor.day.zone)}`, content, { submit });
}

export function askPurpose(app) {
  const { editor, edits } = app;
  const { trip } = editor;
  const { purposes } = editor.setup;
  const input = element("input", { autofocus: true, maxlength: 80, "aria-label": "Purpose", value: trip.purpose });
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
    element(".line", input, element("button.primary", "Save")),
    element(
      ".choices",
      purposes.map((purpose) => element("button", { type: "button", onclick: () => choose(purpose) }, purpose)),
    ),
  ];
  const submit = () => edits.purpose(trip, input.value.trim());
  openDialog(app, `Purpose of the trip ${period(trip, editor.day.zone)}`, content, { submit });
  input.select();
}

export function showHistory(app) {
  const { editor } = app;
  const { day, setup } = editor;
  const line = (edit) => {
    const how = [edit.ruling && "ruling", edit.present && "participant present", edit.undone && "undone"];
    const who = [person(edit.author, setup.author), moment(edit.at), ...how.filter(Boolean)];
    return element(
      edit.undone ? "li.undone" : "li",
      element("span", describeEdit(edit, day.zone)),
      element("small", who.join(" · ")),
    );
  };
  const list = element("ol.history", { tabindex: 0, autofocus: true });
  // The last edits may still be on their way.
  const draw = () => {
    const { history } = editor.day;
    fill(list, history.length ? history.map(line).reverse() : element("p.hint", "Nobody has edited this day yet."));
    editor.on("rows", () => list.isConnected && draw(), { once: true });
  };
  draw();
  openDialog(app, `History of ${dayName(day.date)}`, list);
}

export function showKeys(app) {
  const line = (title, keys) =>
    element(
      ".line",
      element("span", title),
      keys.map((key) => element("kbd", key)),
    );
  const keyed = Object.values(app.commands).filter(({ keys }) => keys.length);
  const groups = [...new Set(keyed.map(({ group }) => group))].map((name) =>
    element(
      "section",
      element("h3", name),
      keyed.filter(({ group }) => group === name).map(({ title, keys }) => line(title, keys)),
    ),
  );
  const mouse = Object.entries(MOUSE).map(([gesture, title]) =>
    element(".line", element("span", title), element("small", gesture)),
  );
  openDialog(app, "Keys", element(".sheet", groups, element("section", element("h3", "Mouse"), mouse)), {
    kind: ".keys",
  });
}
