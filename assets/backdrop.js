// What lies under the traces on every map: the study's streets, or its imagery.

import { element } from "./dom.js";
import { imageryLayer } from "./imagery.js";
import { streetLayer } from "./streets.js";

const MAX_ZOOM = 21;
const PREFERS_STREETS = "modedetect prefers streets";
const BANNER_DISMISSED = "modedetect imagery banner dismissed";

/**
 * Draw the backdrop on a Leaflet map: the imagery if there is any, or else the streets. With `banner`, the reader may
 * switch between the two, as the map's event "switchbackdrop" does, and is told when imagery is off.
 * `query` is added to the requests, as in "?as=participant".
 */
export async function showBackdrop(L, map, { banner = false, query = "" } = {}) {
  followTheme(map);
  map.attributionControl?.setPrefix(false);
  const backdrop = await fetchJson(`/api/imagery${query}`);
  if (!backdrop) return;
  const streets = backdrop.streets && streetLayer(L, map, query, layerOptions(backdrop.streets));
  const imageryOf = ({ tiles }) => imageryLayer(L, map, tiles, layerOptions(tiles));
  const startSwitching = (answer) => switchBetween(L, map, streets, imageryOf(answer));
  if (backdrop.tiles && banner) return startSwitching(backdrop);
  (backdrop.tiles ? imageryOf(backdrop) : streets)?.addTo(map);
  if (banner) offerImagery(L, map, backdrop, startSwitching);
}

function layerOptions({ credit, credit_link: href }) {
  const node = href ? element("a", { href, target: "_blank", rel: "noreferrer" }, credit) : element("span", credit);
  return { attribution: node.outerHTML, maxZoom: MAX_ZOOM };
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
  const follow = () => {
    map.getContainer().classList.toggle("dark", getComputedStyle(app).colorScheme === "dark");
    map.fire("themechange");
  };
  const observer = new MutationObserver(follow);
  observer.observe(app, { attributeFilter: ["class"] });
  map.on("unload", () => observer.disconnect());
  follow();
}

/** Show the imagery or the streets, whichever this browser chose last. Without streets, imagery always comes back. */
function switchBetween(L, map, streets, imagery) {
  const button = element("button.backdrop-switch", { onclick: () => map.fire("switchbackdrop") });
  const show = (showsStreets) => {
    (showsStreets ? imagery : streets)?.remove();
    (showsStreets ? streets : imagery)?.addTo(map);
    button.textContent = showsStreets ? "Show imagery" : "Show streets";
    if (streets) localStorage.setItem(PREFERS_STREETS, showsStreets ? "yes" : "");
  };
  map.on("switchbackdrop", () => show(map.hasLayer(imagery)));
  show(Boolean(streets && localStorage.getItem(PREFERS_STREETS)));
  if (!streets) return;
  L.DomEvent.disableClickPropagation(button);
  map.getContainer().append(button);
}

/** Say that imagery is off, until that is dismissed. Asking for imagery brings it back. */
function offerImagery(L, map, { streets, may_turn_on: mayTurnOn }, onTurnedOn) {
  const text = element("span", "Imagery is off: its provider would learn where participants go.");
  if (!mayTurnOn) text.append(" The study's owner can turn it on.");
  else if (!streets) text.append(" For a private street map, see Traces → Stops.");
  const show = () => map.getContainer().append(banner);
  const dismiss = () => {
    banner.remove();
    localStorage.setItem(BANNER_DISMISSED, "yes");
  };
  const turnOn = async () => {
    const backdrop = await fetchJson("/api/imagery/on", { method: "POST" });
    if (!backdrop) {
      text.textContent = "The server did not answer. Try again.";
      return;
    }
    banner.remove();
    map.off("switchbackdrop", show);
    localStorage.removeItem(PREFERS_STREETS);
    onTurnedOn(backdrop);
  };
  const title = "Loads Esri World Imagery for everyone in this study. Settings has other choices, and your own files.";
  const banner = element(
    ".imagery-banner",
    text,
    mayTurnOn && element("button", { title, onclick: turnOn }, "Turn on aerial imagery"),
    element("button.dismiss", { "aria-label": "Dismiss", title: "Dismiss", onclick: dismiss }, "×"),
  );
  L.DomEvent.disableClickPropagation(banner);
  map.on("switchbackdrop", show);
  if (!localStorage.getItem(BANNER_DISMISSED)) show();
}
