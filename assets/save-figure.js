// Saves the plotly figure above these buttons. The browser draws the file, so the server needs no renderer.

const PNG_SCALE = 3;
const FOOTER = { fontPx: 11, linePx: 15, letterPx: 6, paddingPx: 10 };
const CORNER = { xref: "paper", yref: "paper", x: 1, y: 0, xanchor: "right", yanchor: "bottom", showarrow: false };

// A file travels without the page's notice that its data is simulated, so it carries its own.
function notices() {
  return [...document.querySelectorAll(".simulated")].map((badge) => ({
    ...CORNER,
    text: badge.textContent,
    opacity: 0.6,
  }));
}

/** Return the layout with text under the figure. `margins` are those of the drawn figure, in pixels. */
function withFooter(layout, text, margins) {
  const letters = Math.floor((layout.width - 2 * FOOTER.paddingPx) / FOOTER.letterPx);
  const lines = text.match(new RegExp(`\\S.{0,${letters}}(?=\\s|$)|\\S+`, "g"));
  if (!lines) return layout;
  const added = lines.length * FOOTER.linePx + FOOTER.paddingPx;
  const footer = {
    ...CORNER,
    x: 0,
    xanchor: "left",
    xshift: FOOTER.paddingPx - margins.l,
    yanchor: "top",
    yshift: -margins.b - FOOTER.paddingPx / 2,
    align: "left",
    font: { size: FOOTER.fontPx },
    text: lines.join("<br>"),
  };
  return {
    ...layout,
    height: layout.height + added,
    margin: { ...layout.margin, l: margins.l, b: margins.b + added },
    annotations: [...layout.annotations, footer],
  };
}

/** Return the margins that a figure needs at the size of its layout, where ticks may turn otherwise than on the page. */
async function measureMargins(figure) {
  const trial = document.body.appendChild(document.createElement("div"));
  trial.style.cssText = "position: fixed; visibility: hidden";
  await window.Plotly.newPlot(trial, structuredClone(figure));
  const margins = { ...trial._fullLayout._size };
  window.Plotly.purge(trial);
  trial.remove();
  return margins;
}

async function save(format, { name, container, layout, filters }) {
  const chart = document.querySelector(`.${container} .js-plotly-plot`);
  const sized = {
    ...layout,
    width: layout.meta?.saved_width ?? layout.width ?? chart.clientWidth,
    height: layout.height ?? chart.clientHeight,
    annotations: [...(layout.annotations ?? []), ...notices()],
  };
  const data = chart.data.map((trace) => ({ ...trace, selectedpoints: null }));
  const saved = withFooter(sized, filters, await measureMargins({ data, layout: sized }));
  // The layout is the one that Python gave, without the page's colours, so a dark page saves for paper too.
  return window.Plotly.downloadImage(structuredClone({ data, layout: saved }), {
    format,
    filename: name,
    width: saved.width,
    height: saved.height,
    scale: format === "png" ? PNG_SCALE : 1,
  });
}

export default function ({ data, parentElement }) {
  for (const button of parentElement.querySelectorAll("button")) {
    button.setAttribute("aria-label", `Download ${data.name} as ${button.textContent}`);
    button.onclick = () => save(button.value, data);
  }
}
