// The page's address names the open day and the selected leg, so that it can be bookmarked and reloaded.

import { query } from "./api.js";
import { ORDERS } from "./queue.js";
import { afterPause } from "./timing.js";

/** Safari refuses more than a few changes of address a second. */
const PAUSE_MS = 120;
/** Where the editor was when another page was opened. */
let left = "";

export function readAddress() {
  const { participant, day, at, order, together } = Object.fromEntries(new URLSearchParams(location.search || left));
  const place = { participant, day, at: Math.floor(Number(at)) || undefined };
  return { place, order: Object.hasOwn(ORDERS, order) ? order : "days", together: Boolean(together) };
}

export function keepAddress({ editor, signal }) {
  const path = location.pathname;
  const write = () => {
    if (!editor.day || signal.aborted) return;
    const state = { order: editor.order === "days" ? "" : editor.order, together: editor.together ? 1 : "" };
    left = `?${query({ ...editor.place, ...state })}`;
    if (location.pathname === path && location.search !== left) history.replaceState(history.state, "", left);
  };
  editor.on("day", write);
  editor.on("selection rows state", afterPause(PAUSE_MS, write));
}
