// From a key press to its command.

import { perform } from "./commands.js";

const NAMES = { ArrowDown: "↓", ArrowUp: "↑", ArrowLeft: "←", ArrowRight: "→", " ": "Space" };

/** A key as the commands name it. On some layouts digits need Shift, or brackets AltGr, and letters are not Latin. */
function keyName({ key, code, ctrlKey, metaKey, shiftKey, altKey }) {
  if (/^[\d?[\].,<>/]$/.test(key) && !metaKey && (altKey ? !/\d/.test(key) : !ctrlKey)) return key;
  if (altKey) return "";
  const byPlace = /^Digit(\d)$/.exec(code) ?? (/^[^\0-\x7f]$/u.test(key) && /^Key(\w)$/.exec(code));
  const name = byPlace ? byPlace[1] : (NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key));
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${shiftKey ? "Shift+" : ""}${name}`;
}

/** Listen in the page, or in the map's frame, which gets the keys after a click on it. */
export function listenForKeys(app, view) {
  const onKey = (event) => {
    if (!event.key) return;
    const name = keyName(event);
    const typing = event.target.closest?.("input, textarea, select");
    if (app.root.querySelector("dialog[open]")) return event.stopPropagation(); // Streamlit has keys of its own.
    if (typing || (["Enter", "Space"].includes(name) && event.target.closest?.("button, a"))) return;
    const command = Object.values(app.commands).find(({ keys }) => keys.includes(name));
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    if (name === "Enter" && ["area", "reshape"].includes(app.editor.tool))
      app.editor.opening || app.editor.emit("finish");
    else if (!event.repeat || command.repeats || name.startsWith("Ctrl+")) perform(app, command);
  };
  view.addEventListener("keydown", onKey, { capture: true, signal: app.signal });
}
