// The parts of a trip in words, each with its line if the study knows it.

import { seconds } from "../timeline/intervals.js";

/** A name for each ride. Its seen and unseen parts, or labelled and detected ones, are named once. */
export function rideNames(app, parts) {
  const goesOn = (before, part) =>
    before?.mode === part.mode &&
    before.end === part.start &&
    (before.seen !== part.seen || before.labelled !== part.labelled);
  return parts.filter((part, i) => !goesOn(parts[i - 1], part)).map((part) => rideName(app, part));
}

/** As in "bus 32". A part whose mode the participant has changed loses its line. */
function rideName(app, part) {
  const covered = (ride) => Math.min(ride.end, part.end) - Math.max(ride.start, part.start);
  const ride = app.day.asked.lines.find((ride) => ride.mode === part.mode && 2 * covered(ride) > seconds(part));
  const mode = app.modeName(part.mode);
  if (!ride) return mode;
  // Some feeds call a line "Bus 32".
  const repeatsMode = ride.line.toLowerCase().startsWith(`${part.mode} `);
  return app.text("on_line", { mode, line: repeatsMode ? ride.line.slice(part.mode.length + 1) : ride.line });
}
