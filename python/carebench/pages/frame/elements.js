// Elements are built from nodes, never from markup, so users' text stays text.

function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...nodes(children));
  return element;
}

/** Nested lists as one, less whatever a false condition left. */
const nodes = (children) => children.flat(Infinity).filter((child) => child || child === 0);

const note = (...text) => h("p", { className: "note" }, text);
const aside = (...text) => h("span", { className: "note" }, text);
const callout = (...text) => h("p", { className: "callout" }, text);
const button = (text, onclick) => h("button", { type: "button", onclick }, text);
const field = (name, ...controls) => h("label", { className: "field" }, h("span", {}, name), controls);

function card(title, explanation, ...content) {
  return h("div", { className: "card" }, h("h3", {}, title), explanation && note(explanation), content);
}

/** A column is `[heading, cell of a row]`, or a `numeric` one. A long table unfolds on request. */
function table(columns, rows, limit = Infinity) {
  columns = columns.filter(Boolean);
  const cell = (tag, [heading, , className = ""], content) => {
    const element = h(tag, { className }, h("span", {}, content));
    element.dataset.heading = heading;
    return element;
  };
  const lines = (some) => some.map((row) => h("tr", {}, columns.map((column) => cell("td", column, column[1](row)))));
  const body = h("tbody", {}, lines(rows.slice(0, limit)));
  const head = h("thead", {}, h("tr", {}, columns.map((column) => cell("th", column, column[0]))));
  const more = h(
    "p",
    { className: "more" },
    button(`Show all ${whole(rows.length)}`, () => {
      for (const element of lines(rows.slice(limit))) body.append(element);
      more.remove();
    }),
    h("span", { className: "note print-only" }, `The first ${limit} of ${whole(rows.length)}.`),
  );
  const scroller = h("div", { className: "table" }, h("table", { className: columns.length > 3 ? "wide" : "" }, head, body));
  return h("div", {}, scroller, rows.length > limit && more);
}

const numeric = (heading, cell) => [heading, cell, "number"];
