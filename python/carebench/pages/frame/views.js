// One section shows at a time. The address holds it and its choices, so a view can be bookmarked.

const views = new Map();
const sections = new Map([...document.querySelectorAll("[data-view]")].map((part) => [part.dataset.view, part]));

const address = (name, choices = {}) => `#${name}?${new URLSearchParams(choices)}`;
const link = (text, name, choices) => h("a", { href: address(name, choices) }, text);
const providerAddress = (id) => address("providers", { id });
const providerLink = (row) => h("a", { href: providerAddress(row.provider_id) }, row.provider_name);
const pair = (...figures) => h("div", { className: "pair" }, figures);
const lead = (...text) => h("p", { className: "lead" }, text);

/** A view's drop-down lists. Each is declared by asking for its value. */
class Choices {
  element = h("div", { className: "controls" });

  constructor(name, given) {
    Object.assign(this, { name, given });
  }

  /** `options` are `[value, text]` pairs. A list of one is shown as plain text. */
  pick(key, label, options, usual) {
    const named = (wanted) => options.find(([value]) => String(value) === String(wanted));
    const [chosen] = named(this.given[key]) ?? named(usual) ?? options[0];
    const select = h(
      "select",
      { id: `${this.name}-${key}`, disabled: options.length === 1 },
      options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
    );
    select.onchange = () => (location.hash = address(this.name, { ...this.given, [key]: select.value }));
    this.element.append(field(label, select));
    return chosen;
  }
}

const lastChoices = new Map();

async function render(name, given = {}) {
  if (name === "summary") return;
  lastChoices.set(name, given);
  const content = await views.get(name)(new Choices(name, given));
  if (lastChoices.get(name) !== given) return;
  const focused = document.activeElement.id;
  replaceView(sections.get(name).querySelector(".view"), nodes([content]));
  document.getElementById(focused)?.focus({ preventScroll: true });
}

let pendingCount = 0;

async function route(event) {
  const [, wanted, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  const name = sections.has(wanted) ? wanted : "summary";
  const main = document.querySelector("main");
  for (const [other, section] of sections) section.hidden = other !== name;
  for (const tab of document.querySelectorAll("nav a")) tab.ariaCurrent = tab.hash === `#${name}` ? "page" : null;
  if (event?.type === "hashchange" && document.activeElement.tagName !== "SELECT") scrollTo(0, 0);
  main.ariaBusy = ++pendingCount > 0;
  try {
    await render(name, Object.fromEntries(new URLSearchParams(query)));
  } finally {
    main.ariaBusy = --pendingCount > 0;
  }
}

/** Each section prints as it was last seen. */
async function printAll() {
  const names = [...sections.keys()].filter((name) => name !== "providers" || lastChoices.get(name)?.id);
  await Promise.all(names.filter((name) => !lastChoices.has(name)).map((name) => render(name)));
  for (const [name, section] of sections) section.hidden = !names.includes(name);
  addEventListener("afterprint", route, { once: true });
  print();
}

document.getElementById("print-all").onclick = printAll;
addEventListener("hashchange", route);
// After the sections' scripts, which follow this one.
queueMicrotask(route);
