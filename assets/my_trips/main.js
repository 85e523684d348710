// My trips. Streamlit may mount its component again at any time, so the page lives here and is only moved.

import { element } from "../dom.js";
import { App } from "./app.js";
import { Translations } from "./translations.js";

const STYLES = ["/assets/leaflet/leaflet.css", "/assets/backdrop.css", "/assets/my_trips/style.css"];
const root = element("div.my-trips");
let started = false;

function loaded(tag, properties) {
  return new Promise((onload, onerror) => document.head.append(element(tag, { ...properties, onload, onerror })));
}

async function start({ languages, trying }) {
  const [translations] = await Promise.all([
    Translations.load(languages),
    loaded("script", { src: "/assets/leaflet/leaflet.js" }),
    ...STYLES.map((href) => loaded("link", { rel: "stylesheet", href })),
  ]);
  root.classList.toggle("trying", trying);
  await new App(root, translations, trying).start();
}

export function mount({ data, parentElement }) {
  if (root.parentElement !== parentElement) parentElement.append(root);
  if (!started) start(data);
  started = true;
}
