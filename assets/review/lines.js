// The line that a leg follows: in words, and the choice of another. modedetect/transit/naming.py sends the candidates.

import { element } from "../dom.js";
import { marksOf } from "../timeline/edits.js";
import { seconds } from "../timeline/intervals.js";
import { openDialog } from "./dialogs.js";
import { count, percent, period, person } from "./format.js";

const OTHERS_NAMED = 4;

/** Return the mark of the line that someone chose for a leg, by the rule of modedetect/timeline/trips/chosen_lines.py. */
export function choiceFor(day, leg) {
  const covered = (mark) => Math.min(mark.end, leg.end) - Math.max(mark.start, leg.start);
  return marksOf(day.edits, "line").findLast((mark) => mark.shown === leg.mode && 2 * covered(mark) > seconds(leg));
}

/** Return the candidates of the leg's own mode. A leg of a mode without lines has all that fit, as evidence. */
function candidatesFor({ modes, onFoot, candidates }, leg) {
  if (modes.includes(leg.mode)) return candidates.filter(({ mode }) => mode === leg.mode);
  return onFoot.includes(leg.mode) ? [] : candidates.filter(({ fits }) => fits);
}

/** Return the candidate to draw for a leg, or nothing. `lines` is that part of the study's answer about the leg. */
export function shownLine(day, leg, lines) {
  if (!lines) return undefined;
  const [choice, candidates] = [choiceFor(day, leg), candidatesFor(lines, leg)];
  return choice ? candidates.find(({ name }) => name === choice.value) : candidates[0];
}

function course({ calls, share, stops, halts }) {
  const [from, to] = [calls[0], calls.at(-1)].map(({ name }) => name || "a stop");
  const halting = stops > 0 && halts !== null ? `; halts at ${halts} of ${count(stops, "stop")}` : "";
  return `${share === null ? "" : `for ${percent(share)}, `}from ${from} to ${to}${halting}`;
}

/** Return the paragraph about a leg's line, or nothing. A ride's has the button to `choose` another. */
export function lineEvidence({ day, setup }, leg, lines, choose) {
  if (!lines || lines.onFoot.includes(leg.mode)) return null;
  const [choice, line] = [choiceFor(day, leg), shownLine(day, leg, lines)];
  const isRide = lines.modes.includes(leg.mode);
  const verb = line?.share === null ? "Begins and ends on" : "Follows";
  const kind = line && line.kind !== leg.mode ? `${line.kind} line` : "line";
  const without = !choice ? "Follows no known line" : choice.value ? `Line ${choice.value}` : "No line";
  const remarks = [
    line?.towards && `Towards ${line.towards}.`,
    choice && `Chosen by ${person(choice.author, setup.author)}.`,
    !choice && line && isRide && !line.sure && doubt(line, candidatesFor(lines, leg)),
  ];
  return element(
    ".transit-line",
    element("p", line ? [`${verb} ${kind} `, element("b", line.name), ` ${course(line)}.`] : `${without}.`),
    element("small", remarks.filter(Boolean).join(" ")),
    isRide && choose,
  );
}

function doubt(line, candidates) {
  const others = candidates.filter((other) => other !== line && other.fits).map(({ name }) => name);
  if (!line.fits || !others.length) return "That is not enough to name the line.";
  const more = others.length > OTHERS_NAMED ? ` and ${others.length - OTHERS_NAMED} more` : "";
  return `Not sure: it could also be ${others.slice(0, OTHERS_NAMED).join(", ")}${more}.`;
}

/** Ask which line the selected leg was on. The map shows the one that is picked. */
export function askLine(app) {
  const { editor, edits } = app;
  const { selected: leg, day } = editor;
  const lines = app.selectedLines();
  if (!lines) return editor.showMessage("No lines are known for this selection.");
  if (!lines.modes.includes(leg.mode))
    return editor.showMessage(`Only a ${lines.modes.join(" or ")} leg has a line. Give it that mode first.`);
  const current = shownLine(day, leg, lines);
  let picked = current;
  const option = (line, ...words) => {
    const onchange = () => editor.emit("line", (picked = line));
    const checked = line === current;
    const radio = element("input", { type: "radio", name: "line", checked, autofocus: checked, onchange });
    return element("label", radio, element("span", words));
  };
  const content = [
    element(
      ".orders.entries",
      candidatesFor(lines, leg).map((line) => option(line, element("b", line.name), element("small", course(line)))),
      option(undefined, element("b", "None of these")),
    ),
    element("footer", element("button.primary", "Choose")),
  ];
  openDialog(app, `Line of the ${leg.mode} ${period(leg, day.zone)}`, content, {
    submit: () => edits.line(leg, picked?.name ?? ""),
    cancel: () => editor.emit("line", current),
    kind: ".aside",
  });
}
