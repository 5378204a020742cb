const MIN_CELL_SIZE = Number(document.body.dataset.minCellSize);
const NONE = "–";

const formats = new Map();

function decimal(value, places = 2) {
  if (value == null) return NONE;
  if (!formats.has(places)) {
    const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
    formats.set(places, new Intl.NumberFormat("en-US", { ...digits, signDisplay: "negative" }));
  }
  return formats.get(places).format(value).replace("-", "−");
}

const whole = (value) => decimal(value, 0);

/** More decimals only near the ends, where rare harms and near-perfect scores differ. */
function percent(rate) {
  if (rate == null) return NONE;
  const margin = Math.min(rate, 1 - rate);
  return `${decimal(100 * rate, margin <= 0 || margin >= 0.01 ? 1 : margin < 0.00005 ? 4 : 2)}%`;
}

const span = (format, lower, upper) => (lower == null ? NONE : `${format(lower)} to ${format(upper)}`);
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const listed = (items) => new Intl.ListFormat("en").format([...new Set(items)]);
const spaced = (id) => id.replaceAll("_", " ");
const sentence = (id) => spaced(id).replace(/^./u, (first) => first.toUpperCase());
