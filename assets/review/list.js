// The day's legs as a listbox. Stays and gaps stand between them, and join the options once they are selected.

import { button } from "./commands.js";
import { fill, h, icon, reconcile } from "./dom.js";
import { isChecked, isLabel, middle, overlap, seconds } from "./rows.js";
import { modeWords, swatch } from "./swatch.js";
import { clock, count, distance, duration, percent } from "./words.js";

const DOUBTFUL = 0.7;

export function legList(bench) {
  const { editor } = bench;
  const box = h(".legs", { role: "listbox", tabindex: 0, "aria-label": "The day's legs" });
  const summary = h(".summary");
  const rest = button(bench, "confirmRest", "Confirm the rest", { withKey: true });
  const next = button(bench, "next", "Next to review", { withKey: true, kind: ".primary" });
  const carried = button(bench, "carried", "Logger not carried", { withKey: true, kind: ".quiet" });
  const holder = h(".scroller");

  const mark = () => {
    const { rows, selected } = editor;
    rows.forEach((row, i) => {
      const [element, listed] = [box.children[i], editor.isListed(row)];
      element.role = listed ? "option" : "presentation";
      element.ariaSelected = listed ? String(row === selected) : null;
    });
    const current = box.children[rows.indexOf(selected)];
    if (current) box.setAttribute("aria-activedescendant", current.id);
    return current;
  };

  const draw = () => {
    const { day, rows, finished, openLegs } = editor;
    const lines = rows.map((row) => ({ row, flags: flags(editor, row) }));
    const signature = ({ row, flags }) =>
      [day.participant, row.start, row.end, row.mode, row.source, row.confidence, flags].join();
    reconcile(box, lines, signature, ({ row, flags }) => line(editor, row, flags));
    mark();
    const legs = rows.filter((row) => editor.isLeg(row));
    const metres = legs.reduce((sum, leg) => sum + editor.trace.distance(leg), 0);
    const state = day.not_carried ? "Not carried" : finished ? "Reviewed" : `${openLegs.length || "Day"} to check`;
    fill(
      summary,
      h(
        "b",
        legs.length ? `${count(legs.length, "leg")} · ${distance(metres)}` : rows.length ? "No travel" : "No legs",
      ),
      rows.length > 0 && h(finished ? "span.done" : "span.waiting", finished && icon("check_circle"), state),
    );
    rest.querySelector(".words").textContent = legs.length ? "Confirm the rest" : "Confirm: no travel";
    [rest.hidden, next.hidden] = [finished, !finished];
    carried.ariaPressed = String(day.not_carried);
    holder.classList.toggle("idle", day.not_carried);
  };

  editor.on("rows", draw);
  editor.on("day", () => {
    // The listbox appears with its first options, so that whoever sees it can use it.
    const first = !box.isConnected && editor.rows.length > 0;
    if (first) holder.append(box);
    draw();
    mark()?.scrollIntoView({ block: "center" });
    if (first) bench.focus();
  });
  editor.on("selection", () => mark()?.scrollIntoView({ block: "nearest" }));
  return h("section.panel.list", summary, holder, h("footer", rest, next, carried));
}

function flags(editor, row) {
  const noted = editor.day.notes.some((note) => overlap(note, row));
  return [editor.disagreementsOn(row).length > 0 && "forum", noted && "sticky_note_2"].filter(Boolean);
}

function status(row) {
  if (isChecked(row)) return h("span.done", { title: row.source, "aria-label": row.source }, icon("check"));
  if (isLabel(row)) return h("small", "bulk");
  const kind = row.confidence < DOUBTFUL ? ".doubtful" : "";
  return (
    row.confidence !== null &&
    h(`small.technical${kind}`, { title: "How sure the detection is" }, percent(row.confidence))
  );
}

function line(editor, row, flags) {
  const leg = editor.isLeg(row);
  const metres = leg ? editor.trace.distance(row) : row.mode === "gap" && editor.trace.across(row);
  const length = [duration(seconds(row)), metres && distance(metres)].filter(Boolean).join(" · ");
  const here = () => editor.rowAt(middle(row));
  return h(
    leg ? ".row" : ".row.pause",
    {
      id: `row-${row.start}`,
      "data-start": row.start,
      "data-end": row.end,
      onclick: () => editor.opening || editor.select(here()),
      ondblclick: () => editor.tell("show", here()),
    },
    h("time", clock(row.start, editor.day.zone)),
    " ",
    swatch(editor, row.mode, isChecked(row)),
    h("span.what", h("b", modeWords(editor, row)), " ", h("small", length)),
    " ",
    flags.map((name) =>
      h(`span.flag.${name}`, { title: name === "forum" ? "People disagree" : "Has a note" }, icon(name)),
    ),
    status(row),
  );
}
