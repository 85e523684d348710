// Building the page. Text is only ever set as text.

import { iconOfMode } from "../mode-icons.js";

/** `tag` may carry classes, as in "p.hint". Children that are false or null are left out. */
export function element(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = Object.assign(document.createElement(name), properties);
  made.classList.add(...classes);
  made.append(...children.flat().filter(Boolean));
  return made;
}

export function icon(name) {
  const made = element("span.icon", { ariaHidden: "true" });
  made.dataset.icon = name;
  return made;
}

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

export function heading(text) {
  return element("h2", { tabIndex: -1 }, text);
}
