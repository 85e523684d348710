// The page's address names the open day, the selected leg and the queue, so that it can be bookmarked and reloaded.

import { query } from "./api.js";
import { NO_FILTERS, ORDERS, Order, STATUSES } from "./orders.js";
import { afterPause } from "./timing.js";

/** Safari refuses more than a few changes of address a second. */
const PAUSE_MS = 120;
/** Where the editor was when another page was opened. */
let left = "";

/** `aside` says that the person stepped from the order to another day, whose labels must not record that order. */
export function readAddress({ participants, modes }) {
  const fields = Object.fromEntries(new URLSearchParams(location.search || left));
  const oneOf = (name, allowed, otherwise) => (allowed.includes(fields[name]) ? fields[name] : otherwise);
  return {
    place: { participant: fields.participant, day: fields.day, at: Math.floor(Number(fields.at)) || undefined },
    order: oneOf("order", Object.keys(ORDERS), Order.DAY_BY_DAY),
    filters: {
      only: oneOf("only", participants, NO_FILTERS.only),
      mode: oneOf("mode", modes, NO_FILTERS.mode),
      status: oneOf("status", Object.keys(STATUSES), NO_FILTERS.status),
    },
    aside: Boolean(fields.aside),
    together: Boolean(fields.together),
  };
}

export function keepAddress({ editor, queue, signal }) {
  const path = location.pathname;
  const write = () => {
    if (!editor.day || signal.aborted) return;
    const order = editor.blind ? editor.order : queue.order;
    const { only, mode, status } = queue.filters;
    left = `?${query({
      ...editor.place,
      order: order === Order.DAY_BY_DAY ? "" : order,
      aside: order === editor.order ? "" : 1,
      only,
      mode,
      status: status === NO_FILTERS.status ? "" : status,
      together: editor.together ? 1 : "",
    })}`;
    if (location.pathname === path && location.search !== left) history.replaceState(history.state, "", left);
  };
  editor.on("day", write);
  editor.on("selection rows state queue", afterPause(PAUSE_MS, write));
}

/** Take the participant, the day and the moment out of the address. */
export function forgetPlace() {
  const fields = new URLSearchParams(location.search);
  for (const name of ["participant", "day", "at", "aside", "only"]) fields.delete(name);
  left = `?${fields}`;
  history.replaceState(history.state, "", left);
}
