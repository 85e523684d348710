// Times of day where the participant travelled, whatever the zone of the phone.

export class Clock {
  #formatter;
  #calendar;

  constructor(timeZone) {
    this.#calendar = new Intl.DateTimeFormat("sv-SE", { dateStyle: "short", timeZone }); // Swedish dates are ISO's.
    this.#formatter = new Intl.DateTimeFormat("en-GB", {
      hour: "2-digit",
      minute: "2-digit",
      hourCycle: "h23",
      timeZone,
    });
  }

  /** As in "08:12". */
  format(time) {
    return this.#formatter.format(time * 1000);
  }

  /** As in "2025-06-03". */
  date(time) {
    return this.#calendar.format(time * 1000);
  }

  /** The first whole minute in an interval at which the clock shows a text, or null. Clocks may change meanwhile. */
  find(text, start, end) {
    for (let time = Math.ceil(start / 60) * 60; time < end; time += 60) if (this.format(time) === text) return time;
    return null;
  }
}
