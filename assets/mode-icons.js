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

/** A mode's ID is its first name, perhaps with a number, as in "bus#2". */
export function iconOfMode(id) {
  const [name] = id.split("#");
  return Object.hasOwn(MODE_ICONS, name) ? MODE_ICONS[name] : "commute";
}
