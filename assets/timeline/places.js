// A participant's places, as modedetect/timeline/trips/itinerary_records.py sends them.

/** Return the places with the names and kinds that the edits in force give them, saved or not. */
export function namePlaces(places, edits) {
  const named = new Map(places.map((place) => [place.id, place]));
  for (const { id, name, kind } of edits.flatMap((edit) => (edit.undone ? [] : (edit.places ?? [])))) {
    const place = named.get(id);
    if (place) named.set(id, { ...place, name: name ?? place.name, ...(kind && { kind, proposed: false }) });
  }
  return [...named.values()];
}

/** Return the place that the participant was at, or left or reached, at a time. */
export function placeAt(places, visits, t) {
  const visit = visits.findLast(({ start, end }) => start <= t && t <= end);
  return places.find((place) => place.id === visit?.place);
}

/** Whether a place's kind says what it is for. */
export const hasUse = (place) => place.kind !== "other" && place.kind !== "unknown";

/** Return the action that gives a place a `name` or a `kind`. */
export function describePlace({ id, points, visited_at }, fields) {
  return { action: "place", places: [{ id, points, visited_at, ...fields }] };
}
