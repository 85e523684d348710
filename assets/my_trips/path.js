// A day's path: rows of time, latitude, longitude, and the metres travelled so far.

export function pointAt(path, time) {
  const next = path.findIndex(([at]) => at >= time);
  if (next <= 0) return path.at(next);
  const [before, after] = [path[next - 1], path[next]];
  const share = (time - before[0]) / (after[0] - before[0]);
  return before.map((value, column) => value + share * (after[column] - value));
}

/** Return the path with a point at each edge of a row within a silence, where `pathTime` puts the traveller then. */
export function fitPath(path, rows, pathTime) {
  const edges = new Set(rows.flatMap(({ start, end }) => [start, end]).filter((time) => pathTime(time) !== time));
  const added = path.length ? [...edges].map((time) => [time, ...pointAt(path, pathTime(time)).slice(1)]) : [];
  return [...path, ...added].sort(([a], [b]) => a - b);
}

export function pointsOf(path, { start, end }) {
  if (!path.length) return [];
  return [pointAt(path, start), ...path.filter(([at]) => start < at && at < end), pointAt(path, end)];
}

export function metres(path, parts) {
  if (!path.length) return 0;
  return parts.reduce((sum, { start, end }) => sum + pointAt(path, end)[3] - pointAt(path, start)[3], 0);
}

export function place([, latitude, longitude]) {
  return [latitude, longitude];
}
