// The summary of a day, and the screen for a participant without trips.

import { element } from "../dom.js";
import { confirm } from "./actions.js";
import { askForMissingTrip } from "./missing.js";
import { describeEnds, placeQuestion } from "./places.js";
import { rulingNote } from "./trip.js";
import { showUpload } from "./upload.js";
import { button, heading } from "./widgets.js";

export function showSummary(app) {
  const { day } = app;
  const words = (trip) => [describeEnds(app, trip), app.describe(trip)].filter(Boolean).join(": ");
  const tripButton = (trip) =>
    button("line", trip.answered ? "check_circle" : "help", words(trip), () => app.browse(trip));
  const missing = button("line", "add_location_alt", app.text("missing"), () => askForMissingTrip(app));
  const rulings = day.overruled.map((row) => rulingNote(app, row));
  const onEarlier = day.trips.length ? () => app.browse(day.trips.at(-1)) : null;
  const place = day.answered && day.newPlace;
  const question = place && element("section.question", placeQuestion(app, place, "new_place"));
  const [state, ...next] = whatNext(app);
  app.show([state, question, next, missing, day.trips.map(tripButton), rulings], {
    trips: day.trips,
    place,
    onEarlier,
  });
}

function whatNext(app) {
  const { day } = app;
  if (day.asksAboutRest) {
    const agree = () => app.answer(confirm(day.asked.rows), day.asked.start);
    return [
      heading(`${app.text("no_trips")} ${app.text("is_that_right")}`),
      button("main", "check", app.text("yes"), agree),
    ];
  }
  if (day.answered === false) {
    const proceed = () => app.browse(day.openTrip());
    return [heading(app.text("day_open")), button("main", "arrow_forward", app.text("next"), proceed)];
  }
  const [next] = app.store.unanswered;
  const state = heading(app.text(day.answered ? "day_done" : "day_empty"));
  if (!next && app.overview.busy) {
    return [state, button("main", "arrow_forward", app.text("next"), () => app.start())];
  }
  if (!next && !day.answered) return [state];
  if (!next) return [heading(app.text("all_done")), element("p.hint", {}, app.text("all_done_hint"))];
  const text = app.text("next_day", { day: app.translations.date(next.date) });
  const proceed = () => app.openDay(next.date, () => app.openDay(day.date));
  return [state, button("main", "arrow_forward", text, proceed)];
}

export function showNothingYet(app) {
  app.show([
    heading(app.text("nothing_yet")),
    element("p.hint", {}, app.text("nothing_yet_hint")),
    button("main", "upload", app.text("upload"), () => showUpload(app)),
  ]);
}
