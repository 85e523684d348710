// The ends of a trip in words, its waits, and the question what a place is.

import { element, icon } from "../dom.js";
import { seconds } from "../timeline/intervals.js";
import { describePlace, hasUse } from "../timeline/places.js";
import { setWait } from "./actions.js";
import { button, heading, typedText } from "./widgets.js";

const MAX_NAME = 60;
/** After a longer stay, nobody is asked whether they were only waiting. */
const LONGEST_WAIT_S = 3 * 3600;
const ICONS = {
  home: "home",
  work: "work",
  education: "school",
  shopping: "shopping_cart",
  leisure: "sports_soccer",
  visit: "group",
  escort: "escalator_warning",
  errand: "local_post_office",
  other: "more_horiz",
};

function placeName(app, place) {
  return place?.name || app.text(place && hasUse(place) ? `place_${place.kind}` : "some_place");
}

/** As in "Home to Work". It is empty if neither end has a name or a use. */
export function describeEnds(app, { from, to }) {
  if (![from, to].some((place) => place && (place.name || hasUse(place)))) return "";
  return app.text("from_to", { from: placeName(app, from), to: placeName(app, to) });
}

/** The same as a line of the screen. A tap on it asks what the destination is. */
export function endsLine(app, trip) {
  const ask = () => {
    const question = placeQuestion(app, trip.to, "what_place", trip.start);
    app.show(question, { trips: [trip], place: trip.to, onBack: app.back });
  };
  const words = describeEnds(app, trip);
  if (!trip.to) return words && element("p.ends", words);
  return element("button.ends", { type: "button", onclick: ask }, words || app.text("name_place"), icon("edit"));
}

/** A line for each wait of a trip, and for a short stay after it. One tap turns the one into the other. */
export function pauseLines(app, trip) {
  const line = (pause, isWait) => {
    const values = { minutes: Math.round(seconds(pause) / 60), time: app.clock.format(pause.start) };
    const change = () => app.answer(setWait(pause, !isWait), trip.start, { stay: true });
    const [said, other] = isWait ? ["waited", "not_waiting"] : ["stopped", "only_waiting"];
    const answer = element("button", { type: "button", onclick: change }, app.text(other));
    return element("div.row.pause", element("span", app.text(said, values)), answer);
  };
  const next = app.day.legsNear.find((leg) => leg.start >= trip.end);
  const after = next && { start: trip.end, end: next.start };
  const waits = trip.parts
    .slice(1)
    .map((part, index) => ({ start: trip.parts[index].end, end: part.start }))
    .filter((pause) => seconds(pause) >= app.day.asked.stay_s);
  return [waits.map((wait) => line(wait, true)), after && seconds(after) <= LONGEST_WAIT_S && line(after, false)];
}

/** The question what a place is. The trip at `time` is shown after the answer, or without one the summary. */
export function placeQuestion(app, place, title, time) {
  const name = element("input", { type: "text", maxLength: MAX_NAME, value: place.name ?? "" });
  name.placeholder = name.ariaLabel = app.text("place_name");
  const save = (kind) => () =>
    app.answer([describePlace(place, { name: typedText(name), kind })], time, { stay: true });
  const tiles = Object.entries(ICONS).map(([kind, symbol]) =>
    button("tile", symbol, app.text(`place_${kind}`), save(kind)),
  );
  const keep = button("line", "check", app.text(title === "new_place" ? "rather_not" : "save_name"), save());
  return [
    title === "new_place" ? element("h3", app.text(title)) : heading(app.text(title)),
    name,
    element("div.tiles", tiles),
    keep,
  ];
}
