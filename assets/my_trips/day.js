// A day as the participant sees it: what they are asked, with their answers laid over it.

const STAYING = ["stationary", "indoor"];

export class Day {
  /** `asked` is the server's day. `answers` are the participant's edits in force, oldest first. */
  constructor(asked, answers) {
    this.asked = asked;
    this.date = asked.date;
    this.answers = answers.filter((answer) => touches(answer, asked));
    this.trips = tripsOf(partsOf(asked, this.#marks("label"), this.#marks("cut")), asked.stay_s);
  }

  #marks(kind) {
    return this.answers.flatMap((answer) => answer.marks).filter((mark) => mark.kind === kind);
  }

  /** Whether the day has no trip, and the participant has not yet said that this is right. */
  get asksAboutRest() {
    return !this.trips.length && this.asked.rows.length > 0 && !this.#marks("label").length;
  }

  get answered() {
    return !this.asksAboutRest && this.trips.every((trip) => trip.answered);
  }

  tripAt(time) {
    return this.trips.find((trip) => trip.start <= time && time < trip.end);
  }

  /** The first trip without an answer that is not over at a time, or else the first of the day. */
  openTrip(time = 0) {
    const open = this.trips.filter((trip) => !trip.answered);
    return open.find((trip) => trip.end > time) ?? open[0];
  }

  notes(trip) {
    return this.#marks("note").filter((mark) => overlap(mark, trip));
  }

  /** The edits of the newest answer about an interval. A change between two buses is a cut and a label. */
  lastAnswer(interval) {
    const about = this.answers.filter((answer) => touches(answer, interval));
    return about.slice(about.at(-2)?.marks[0].kind === "cut" ? -2 : -1);
  }
}

export function overlap(a, b) {
  return a.start < b.end && a.end > b.start;
}

function touches(answer, interval) {
  return answer.marks.some((mark) => overlap(mark, interval));
}

/** The legs, each `own` if it has the participant's label. The rule for left-overs is that of timeline/trip_questions.py. */
function partsOf(asked, labels, cuts) {
  let parts = asked.rows.filter((row) => !STAYING.includes(row.mode));
  for (const { start, end, value, shown } of labels) {
    parts = parts.flatMap((part) => outside(part, { start, end }, asked.left_over_s));
    const confirmsRest = STAYING.includes(value) && STAYING.includes(shown);
    if (!confirmsRest) parts.push({ start, end, mode: value, labelled: true, own: true });
  }
  parts.sort((a, b) => a.start - b.start);
  return joined(parts, new Set(cuts.map((cut) => cut.start)));
}

function outside(part, label, leftOver) {
  if (!overlap(part, label)) return [part];
  const sides = [
    { ...part, end: label.start },
    { ...part, start: label.end },
  ];
  return sides.filter((side) => side.end - side.start >= (part.own ? 1 : leftOver));
}

function joined(parts, cuts) {
  const result = [];
  for (const part of parts) {
    const last = result.at(-1);
    const goesOn = last?.own && part.own && last.mode === part.mode && last.end === part.start;
    if (goesOn && !cuts.has(part.start)) last.end = part.end;
    else result.push({ ...part });
  }
  return result;
}

function tripsOf(parts, stay) {
  const trips = [];
  for (const part of parts) {
    if (!trips.length || part.start - trips.at(-1).end >= stay) {
      trips.push({ start: part.start, parts: [], answered: true });
    }
    const trip = trips.at(-1);
    trip.parts.push(part);
    trip.end = part.end;
    trip.answered &&= Boolean(part.own);
  }
  return trips;
}
