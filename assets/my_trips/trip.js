// One trip, and the question whether it is right.

import { element, icon } from "../dom.js";
import { overlap } from "../timeline/intervals.js";
import { confirm, note, setMode } from "./actions.js";
import { askForChange } from "./change.js";
import { stepper } from "./frame.js";
import { askForMissingTrip } from "./missing.js";
import { askForAnotherMode, askForModeOf } from "./modes.js";
import { askForTime, movableLeg, unseenNotes } from "./unseen.js";
import { endsLine, pauseLines } from "./places.js";
import { button, heading, typedText } from "./widgets.js";

const MAX_NOTE = 2000;

export function showTrip(app, trip) {
  const { trips } = app.day;
  const index = trips.indexOf(trip);
  const place = app.text("trip_number", { number: index + 1, count: trips.length });
  const earlier = index > 0 ? () => app.browse(trips[index - 1]) : null;
  const later = () => app.browse(trips[index + 1]);
  const [question, answer] = mainQuestion(app, trip, later);
  const title = heading(`${app.describe(trip)}. `);
  title.append(element("span.question", {}, question));
  const notes = app.day.notes(trip).map((mark) => element("p.note", {}, icon("sticky_note_2"), mark.value));
  const rulings = app.day.overruled.filter((row) => overlap(row, trip)).map((row) => rulingNote(app, row));
  app.show(
    [
      stepper(app.translations, place, earlier, later),
      endsLine(app, trip),
      title,
      ...unseenNotes(app, trip),
      ...rulings,
      ...notes,
      answer,
      pauseLines(app, trip),
      otherAnswers(app, trip),
    ],
    {
      trips: [trip],
      onEarlier: earlier,
    },
  );
}

export function rulingNote(app, row) {
  const values = { interval: app.interval(row), mode: app.modeName(row.mode) };
  return element("p.note", {}, icon("info"), app.text("overruled", values));
}

function mainQuestion(app, trip, later) {
  if (trip.answered) return [app.text("answered"), button("main", "arrow_forward", app.text("next"), later)];
  const known = ["other", ...app.overview.modes.map((mode) => mode.id)];
  const unknown = trip.parts.find((part) => !part.own && !known.includes(part.mode));
  if (unknown) {
    const choose = () => askForModeOf(app, trip, [unknown]);
    return [app.text("how"), button("main", "commute", app.text("choose_mode"), choose)];
  }
  const agree = () => app.answer(confirm(trip.parts), trip.start);
  const question = trip.parts.every((part) => part.seen) ? "is_that_right" : "did_you_make_it";
  return [app.text(question), button("main", "check", app.text("yes"), agree)];
}

function otherAnswers(app, trip) {
  const label = (mode) => () => app.answer(setMode(trip.parts, mode, app.day.asked.stay_s), trip.start);
  const movable = movableLeg(app, trip);
  return element(
    movable ? "div.tiles.crowded" : "div.tiles",
    {},
    button("tile", "commute", app.text("another_mode"), () => askForAnotherMode(app, trip)),
    movable && button("tile", "schedule", app.text("another_time"), () => askForTime(app, movable)),
    button("tile", "swap_horiz", app.text("changed"), () => askForChange(app, trip)),
    button("tile", "home", app.text("no_travel"), label("stationary")),
    button("tile", "question_mark", app.text("forgot"), label("unsure")),
    button("tile", "add_location_alt", app.text("missing"), () => askForMissingTrip(app)),
    button("tile", "edit_note", app.text("add_note"), () => askForNote(app, trip)),
  );
}

function askForNote(app, trip) {
  const text = element("textarea", { maxLength: MAX_NOTE, rows: 5, ariaLabel: app.text("add_note") });
  // What is typed outlasts Back and a reload, for as long as the tab is open.
  const draft = `modedetect note ${app.overview.outbox} ${trip.start}`;
  text.value = sessionStorage.getItem(draft) ?? "";
  text.oninput = () => sessionStorage.setItem(draft, text.value);
  const save = () => {
    const typed = typedText(text);
    app.answer(typed ? note(trip, typed) : [], trip.start, { stay: true });
    sessionStorage.removeItem(draft);
  };
  const about = [heading(app.text("note_about", { interval: app.interval(trip) })), text];
  app.show([...about, element("p.hint", {}, app.text("note_hint")), button("main", "check", app.text("save"), save)], {
    onBack: app.back,
  });
  text.focus();
}
