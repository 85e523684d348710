// The speed line, a sensor's series under it, and their axes, drawn by plotly.

import { overlap, seconds } from "../timeline/intervals.js";
import { isLeg } from "../timeline/rows.js";

export const MARGIN = { l: 40, r: 10, t: 24, b: 22 };
/** The share of the height that a series takes. profile.css puts its menu there. */
const SERIES_SHARE = 0.38;
const EVERY_FIX_PX = 4;
const [LOWEST_TOP_KMH, HIGHEST_TOP_KMH] = [12, 400];
/** A shorter leg is often no more than a jump of the position. */
const SCALED_FROM_S = 120;
let loading = null;

/** plotly is large, so it loads while the rest of the page already works. */
export function loadPlotly() {
  loading ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: "/assets/plotly/plotly.min.js" });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => reject(new Error("The speed profile could not be loaded. Reload the page."));
    document.head.append(script);
  });
  return loading;
}

/** Return the fixes to plot: of those that share a pixel, the slowest and the fastest. A gap breaks the line. */
function points(trace, axis, [left, right], pixels) {
  const [first, after] = trace.range({ start: axis.t(left), end: axis.t(right) });
  const [from, to] = [Math.max(first - 1, 0), Math.min(after + 1, trace.length)];
  const [x, y, size] = [[], [], []];
  const add = (i) => {
    x.push(axis.x(trace.t[i]));
    y.push(trace.speed[i] * 3.6);
    size.push(trace.inferred[i] ? 0 : 4);
  };
  for (let i = from; i < to; ) {
    if (!trace.isJoined(i)) [x, y, size].forEach((column) => column.push(null));
    const edge = axis.t(axis.x(trace.t[i]) + (right - left) / pixels);
    let [low, high] = [i, i];
    for (i++; i < to && trace.t[i] < edge && trace.isJoined(i); i++) {
      if (trace.speed[i] < trace.speed[low]) low = i;
      if (trace.speed[i] > trace.speed[high]) high = i;
    }
    add(Math.min(low, high));
    if (low !== high) add(Math.max(low, high));
  }
  return { x, y, size, few: (to - from) * EVERY_FIX_PX <= pixels };
}

/** Return the top of the scale in km/h. It fits the selection, but a stay or an unseen leg leaves it to the legs in view. */
export function scaleTop({ trace, rows, selected, stretch }, shown) {
  const isWhole = (row) => row.start >= shown.start && row.end <= shown.end && seconds(row) >= SCALED_FROM_S;
  const inView = rows.filter((row) => isLeg(row) && isWhole(row));
  const chosen = stretch ?? (selected && ((isLeg(selected) && selected.seen) || !inView.length) && selected);
  const fitted = chosen && overlap(chosen, shown) ? [chosen] : inView.length ? inView : [shown];
  // A few wild fixes must not flatten the rest.
  const tops = fitted.map((interval) => {
    const { start, end } = interval;
    const [first, after] = trace.range({ start: Math.max(start, shown.start), end: Math.min(end, shown.end) });
    const sorted = Float64Array.from(trace.speed.slice(first, after)).sort();
    const at = (share) => sorted[Math.floor((sorted.length - 1) * share)] ?? 0;
    return Math.min(at(1) * 1.05, at(interval.mode && isLeg(interval) ? 0.9 : 0.99) * 1.6);
  });
  return Math.min(Math.max(3.6 * Math.max(...tops), LOWEST_TOP_KMH), HIGHEST_TOP_KMH);
}

/** Colours come from the stylesheet, so that they follow the theme. */
export function plot(Plotly, element, { trace, axis, view, zone, topKmh }, series) {
  const [width, height] = [element.clientWidth, element.clientHeight];
  const pixels = width - MARGIN.l - MARGIN.r;
  if (pixels < 10 || height < 60) return;
  const { x, y, size, few } = points(trace, axis, view, pixels);
  const ticks = axis.ticks(view, pixels, zone);
  const line = {
    x,
    y,
    mode: few ? "lines+markers" : "lines",
    line: { width: 1.2 },
    marker: { size, opacity: 1, line: { width: 0 } },
  };
  const layout = {
    width,
    height,
    margin: MARGIN,
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { size: 11, family: "inherit" },
    xaxis: {
      range: [...view],
      tickvals: ticks.map((tick) => tick.x),
      ticktext: ticks.map((tick) => tick.text),
      ticks: "outside",
      ticklen: 3,
      tickangle: 0,
      showgrid: false,
      zeroline: false,
    },
    yaxis: {
      range: [0, topKmh],
      nticks: 6,
      zeroline: false,
    },
  };
  const readings = series.line(axis, view, pixels);
  if (readings) {
    layout.showlegend = false;
    layout.xaxis.anchor = "y2";
    layout.yaxis.domain = [SERIES_SHARE + 0.05, 1];
    layout.yaxis2 = { domain: [0, SERIES_SHARE], range: readings.range, nticks: 4, zeroline: false };
  }
  const under = readings ? [{ x: readings.x, y: readings.y, yaxis: "y2", mode: "lines", line: { width: 1.5 } }] : [];
  Plotly.react(element, [line, ...under], layout, { staticPlot: true });
}
