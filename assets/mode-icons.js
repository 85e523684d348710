// The Material symbol of each mode, so that colour is never the only cue.

const MODE_ICONS = {
  walk: "directions_walk",
  bike: "directions_bike",
  ebike: "electric_bike",
  motorcycle: "two_wheeler",
  car: "directions_car",
  taxi: "local_taxi",
  bus: "directions_bus",
  train: "train",
  tram: "tram",
  metro: "subway",
  subway: "subway",
  ferry: "directions_boat",
  stationary: "location_on",
  indoor: "home",
  unsure: "question_mark",
  gap: "location_off",
  other: "more_horiz",
};

export function iconOfMode(mode) {
  return Object.hasOwn(MODE_ICONS, mode) ? MODE_ICONS[mode] : "commute";
}
