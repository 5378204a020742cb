// Reads the tables that `tables.py` wrote into the page.

const pieces = Map.groupBy(document.querySelectorAll("script[data-table]"), (piece) => piece.dataset.table);
const unpacked = new Map();

async function unpack(piece) {
  const bytes = Uint8Array.from(atob(piece.textContent), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

/** A table's rows that have the values in `where`. A table that the page lacks has none. */
async function load(name, where = {}) {
  const conditions = Object.entries(where);
  const needed = (pieces.get(name) ?? []).filter((piece) => {
    const ranges = JSON.parse(piece.dataset.ranges);
    return conditions.every(([key, value]) => !ranges[key] || (ranges[key][0] <= value && value < ranges[key][1]));
  });
  for (const piece of needed) if (!unpacked.has(piece)) unpacked.set(piece, unpack(piece));
  const rows = [];
  for (const columns of await Promise.all(needed.map((piece) => unpacked.get(piece)))) {
    const entries = Object.entries(columns);
    for (const index of entries[0][1].keys()) {
      if (conditions.every(([key, value]) => columns[key][index] === value)) {
        rows.push(Object.fromEntries(entries.map(([key, values]) => [key, values[index]])));
      }
    }
  }
  return rows;
}

const pluck = (rows, key) => rows.map((row) => row[key]);
const distinct = (rows, key) => [...new Set(pluck(rows, key))];
const keyed = (rows, key) => new Map(rows.map((row) => [row[key], row]));
const sorted = (rows, size) => rows.toSorted((a, b) => size(a) - size(b));
