// Choosing a participant, a day, or an order of review with its filters.

import { openDialog } from "./dialogs.js";
import { fill, h, icon } from "./dom.js";
import { ORDERS } from "./queue.js";
import { count, dayName, duration } from "./words.js";

const STATUSES = { open: "To review", done: "Reviewed", all: "All" };
const ITEMS_SHOWN = 100;

function failing(editor) {
  return (error) => editor.tell("say", error.message);
}

/** A list that typing narrows. Enter takes the first that is left. Each choice has `words`, `place` and a `detail`. */
function pick(bench, title, choices) {
  const go = (choice) => choice && bench.queue.jump(choice.place).catch(failing(bench.editor));
  const input = h("input", { autofocus: true, placeholder: "Type to find", "aria-label": title, autocomplete: "off" });
  const matching = () => {
    const typed = input.value.trim().toLowerCase();
    const found = choices.filter(({ words, place }) => `${words} ${place.day ?? ""}`.toLowerCase().includes(typed));
    return found.sort((a, b) => (b.words.toLowerCase() === typed) - (a.words.toLowerCase() === typed));
  };
  const entry = (choice) =>
    h(
      "button",
      { type: "button", "aria-current": choice.current && "true", onclick: () => (close(), go(choice)) },
      h("span", choice.words),
      choice.detail,
    );
  const list = h(".entries");
  input.oninput = () => fill(list, matching().map(entry));
  input.oninput();
  const close = openDialog(bench, title, [input, list], { submit: () => input.value && go(matching()[0]) });
  list.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
}

export function chooseParticipant(bench) {
  const { setup, day } = bench.editor;
  const choice = (id) => ({ words: id, place: { participant: id }, current: id === day.participant });
  pick(bench, "Participant", setup.participants.map(choice));
}

function tick(done) {
  return done ? h("small.done", icon("check"), "reviewed") : h("small.waiting", "to review");
}

export function chooseDay(bench) {
  const { participant, date } = bench.editor.day;
  const choice = (day) => ({
    words: dayName(day.date),
    place: { participant, day: day.date },
    current: day.date === date,
    detail: [h("small", day.legs ? count(day.legs, "leg") : "no travel"), tick(day.done)],
  });
  pick(bench, "Day", bench.queue.days.map(choice));
}

export function chooseOrder(bench) {
  const { editor, queue } = bench;
  const { participants, modes } = editor.setup;
  const before = [queue.order, queue.filters];
  const [orders, items] = [h(".orders"), h(".entries")];
  const start = h("button.primary", { autofocus: true }, "Start");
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
    return h("label", title, h("select", { onchange }, options));
  };
  const order = ([name, { name: title, about }]) => {
    const radio = h("input", { type: "radio", name: "order", checked: name === queue.order });
    radio.onchange = () => reload(name);
    return h("label", radio, h("span", h("b", title), h("small", about)));
  };
  const entry = (item) => {
    const what = item.at ? [item.mode, item.other_mode].filter(Boolean).join(" or ") : count(item.legs, "leg");
    return h(
      "button",
      { type: "button", onclick: () => ((chosen = item), start.form.requestSubmit()) },
      h("span", `${item.participant} · ${dayName(item.date)}`),
      h("small", `${what}, ${duration(item.seconds)}`),
      tick(item.done),
    );
  };
  const draw = () => {
    const empty = h("p.hint", queue.waiting || "Nothing is waiting in this order, with these filters.");
    fill(items, queue.items.length ? queue.items.slice(0, ITEMS_SHOWN).map(entry) : empty);
  };
  const named = (all, names) => [["", all], ...names.map((name) => [name, name])];
  const filters = h(
    ".line.filters",
    filter("only", "Participant", named("Everyone", participants)),
    filter("mode", "Mode", named("Any", modes)),
    filter("status", "Status", Object.entries(STATUSES)),
  );
  let chosen = null;
  const submit = () => (chosen ? queue.go(chosen) : queue.begin(queue.order)).catch(failing(editor));
  const cancel = () => (queue.order !== before[0] || queue.filters !== before[1]) && queue.load(...before);
  fill(orders, Object.entries(ORDERS).map(order));
  draw();
  const content = [h(".choosing", orders, h("div", filters, items)), h("footer", start)];
  openDialog(bench, "What to review", content, { submit, cancel, kind: ".wide" });
}
