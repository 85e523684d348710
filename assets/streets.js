// The study's own street map: tiles of lines and names from its server, painted in the colours of backdrop.css.

const TILE_PX = 512;
const MIN_ZOOM = 9;

/** From the bottom up: the width in pixels at zoom 16, and the dashes as multiples of it. */
const LINES = {
  shore: { width: 2, colour: "river" },
  river: { width: 4 },
  subway: { width: 1.6, colour: "rail", dashes: [0.5, 2.5] },
  service: { width: 2.2, colour: "street", cased: true },
  street: { width: 4.5, cased: true },
  main: { width: 7, cased: true },
  motorway: { width: 8, cased: true },
  footway: { width: 1.3, dashes: [1, 2.2] },
  cycleway: { width: 1.7, dashes: [3, 2] },
  tram: { width: 1.4, colour: "rail" },
  rail: { width: 3, sleepers: true },
};
const FONTS = { town: "600 14px", village: "600 12px", water: "italic 12px", river: "italic 11px" };

/** Return a Leaflet layer of the streets. `query` is added to its requests. */
export function streetLayer(L, map, query, options) {
  const layer = new L.GridLayer({ ...options, tileSize: TILE_PX, minZoom: MIN_ZOOM, updateWhenZooming: false });
  const painted = new Map();
  const paint = (canvas, { tile, zoom }) => paintTile(canvas, tile, zoom, getComputedStyle(map.getContainer()));
  layer.createTile = ({ x, y, z }, done) => {
    const canvas = L.DomUtil.create("canvas", "street-tile");
    const request = new AbortController();
    const entry = { zoom: z, request };
    painted.set(canvas, entry);
    fetch(`/api/streets/${z - 1}/${x}/${y}${query}`, { signal: request.signal })
      .then(async (response) => {
        if (response.ok) paint(canvas, Object.assign(entry, { tile: await response.json() }));
      })
      .catch(() => {}) // The map has moved on, or the server is away. It works without streets.
      .then(() => done(null, canvas));
    return canvas;
  };
  layer.on("tileunload", ({ tile }) => {
    painted.get(tile)?.request.abort();
    painted.delete(tile);
  });
  map.on("themechange", () => painted.forEach((entry, canvas) => entry.tile && paint(canvas, entry)));
  return layer;
}

function paintTile(canvas, { paths, names }, zoom, style) {
  const sharpness = Math.min(window.devicePixelRatio, 2);
  canvas.width = canvas.height = Math.round(TILE_PX * sharpness);
  const pen = Object.assign(canvas.getContext("2d"), { lineCap: "round", lineJoin: "round" });
  pen.scale(canvas.width / TILE_PX, canvas.width / TILE_PX);
  const colour = (name) => style.getPropertyValue(`--${name}`);
  pen.fillStyle = colour("water");
  pen.fill(pathOf(paths.water ?? []));
  paintLines(pen, paths, zoom, colour);
  paintNames(pen, names, colour);
}

function pathOf(lines) {
  const path = new Path2D();
  for (const line of lines) {
    path.moveTo(line[0], line[1]);
    for (let i = 2; i < line.length; i += 2) path.lineTo(line[i], line[i + 1]);
  }
  return path;
}

function paintLines(pen, paths, zoom, colour) {
  const growth = Math.min(Math.max(1.5 ** (zoom - 16), 0.25), 4);
  const lines = Object.entries(LINES)
    .filter(([kind]) => paths[kind])
    .map(([kind, line]) => ({
      colour: kind,
      ...line,
      path: pathOf(paths[kind]),
      width: Math.max(line.width * (line.cased ? growth : Math.sqrt(growth)), 1),
    }));
  const stroke = (path, name, lineWidth, dashes = []) => {
    Object.assign(pen, { strokeStyle: colour(name), lineWidth }).setLineDash(dashes.map((dash) => dash * lineWidth));
    pen.stroke(path);
  };
  for (const { path, width, cased } of lines) if (cased) stroke(path, "kerb", width + Math.min(2 * growth, 1.6));
  for (const { path, width, dashes, sleepers, colour: name } of lines) {
    stroke(path, name, width, dashes);
    if (sleepers && zoom > 12) stroke(path, "ground", width / 2, [5, 6]);
  }
  pen.setLineDash([]);
}

/** Write each name that fits its street, lies wholly in the tile and covers no earlier one. */
function paintNames(pen, names, colour) {
  const taken = [];
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineWidth: 3, strokeStyle: colour("ground") });
  for (const { text, kind, angle, room, ...middle } of names) {
    pen.font = `${FONTS[kind] ?? "11px"} system-ui, sans-serif`;
    const { width } = pen.measureText(text);
    const [across, down] = [Math.cos(angle), Math.sin(angle)].map((share) => (Math.abs(share) * width) / 2 + 7);
    const [x, y] = [inTile(middle.x, across), inTile(middle.y, down)];
    const isOffItsStreet = room < TILE_PX && (x !== middle.x || y !== middle.y);
    const covers = (other) =>
      Math.abs(other.x - x) < other.across + across && Math.abs(other.y - y) < other.down + down;
    if (width > room || isOffItsStreet || taken.some(covers)) continue;
    taken.push({ x, y, across, down });
    pen.save();
    pen.translate(x, y);
    pen.rotate(angle);
    pen.fillStyle = colour(["water", "river"].includes(kind) ? "water-name" : "name");
    pen.strokeText(text, 0, 0);
    pen.fillText(text, 0, 0);
    pen.restore();
  }
}

function inTile(middle, reach) {
  return Math.min(Math.max(middle, reach), TILE_PX - reach);
}
