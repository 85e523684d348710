// The buttons, headings and mode icons of My trips.

import { element, icon } from "../dom.js";
import { iconOfMode } from "../mode-icons.js";

export function modeIcon(mode, colours) {
  const made = icon(iconOfMode(mode));
  made.classList.add("mode");
  made.style.setProperty("--mode", colours[mode]);
  return made;
}

/** `symbol` is an icon's name, or an element. */
export function button(kind, symbol, text, onclick) {
  const shown = typeof symbol === "string" ? icon(symbol) : symbol;
  return element(`button.${kind}`, { type: "button", onclick }, shown, element("span", {}, text));
}

export function iconButton(name, ariaLabel, onclick, disabled = false) {
  return element("button.plain", { type: "button", ariaLabel, onclick, disabled }, icon(name));
}

/** What was typed in a field. A text cut off in the middle of an emoji is not valid JSON text for the server. */
export function typedText(field) {
  return new TextDecoder().decode(new TextEncoder().encode(field.value.trim()));
}

export function heading(text) {
  return element("h2", { tabIndex: -1 }, text);
}
