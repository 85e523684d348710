// Choosing a participant, a day, or an order of review with its filters.

import { element, fill, icon } from "../dom.js";
import { openDialog } from "./dialogs.js";
import { count, dayName, duration } from "./format.js";
import { ORDERS, STATUSES } from "./orders.js";

const ITEMS_SHOWN = 100;

function showError(editor) {
  return (error) => editor.showMessage(error.message);
}

/** A list that typing narrows. Enter takes the first that is left. Each choice has `words`, `place` and a `detail`. */
function pick(app, title, choices) {
  const go = (choice) => choice && app.queue.jump(choice.place).catch(showError(app.editor));
  const input = element("input", {
    autofocus: true,
    placeholder: "Type to find",
    "aria-label": title,
    autocomplete: "off",
  });
  const matching = () => {
    const typed = input.value.trim().toLowerCase();
    const found = choices.filter(({ words, place }) => `${words} ${place.day ?? ""}`.toLowerCase().includes(typed));
    return found.sort((a, b) => (b.words.toLowerCase() === typed) - (a.words.toLowerCase() === typed));
  };
  const entry = (choice) =>
    element(
      "button",
      { type: "button", "aria-current": choice.current && "true", onclick: () => (close(), go(choice)) },
      element("span", choice.words),
      choice.detail,
    );
  const list = element(".entries");
  input.oninput = () => fill(list, matching().map(entry));
  input.oninput();
  const close = openDialog(app, title, [input, list], { submit: () => input.value && go(matching()[0]) });
  list.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
}

export function chooseParticipant(app) {
  const { setup, day } = app.editor;
  const choice = (id) => ({ words: id, place: { participant: id }, current: id === day.participant });
  pick(app, "Participant", setup.participants.map(choice));
}

function tick(done) {
  return done ? element("small.done", icon("check"), "checked") : element("small.waiting", "to review");
}

export function chooseDay(app) {
  const { participant, date } = app.editor.day;
  const choice = (day) => ({
    words: dayName(day.date),
    place: { participant, day: day.date },
    current: day.date === date,
    detail: [element("small", day.legs ? count(day.legs, "leg") : "no travel"), tick(day.done)],
  });
  pick(app, "Day", app.queue.days.map(choice));
}

export function chooseOrder(app) {
  const { editor, queue } = app;
  const { participants, modes } = editor.setup;
  const before = [queue.order, queue.filters];
  const [orders, items] = [element(".orders"), element(".entries")];
  const start = element("button.primary", { autofocus: true }, "Start");
  const reload = async (order, filters) => {
    const loading = queue.load(order, filters);
    draw();
    const following = setInterval(draw, 500);
    await loading;
    clearInterval(following);
    draw();
  };
  const filter = (name, title, choices) => {
    const options = choices.map(([value, words]) => new Option(words, value, false, value === queue.filters[name]));
    const onchange = ({ target }) => reload(queue.order, { ...queue.filters, [name]: target.value });
    return element("label", title, element("select", { onchange }, options));
  };
  const order = ([name, { name: title, about }]) => {
    const radio = element("input", { type: "radio", name: "order", checked: name === queue.order });
    radio.onchange = () => reload(name);
    return element("label", radio, element("span", element("b", title), element("small", about)));
  };
  const entry = (item) => {
    const what = item.at ? [item.mode, item.other_mode].filter(Boolean).join(" or ") : count(item.legs, "leg");
    return element(
      "button",
      { type: "button", onclick: () => ((chosen = item), start.form.requestSubmit()) },
      element("span", `${item.participant} · ${dayName(item.date)}`),
      element("small", [what, duration(item.seconds), item.implausible].filter(Boolean).join(", ")),
      tick(item.done),
    );
  };
  const draw = () => {
    const empty = element("p.hint", queue.statusText || "Nothing is waiting in this order, with these filters.");
    fill(items, queue.items.length ? queue.items.slice(0, ITEMS_SHOWN).map(entry) : empty);
  };
  const named = (all, names) => [["", all], ...names.map((name) => [name, name])];
  const filters = element(
    ".line.filters",
    filter("only", "Participant", named("Everyone", participants)),
    filter("mode", "Mode", named("Any", modes)),
    filter("status", "Status", Object.entries(STATUSES)),
  );
  let chosen = null;
  const submit = () => (chosen ? queue.go(chosen) : queue.begin(queue.order)).catch(showError(editor));
  const cancel = () => (queue.order !== before[0] || queue.filters !== before[1]) && queue.load(...before);
  fill(orders, Object.entries(ORDERS).map(order));
  draw();
  const content = [element(".choosing", orders, element("div", filters, items)), element("footer", start)];
  openDialog(app, "What to review", content, { submit, cancel, kind: ".wide" });
}
