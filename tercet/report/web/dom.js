// Builds elements. A string always becomes a text node, so nothing that a user wrote is ever parsed as markup.

const LONGEST_TAG = 56; // characters; a longer name would hide what is around it

function build(create, selector, parts) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(element.style, value);
    else if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== null) element.setAttribute(name, value);
  }
  return fill(element, parts);
}

/** `h("a.soft", { href, click: listener }, ...children)`. Children that are null or false are left out. */
export function h(selector, ...parts) {
  return build((tag) => document.createElement(tag), selector, parts);
}

export function svg(selector, ...parts) {
  return build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, parts);
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false) element.append(child);
  }
  return element;
}

export function embedded(id) {
  return JSON.parse(document.getElementById(id).textContent);
}

export function box([x, y, width, height]) {
  return { x, y, width, height };
}

/** A mark on a frame: its shape over a dark edge. */
export function outline(kind, tag, shape) {
  return svg(`g.mark.mark-${kind}`, svg(`${tag}.halo`, shape), svg(tag, shape));
}

/** A name above its rectangle, or below it at the view's top. `unit` is about one pixel of the page. */
export function nameTag(words, [x, y, , height], [left, top, across], unit) {
  const [characters, room] = [[...words], Math.min(LONGEST_TAG, Math.floor((across / unit - 8) / 6.6))];
  const text = characters.length > room ? `${characters.slice(0, room - 1).join("")}…` : words;
  const [wide, high] = [(6.6 * text.length + 8) * unit, 15 * unit];
  const corner = [
    Math.max(left, Math.min(x - unit, left + across - wide)),
    y - top > high ? y - high : y + height,
  ];
  const line = { x: corner[0] + 4 * unit, y: corner[1] + 11 * unit, textLength: wide - 8 * unit };
  return svg(
    "g.name-tag",
    svg("rect", { ...box([...corner, wide, high]), rx: 2 * unit }),
    svg("text", { ...line, "font-size": 11 * unit }, text),
  );
}

/** So that an outline does not hide the label that it goes round. */
export function grown([x, y, width, height], by) {
  return [x - by, y - by, width + 2 * by, height + 2 * by];
}

/** What a locator matches, with its words, if any, on the first match. */
export function matchMarks(words, rects, view, unit) {
  const places = rects.map((rect) => grown(rect, 3 * unit));
  const name = places.length > 1 ? `${places.length} × ${words}` : words;
  return svg(
    "g.matches",
    places.map((rect) => outline("match", "rect", { ...box(rect), rx: 3 * unit })),
    Boolean(words) && places.length > 0 && nameTag(name, places[0], view, unit),
  );
}

export function brand(name) {
  const bars = ["confirmed", "refuted", "undetermined"].map((outcome, n) =>
    svg(`rect.${outcome}`, { ...box([7 * n, [0, 6, 3][n], 5.5, [16, 10, 13][n]]), rx: 1.5 }),
  );
  return h("h1", svg("svg.logo", { viewBox: "0 0 20 16", "aria-hidden": true }, bars), `Tercet ${name}`);
}
