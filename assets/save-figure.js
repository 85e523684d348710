// Saves the plotly figure above these buttons. The browser draws the file, so the server needs no renderer.

const PNG_SCALE = 3;

function save(format, { name, container, layout }) {
  const chart = document.querySelector(`.${container} .js-plotly-plot`);
  // The layout is the one that Python gave, without the page's colours, so a dark page saves for paper too.
  return window.Plotly.downloadImage(
    { data: chart.data, layout: structuredClone(layout) },
    {
      format,
      filename: name,
      width: layout.width ?? chart.clientWidth,
      height: layout.height ?? chart.clientHeight,
      scale: format === "png" ? PNG_SCALE : 1,
    },
  );
}

export default function ({ data, parentElement }) {
  for (const button of parentElement.querySelectorAll("button")) {
    button.setAttribute("aria-label", `Download ${data.name} as ${button.textContent}`);
    button.onclick = () => save(button.value, data);
  }
}
