// Builds elements. A string is always text, and never markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `h("p.hint", { title }, ...children)`. A child that is false, null or empty is left out. */
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  element.append(...present(children));
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

export const hint = (...text) => h("p.hint", {}, text);
export const tag = (text) => h("span.tag", {}, text);
export const stored = (text) => h("span.stored", { dir: "auto" }, text);
export const section = (title, ...body) => h("section", {}, h("h3", {}, title), body);
const listItem = (item) => h("li", {}, item);
export const rows = (items) => h("ul.rows", {}, items.map(listItem));

export function button(selector, onclick, ...label) {
  return h(`button${selector}`, { type: "button", onclick }, label);
}

/** An element that spans from one share of its parent's width to another. */
export function span(selector, from, to) {
  const element = h(`span${selector}`);
  Object.assign(element.style, { left: `${100 * from}%`, width: `${100 * (to - from)}%` });
  return element;
}

export const meter = (share) => h("span.meter", {}, span("", 0, share));

export function figureGrid(pairs) {
  const figure = ([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value));
  return h("dl.figures", {}, pairs.map(figure));
}

export function failure(error, retry) {
  return h("p.error", { role: "alert" }, error.message, " ", button(".quiet", retry, "Try again"));
}

const latestLoads = new WeakMap();

/** Fills `element` with what `render` resolves to, unless a later load has overtaken it. */
export async function load(element, render, { quietly = false } = {}) {
  const mine = Symbol();
  const current = () => latestLoads.get(element) === mine;
  latestLoads.set(element, mine);
  if (!quietly) fill(element, h("p.loading", {}, "Loading…"));
  const content = await render(current).catch((error) =>
    failure(error, () => load(element, render)),
  );
  if (current()) fill(element, content);
}

/** A button that gives way to the next page of a connection, if there is one. */
export function more({ hasNextPage, endCursor }, renderAfter) {
  const place = h("div");
  const next = async () => {
    await load(place, () => renderAfter(endCursor));
    place.querySelector("button")?.focus();
  };
  fill(place, hasNextPage && button(".quiet.more", next, "Show more"));
  return place;
}
