// Saves the plotly figure above these buttons. The browser draws the file, so the server needs no renderer.

const PNG_SCALE = 3;
const CORNER = { xref: "paper", yref: "paper", x: 1, y: 0, xanchor: "right", yanchor: "bottom", showarrow: false };

// A file travels without the page's notice that its data is simulated, so it carries its own.
function notices() {
  return [...document.querySelectorAll(".simulated")].map((badge) => ({
    ...CORNER,
    text: badge.textContent,
    opacity: 0.6,
  }));
}

function save(format, { name, container, layout }) {
  const chart = document.querySelector(`.${container} .js-plotly-plot`);
  const annotations = [...(layout.annotations ?? []), ...notices()];
  const data = chart.data.map((trace) => ({ ...trace, selectedpoints: null }));
  // The layout is the one that Python gave, without the page's colours, so a dark page saves for paper too.
  return window.Plotly.downloadImage(structuredClone({ data, layout: { ...layout, annotations } }), {
    format,
    filename: name,
    width: layout.width ?? chart.clientWidth,
    height: layout.height ?? chart.clientHeight,
    scale: format === "png" ? PNG_SCALE : 1,
  });
}

export default function ({ data, parentElement }) {
  for (const button of parentElement.querySelectorAll("button")) {
    button.setAttribute("aria-label", `Download ${data.name} as ${button.textContent}`);
    button.onclick = () => save(button.value, data);
  }
}
