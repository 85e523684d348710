// The orders of review. The values are those of modedetect/timeline/review_orders.py.

export const Order = {
  DAY_BY_DAY: "days",
  MOST_DOUBTFUL: "queue",
  METHODS_DISAGREE: "disagree",
  IMPLAUSIBLE: "implausible",
  AUDIT: "audit",
  PEOPLE_DISAGREE: "disputes",
  BLIND: "blind",
};

export const ORDERS = {
  [Order.DAY_BY_DAY]: { name: "Day by day", unit: "day", about: "Each participant's days in turn." },
  [Order.MOST_DOUBTFUL]: {
    name: "Most doubtful first",
    unit: "leg",
    about: "Legs whose label is likely to mend the most minutes, there and on other days.",
  },
  [Order.METHODS_DISAGREE]: {
    name: "Methods disagree",
    unit: "leg",
    about: "Legs to which the methods give different modes.",
  },
  [Order.IMPLAUSIBLE]: {
    name: "Implausible legs",
    unit: "implausible leg",
    about: "Legs and labels that are too fast, too slow or too long for their mode.",
  },
  [Order.AUDIT]: { name: "Random audit", unit: "day", about: "A seeded sample of days, which gives unbiased scores." },
  [Order.PEOPLE_DISAGREE]: {
    name: "People disagree",
    unit: "disagreement",
    about: "Two people's labels, for the owner to decide.",
  },
  [Order.BLIND]: {
    name: "Blind sample",
    unit: "day",
    about: "No detected modes or others' labels. It measures agreement only.",
  },
};

export const NO_FILTERS = { only: "", mode: "", status: "open" };
export const STATUSES = { open: "To review", done: "Reviewed", all: "All" };
