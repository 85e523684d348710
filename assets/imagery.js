// Imagery from a provider, or from the study's own file.

const WMS_VERSIONS = ["1.1.1", "1.3.0"];

/** Return a Leaflet layer of the imagery that the server describes as `tiles`. */
export function imageryLayer(L, map, tiles, shared) {
  const options = {
    ...shared,
    minZoom: tiles.min_zoom,
    maxNativeZoom: tiles.max_zoom,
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
  return firstThatWorks(L, map, tiles.layers ? WMS_VERSIONS.map(wms) : [L.tileLayer(tiles.address, options)]);
}

/** Return a group that shows one of several layers of the same imagery. Whenever all its tiles fail, try the others, and then say why. */
function firstThatWorks(L, map, layers) {
  let [loaded, failed, tried, notice] = [false, null, 0, null];
  const group = L.layerGroup([layers[0]]).on("remove", () => notice?.remove());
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
          setTimeout(() => group.removeLayer(layer).addLayer(layers[(number + 1) % layers.length]));
          return;
        }
        tried = 0;
        const reason = await whyMissing(new URL(failed));
        notice?.remove();
        if (!reason || loaded || !map.hasLayer(group)) return;
        notice = L.DomUtil.create("div", "imagery-banner", map.getContainer());
        Object.assign(notice, { role: "status", textContent: reason });
      },
    }),
  );
  return group;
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
