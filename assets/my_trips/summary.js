// The end of a day, and the end of all days.

import { confirm } from "./actions.js";
import { button, element, heading } from "./dom.js";
import { askForMissingTrip } from "./missing.js";
import { showUpload } from "./upload.js";

export function showSummary(app) {
  const { day } = app;
  const tripButton = (trip) =>
    button("line", trip.answered ? "check_circle" : "help", app.describe(trip), () => app.browse(trip));
  const missing = button("line", "add_location_alt", app.say("missing"), () => askForMissingTrip(app));
  app.show([...whatNext(app), missing, ...day.trips.map(tripButton)], { trips: day.trips });
}

function whatNext(app) {
  const { day } = app;
  if (day.asksAboutRest) {
    const agree = () => app.answer(confirm(day.asked.rows), day.asked.start);
    return [
      heading(`${app.say("no_trips")} ${app.say("is_that_right")}`),
      button("main", "check", app.say("yes"), agree),
    ];
  }
  if (!day.answered) {
    const goOn = () => app.browse(day.openTrip());
    return [heading(app.say("day_open")), button("main", "arrow_forward", app.say("next"), goOn)];
  }
  const [next] = app.diary.unanswered;
  if (!next && app.overview.busy) {
    return [heading(app.say("day_done")), button("main", "arrow_forward", app.say("next"), () => app.start())];
  }
  if (!next) return [heading(app.say("all_done")), element("p.hint", {}, app.say("all_done_hint"))];
  const text = app.say("next_day", { day: app.words.date(next.date) });
  return [heading(app.say("day_done")), button("main", "arrow_forward", text, () => app.openDay(next.date))];
}

export function showNothingYet(app) {
  app.show([
    heading(app.say("nothing_yet")),
    element("p.hint", {}, app.say("nothing_yet_hint")),
    button("main", "upload", app.say("upload"), () => showUpload(app)),
  ]);
}
