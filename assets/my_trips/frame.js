// The fixed parts of the page: the header, the map, and the line that says whether the answers are saved.

import { element, icon } from "../dom.js";
import { TripMap } from "./map.js";
import { button, iconButton } from "./widgets.js";

const STATUS_ICONS = { saved: "cloud_done", saving: "cloud_upload", unsaved: "cloud_off", refused: "error" };

export class Frame {
  #header = element("header");
  #panel = element("section.panel");
  #status = element("p", { role: "status" });
  #undo = element("div");
  #root;
  #translations;

  constructor(root, translations) {
    this.#root = root;
    this.#translations = translations;
    this.map = new TripMap();
    root.append(this.#header, this.map.element, this.#panel, element("footer", {}, this.#status, this.#undo));
  }

  /** `notices` are keys of the wording. Without `onMenu` there is no menu yet. */
  showHeader(title, notices, onMenu) {
    this.#root.lang = this.#translations.code;
    const menu = onMenu && button("plain", "menu", this.#translations.text("menu"), onMenu);
    this.#header.replaceChildren(
      element("div.row", {}, element("h1", {}, title), menu),
      ...notices.map((key) => element("p.notice", {}, this.#translations.text(key))),
    );
  }

  showPanel(content, { withMap = false, onBack } = {}) {
    this.map.element.hidden = !withMap;
    const back = onBack && button("plain.back", "arrow_back", this.#translations.text("back"), onBack);
    this.#panel.replaceChildren(element("div.screen", {}, back, content));
    this.#panel.scrollTop = 0;
    this.#panel.querySelector("h2")?.focus({ preventScroll: true });
  }

  /** `text` may be empty. */
  showStatus(status, text) {
    this.#status.className = status;
    this.#status.replaceChildren(...(text ? [icon(STATUS_ICONS[status]), element("span", {}, text)] : []));
  }

  showUndo(onUndo) {
    this.#undo.replaceChildren(...(onUndo ? [button("plain", "undo", this.#translations.text("undo"), onUndo)] : []));
  }
}

/** "Trip 2 of 5", between arrows. An arrow without a function is greyed. */
export function stepper(translations, text, onEarlier, onLater) {
  return element(
    "div.row.stepper",
    {},
    iconButton("chevron_left", translations.text("earlier"), onEarlier, !onEarlier),
    element("span", {}, text),
    iconButton("chevron_right", translations.text("later"), onLater, !onLater),
  );
}
