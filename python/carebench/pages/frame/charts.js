// Okabe and Ito's colours. No series differs from another by colour alone.
const BLUE = "#0072b2";
const RED = "#d55e00";
const INK = "#1b2733";
const GREY = "#8b98a5";
const PALE = "#a9c6da";
const COLOURS = [BLUE, RED, "#009e73", INK, "#cc79a7", "#e69f00", "#56b4e9", GREY];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "x", "triangle-down", "star", "cross"];
const DASHES = ["solid", "dash", "dot", "dashdot", "longdash"];
const PERCENT_AXIS = { tickformat: ".3~%" };

/** Plotly reads tags and entities in every label, so all text goes through here. */
function plain(...lines) {
  return nodes(lines)
    .map((line) => line.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;"))
    .join("<br>");
}

const shortened = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);

/** A trace with a marker for each row. `tip` gives the lines of a row's tooltip. */
function points(rows, x, y, tip, { name = "", ...style } = {}) {
  const hovertext = rows.map((row) => plain(tip(row).map((line) => line && shortened(line, 52))));
  return {
    type: "scatter", mode: "markers", x: rows.map(x), y: rows.map(y), hovertext, hoverinfo: "text",
    name: plain(name), showlegend: Boolean(name), cliponaxis: false, ...style,
  };
}

/** A line to read the points against. */
function guide(x, y, { name = "", dash = "solid", color = INK, ...style } = {}) {
  return {
    type: "scatter", mode: "lines", x, y, line: { color, dash, width: 1.25 }, hoverinfo: "skip",
    name: plain(name), showlegend: Boolean(name), ...style,
  };
}

/** The `index`th of several joined series. */
function series(index) {
  const color = COLOURS[index % COLOURS.length];
  return {
    mode: "lines+markers",
    line: { color, width: 1.5, dash: DASHES[index % DASHES.length] },
    marker: { color, size: 6, symbol: SYMBOLS[index % SYMBOLS.length] },
  };
}

/** Error bars from a row's `lower` to its `upper`, for a trace of `middle`. */
function whiskers(rows, middle, lower, upper, color = BLUE) {
  return {
    array: rows.map((row) => (row[upper] ?? row[middle]) - row[middle]),
    arrayminus: rows.map((row) => row[middle] - (row[lower] ?? row[middle])),
    color, thickness: 1.25, width: 0,
  };
}

/** Many upright intervals as one path, at 1, 2, 3 and so on. It draws far faster than error bars. */
function intervals(rows, lower, upper) {
  const x = rows.flatMap((_, index) => [index + 1, index + 1, null]);
  const y = rows.flatMap((row) => [row[lower], row[upper], null]);
  return guide(x, y, { name: "95% interval", color: PALE });
}

/** An axis with a row for each label, from the top down. */
function labelAxis(labels) {
  return {
    tickvals: [...labels.keys()], ticktext: labels.map((label) => plain(shortened(label, 26))),
    range: [labels.length - 0.5, -0.5], showline: false, ticks: "", ticklabelstandoff: 6,
  };
}

/** A logarithmic axis that is labelled in full, at round numbers. */
function logAxis(values, format = (value) => String(value)) {
  const known = values.filter((value) => value > 0);
  const low = known.reduce((a, b) => Math.min(a, b), Infinity);
  const high = known.reduce((a, b) => Math.max(a, b), 0);
  const steps = high / low > 300 ? [1] : high / low > 60 ? [1, 3] : high / low > 8 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 6, 8];
  const powers = Array.from({ length: 16 }, (_, index) => index - 6);
  const tickvals = powers.flatMap((power) => steps.map((step) => Number(`${step}e${power}`)));
  return { type: "log", tickvals, ticktext: tickvals.map(format), tickangle: 0 };
}

const charts = new WeakMap();

/** A captioned chart, drawn when it comes near the screen. `link` gives a clicked point's address. */
function figure(title, explanation, { traces, height = 380, link, ...layout }) {
  const chart = h("div", { className: "chart", role: "img", ariaLabel: title });
  chart.style.height = `${height}px`;
  charts.set(chart, { traces: traces.filter(Boolean), layout, link });
  const caption = h("figcaption", {}, h("h3", {}, title), note(explanation));
  return h("figure", { className: "card" }, caption, chart);
}

function draw(chart) {
  const { traces, layout, link } = charts.get(chart);
  const width = chart.clientWidth;
  if (!width || chart.layout?.width === width) return;
  // Plotly is most of the page's opening time, so it waits for the first chart.
  if (!window.Plotly) document.body.append(h("script", { text: document.querySelector("script[type='text/plain']").text }));
  const isNew = !chart.layout;
  const axes = Object.entries(layout)
    .filter(([key]) => /^[xy]axis/.test(key))
    .map(([key, { title = "", ...axis }]) => [key, {
      title: { text: plain(title), standoff: 8, font: { size: 13 } }, automargin: true, fixedrange: true, zeroline: false,
      gridcolor: "#edf0f3", showline: true, linecolor: GREY, ticks: "outside", ticklen: 4, tickcolor: GREY,
      ...axis,
    }]);
  const look = {
    width, height: chart.clientHeight, dragmode: false, hovermode: "closest",
    margin: { l: 8, r: 24, t: 8, b: 8 },
    font: { family: getComputedStyle(chart).fontFamily, size: width < 420 ? 11 : 12.5, color: INK },
    legend: { orientation: "h", x: 0, y: 1.01, yanchor: "bottom", maxheight: 0.5 },
    hoverlabel: { bgcolor: "white", bordercolor: GREY, font: { color: INK }, align: "left" },
  };
  Plotly.react(chart, traces, structuredClone({ ...look, ...layout, ...Object.fromEntries(axes) }), { displayModeBar: false });
  if (isNew && link) {
    chart.on("plotly_click", ({ points: [point] }) => {
      if (point.customdata != null) location.hash = link(point.customdata);
    });
  }
}

const nearScreen = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && draw(entry.target)),
  { rootMargin: "200px" },
);

function replaceView(view, content) {
  for (const chart of view.querySelectorAll(".chart")) {
    nearScreen.unobserve(chart);
    if (chart.layout) Plotly.purge(chart);
  }
  view.replaceChildren(...content);
  for (const chart of view.querySelectorAll(".chart")) nearScreen.observe(chart);
}

function redraw(isPrinting) {
  document.body.classList.toggle("is-printing", isPrinting);
  for (const chart of document.querySelectorAll(".chart")) if (isPrinting || chart.layout) draw(chart);
}

addEventListener("beforeprint", () => redraw(true));
addEventListener("afterprint", () => redraw(false));
addEventListener("resize", () => redraw(document.body.classList.contains("is-printing")));
