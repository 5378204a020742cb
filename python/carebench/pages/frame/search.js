const MATCH_LIMIT = 8;

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Finds the `{code, name, hint}` items that have every typed word. An exact code comes first. */
function search({ id, label, placeholder, items, choose }) {
  const texts = items.map((item) => folded(`${item.code} ${item.name}`));
  const list = h("ul");
  const status = Object.assign(note(), { role: "status" });
  const input = h("input", { id, placeholder, type: "search", autocomplete: "off", spellcheck: false });

  function show() {
    const query = folded(input.value).trim();
    const words = query.split(/\s+/);
    const found = query ? items.filter((_, index) => words.every((word) => texts[index].includes(word))) : [];
    const ranked = sorted(found, (item) => (folded(item.code) === query ? 0 : 1));
    list.replaceChildren(...ranked.slice(0, MATCH_LIMIT).map(option));
    status.textContent =
      found.length > MATCH_LIMIT ? `${whole(found.length - MATCH_LIMIT)} more. Keep typing to narrow the list.`
      : query && !found.length ? "Nothing matches."
      : "";
  }

  function option(item) {
    const pick = () => {
      input.value = "";
      show();
      choose(item);
    };
    return h("li", {}, button([h("span", {}, item.name), aside(item.hint ?? item.code)], pick));
  }

  function onkeydown(event) {
    const stops = [input, ...list.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(event.target) + step]?.focus();
    else if (event.key === "Enter" && event.target === input) stops[1]?.click();
    else return;
    event.preventDefault();
  }

  input.oninput = show;
  return h("div", { className: "search", onkeydown }, field(label, input), list, status);
}
