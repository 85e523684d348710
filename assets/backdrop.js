// What lies under the traces on every map: the study's imagery, or the simulated town's streets.

const MAX_ZOOM = 21;
const WMS_VERSIONS = ["1.1.1", "1.3.0"];
const STREET_WEIGHTS = { street: 1.5, main: 3.5, rail: 2, water: 0 };

/**
 * Draw the backdrop on a Leaflet map. With `banner`, say when imagery is off and offer to turn it on.
 * `query` is added to the requests, as in "?as=participant".
 */
export async function showBackdrop(L, map, { banner = false, query = "" } = {}) {
  followTheme(map);
  map.attributionControl?.setPrefix(false);
  const backdrop = await fetchJson(`/api/imagery${query}`);
  if (backdrop?.tiles) drawTiles(L, map, backdrop.tiles);
  else if (backdrop?.streets) drawStreets(L, map, backdrop.streets);
  else if (backdrop && banner) drawBanner(L, map, backdrop.may_turn_on);
}

/** The server's answer, or null: a map works without its backdrop. */
async function fetchJson(address, options) {
  try {
    const response = await fetch(address, options);
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

/** The map may be in a frame, which does not inherit Streamlit's theme. */
function followTheme(map) {
  const app = window.parent.document.querySelector(".stApp");
  if (!app) return;
  const follow = () => map.getContainer().classList.toggle("dark", getComputedStyle(app).colorScheme === "dark");
  const observer = new MutationObserver(follow);
  observer.observe(app, { attributeFilter: ["class"] });
  map.on("unload", () => observer.disconnect());
  follow();
}

function drawTiles(L, map, tiles) {
  const credit = document.createElement(tiles.credit_link ? "a" : "span");
  credit.textContent = tiles.credit;
  if (tiles.credit_link) Object.assign(credit, { href: tiles.credit_link, target: "_blank", rel: "noreferrer" });
  const options = {
    attribution: credit.outerHTML,
    minZoom: tiles.min_zoom,
    maxNativeZoom: tiles.max_zoom,
    maxZoom: MAX_ZOOM,
    ...(tiles.bounds && { bounds: tiles.bounds }),
  };
  const wms = (version) =>
    L.tileLayer.wms(tiles.address, {
      ...options,
      version,
      layers: tiles.layers,
      format: "image/png",
      transparent: true,
    });
  showFirstThatWorks(L, map, tiles.layers ? WMS_VERSIONS.map(wms) : [L.tileLayer(tiles.address, options)]);
}

/** Show one of several layers of the same imagery. Whenever all its tiles fail, try the others, and then say why. */
function showFirstThatWorks(L, map, layers) {
  let [loaded, failed, tried, notice] = [false, null, 0, null];
  layers.forEach((layer, number) =>
    layer.on({
      loading: () => ([loaded, failed] = [false, null]),
      tileerror: ({ tile }) => (failed = tile.src),
      tileload: () => {
        [loaded, tried] = [true, 0];
        notice?.remove();
      },
      load: async () => {
        if (loaded || !failed) return;
        if (++tried < layers.length) {
          // Leaflet still works on the layer after this event.
          setTimeout(() => map.removeLayer(layer).addLayer(layers[(number + 1) % layers.length]));
          return;
        }
        tried = 0;
        const reason = await whyMissing(new URL(failed));
        notice?.remove();
        if (!reason || loaded) return;
        notice = L.DomUtil.create("div", "imagery-banner", map.getContainer());
        Object.assign(notice, { role: "status", textContent: reason });
      },
    }),
  );
  layers[0].addTo(map);
}

/** Why a tile did not load, or null where the study's own file just does not reach. */
async function whyMissing(tile) {
  if (tile.origin !== window.origin) {
    return `No imagery: ${tile.host} refuses, cannot be reached, or has none here. The owner can check its address in Settings.`;
  }
  try {
    const response = await fetch(tile);
    return response.ok ? null : `No imagery: ${(await response.json()).message}`;
  } catch {
    return "No imagery: the study's server did not answer.";
  }
}

function drawStreets(L, map, streets) {
  map.createPane("streets").style.zIndex = 250;
  L.geoJSON(streets, {
    pane: "streets",
    interactive: false,
    attribution: "Simulated town",
    style: ({ properties: { kind } }) => ({ className: `street-${kind}`, weight: STREET_WEIGHTS[kind] }),
  }).addTo(map);
}

function drawBanner(L, map, mayTurnOn) {
  const banner = L.DomUtil.create("div", "imagery-banner", map.getContainer());
  L.DomEvent.disableClickPropagation(banner);
  const text = L.DomUtil.create("span", "", banner);
  text.textContent = "Imagery is off: its provider would learn where participants go.";
  if (!mayTurnOn) {
    text.append(" The study's owner can turn it on.");
    return;
  }
  const button = L.DomUtil.create("button", "", banner);
  button.textContent = "Turn on aerial imagery";
  button.title = "Loads Esri World Imagery for everyone in this study. Settings has other choices, and your own files.";
  button.onclick = async () => {
    const backdrop = await fetchJson("/api/imagery/on", { method: "POST" });
    if (!backdrop) {
      text.textContent = "The server did not answer. Try again.";
      return;
    }
    banner.remove();
    drawTiles(L, map, backdrop.tiles);
  };
}
