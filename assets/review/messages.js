// What is said over the map: a passing message, and the hint and buttons of the tool in use.

import { element, fill } from "../dom.js";
import { afterPause } from "./timing.js";

const MESSAGE_MS = 5000;
/** Each tool's hint, and its buttons besides Cancel with the event that each sends. */
const TOOLS = {
  split: ["Click where to split, on the map or the profile.", {}],
  area: ["Click the area's corners. With none, Finish takes a circle around the selected stay.", { Finish: "finish" }],
  reshape: ["Drag a corner or a side. Right-click a corner to drop it.", { Save: "finish", Remove: "remove" }],
};

export function messages(editor, lessons) {
  const [message, hint] = [element(".message", { "aria-live": "polite" }), element(".message")];
  const clear = afterPause(MESSAGE_MS, () => fill(message));
  editor.on("message", (text) => (fill(message, text), clear()));
  editor.on("day", () => fill(message));
  let shownTool = null;
  editor.on("state", () => {
    // A button that is drawn again between press and release would miss its click.
    if (editor.tool && editor.tool === shownTool) return;
    if (editor.tool) fill(message);
    shownTool = editor.tool;
    const blank = editor.day?.detected ? "There are no fixes on this day." : "The modes have not been detected yet.";
    fill(hint, editor.tool ? toolHint(editor) : editor.day && !editor.rows.length && blank);
  });
  return element(".messages", lessons, message, hint);
}

function toolHint(editor) {
  const [text, events] = TOOLS[editor.tool];
  const button = (label, onclick) => element("button", { onclick }, label);
  return element(
    ".line",
    element("span", text),
    Object.entries(events).map(([label, name]) => button(label, () => editor.opening || editor.emit(name))),
    button("Cancel", () => editor.change({ tool: null })),
  );
}
