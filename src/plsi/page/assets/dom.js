// Building elements. A string always becomes a text node, so no word is ever read as markup.

const byId = (id) => document.getElementById(id);
const narrowScreen = matchMedia("(max-width: 760px)");

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Replace an element's children. Lists are flattened, and what is false, null or empty is left out. */
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const address = (route) => `#${new URLSearchParams(route)}`;
const wordLink = (word, attributes = {}) => html("a", { href: address({ word }), dir: "auto", ...attributes }, word);
const meter = (share) => html("span", { class: "meter" }, html("span", { style: `width:${100 * share}%` }));
const note = (...text) => html("p", { class: "note" }, text);

const countFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const asCount = (value) => countFormat.format(value);
const asScore = (value) => (value >= 0.01 && value < 1 ? value.toFixed(3) : value >= 1000 ? value.toFixed(0) : value.toPrecision(3));
const asPercent = (share) => `${(100 * share).toFixed(share < 0.095 ? 1 : 0)}%`;
const plural = (count, one, many = `${one}s`) => `${asCount(count)} ${count === 1 ? one : many}`;

const joined = (...facts) => facts.filter(Boolean).join(" · ");

const range = (length) => Array.from({ length }, (_, i) => i);

/** The positions of the `n` largest weights above `least`, largest first. */
function largest(weights, n, least = 0) {
  const found = range(weights.length).filter((i) => weights[i] > least);
  return found.sort((a, b) => weights[b] - weights[a]).slice(0, n);
}

function warn(...message) {
  fill(byId("alert"), message).hidden = false;
}

/** Small settings that outlive a reload, where the browser allows it. */
const settings = {
  get(name) {
    try {
      return localStorage.getItem(`plsi-${name}`);
    } catch {
      return null;
    }
  },
  set(name, value) {
    try {
      localStorage.setItem(`plsi-${name}`, value);
    } catch {
      // The setting then lasts for this visit.
    }
  },
};

function setUpTheme() {
  const root = document.documentElement;
  root.dataset.theme = settings.get("theme") ?? "";
  byId("theme").addEventListener("click", () => {
    const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme || usual) !== usual ? "" : usual === "dark" ? "light" : "dark";
    settings.set("theme", root.dataset.theme);
  });
}

/** As io/tables.py writes a cell: a spreadsheet shows it as text, and plsi reads the word back. */
function tableCell(word) {
  const text = word.replace(/[\t\n\r]/g, " ").replace(/^'*[=+\-@]/, "'$&");
  return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Show a long list a batch at a time, adding more as its end scrolls into view. */
class LongList {
  constructor(element, batch, render) {
    Object.assign(this, { element, batch, render, items: [] });
    this.watcher = new IntersectionObserver((seen) => {
      if (seen.some((one) => one.isIntersecting)) this.reach(element.children.length);
    });
  }

  show(items) {
    this.items = items;
    this.element.replaceChildren();
    this.element.scrollTop = 0;
    this.reach(0);
  }

  /** The element of item `position`, which is made if need be. */
  reach(position) {
    const { element, items } = this;
    if (position >= element.children.length) {
      const end = Math.min(items.length, position + this.batch);
      for (let i = element.children.length; i < end; i++) element.append(this.render(items[i], i));
      this.watcher.disconnect();
      if (end < items.length) this.watcher.observe(element.lastChild);
    }
    return element.children[position];
  }
}
