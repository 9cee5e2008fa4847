// The picture, with regions and matches on it, and the rectangle that the pointer or the keys draw.

import { box, fill, h, matchMarks, nameTag, outline, svg } from "../../report/web/dom.js";
import { clicked, drew, on, state, tell, update } from "./state.js";

const GRIP = 7; // pixels of the page round a corner, where a drag resizes
const SMALLEST = 3; // pixels of the page; a shorter drag is a click
const KEY_PAUSE = 200; // milliseconds without a key, after which the rectangle is taken
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = [0, 1, 2, 4]; // 0 fits the picture to the page
const MOST_FITTED = 3; // a small window is enlarged no further

const picture = h("img", { alt: "The picture", draggable: false });
const [regions, drawn] = [svg("g"), svg("g")];
const overlay = svg("svg", { "aria-hidden": true }, regions, drawn);
const sheet = h("div.sheet", picture, overlay);
const pointer = h("code.soft.pointer");
let [zoom, scale, drag, keyTimer] = [0, 1, null, 0];

const within = (value, low, high) => Math.max(low, Math.min(high, value));
const cornersOf = ([x, y, width, height]) => [
  [x, y],
  [x + width, y],
  [x + width, y + height],
  [x, y + height],
];

export function fitted([x, y, width, height]) {
  const [across, down] = state.seen.size;
  const size = [within(width, 1, across), within(height, 1, down)];
  return [within(x, 0, across - size[0]), within(y, 0, down - size[1]), ...size];
}

function pointOf(event) {
  const { x, y } = sheet.getBoundingClientRect();
  return [event.clientX - x, event.clientY - y].map((side, n) =>
    within(Math.round(side / scale), 0, state.seen.size[n]),
  );
}

/** What a drag from this point does: its cursor, and the rectangle for each later point. */
function gesture(from) {
  const { rect } = state;
  const spanning = (anchor) => (to) => [
    ...to.map((side, n) => Math.min(side, anchor[n])),
    ...to.map((side, n) => Math.abs(side - anchor[n])),
  ];
  const corners = rect ? cornersOf(rect) : [];
  const corner = corners.findIndex(([x, y]) => Math.hypot(x - from[0], y - from[1]) * scale <= GRIP);
  if (corner >= 0) {
    const cursor = corner % 2 ? "nesw-resize" : "nwse-resize";
    return { cursor, moved: true, to: spanning(corners[(corner + 2) % 4]) };
  }
  if (rect && from.every((side, n) => side > rect[n] && side < rect[n] + rect[n + 2])) {
    const to = ([x, y]) => [rect[0] + x - from[0], rect[1] + y - from[1], rect[2], rect[3]];
    return { cursor: "move", moved: true, to };
  }
  return { cursor: "crosshair", moved: false, to: spanning(from) };
}

sheet.addEventListener("pointerdown", (event) => {
  if (event.button || !state.seen.size) return;
  sheet.setPointerCapture(event.pointerId);
  drag = { from: pointOf(event), begun: false, ...gesture(pointOf(event)) };
});

sheet.addEventListener("pointermove", (event) => {
  if (!state.seen.size) return;
  const point = pointOf(event);
  fill(pointer, `[${point.join(", ")}]`);
  sheet.style.cursor = (drag ?? gesture(point)).cursor;
  if (!drag) return;
  drag.begun ||= Math.hypot(...point.map((side, n) => side - drag.from[n])) * scale >= SMALLEST;
  if (!drag.begun) return;
  state.rect = fitted(drag.to(point));
  tell("rect");
});

sheet.addEventListener("lostpointercapture", () => {
  if (drag?.begun) drew(state.rect, drag.moved);
  else if (drag) clicked(drag.from);
  drag = null;
});

function keyed(event) {
  if (event.key === "Escape" && state.rect) {
    state.rect = null;
    tell("rect");
  }
  if (!ARROWS[event.key] || !state.seen.size || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [dx, dy] = ARROWS[event.key].map((way) => way * (event.ctrlKey ? 10 : 1));
  const [x, y, width, height] = state.rect ?? [0, 0, 80, 30];
  const moved = Boolean(state.rect);
  state.rect = fitted(event.shiftKey ? [x, y, width + dx, height + dy] : [x + dx, y + dy, width, height]);
  tell("rect");
  clearTimeout(keyTimer);
  keyTimer = setTimeout(() => state.rect && drew(state.rect, moved), KEY_PAUSE);
}

const viewport = h(
  "div.viewport",
  {
    tabindex: 0,
    role: "application",
    "aria-label":
      "The picture. Arrow keys move the rectangle, with Shift they resize it, and with Ctrl by ten.",
    keydown: keyed,
  },
  sheet,
);
const zooms = ZOOMS.map((each) => {
  const click = () => {
    zoom = each;
    draw();
    drawn.scrollIntoView({ block: "center", inline: "center" });
  };
  return h("button", { click }, each ? `${each}×` : "Fit");
});

/** The places of the file's sensors, each with the names of all that look there. */
function placesOf(sensors) {
  const places = new Map();
  for (const { name, regions: read = [], found = [] } of sensors) {
    for (const rect of found.length ? found.flatMap(([, rects]) => rects) : read) {
      const names = places.get(String(rect))?.[0];
      places.set(String(rect), [names ? `${names}, ${name}` : name, rect]);
    }
  }
  return [...places.values()];
}

function draw() {
  const { size, sensors } = state.seen;
  sheet.hidden = !size;
  for (const [n, button] of zooms.entries()) button.setAttribute("aria-pressed", ZOOMS[n] === zoom);
  if (!size) return;
  const room = [viewport.offsetWidth, viewport.offsetHeight].map((side) => side - 24);
  scale = zoom || Math.min(MOST_FITTED, ...room.map((side, n) => side / size[n]));
  if (!zoom && scale > 2) scale = Math.floor(scale);
  Object.assign(sheet.style, { width: `${size[0] * scale}px`, height: `${size[1] * scale}px` });
  sheet.setAttribute("aria-busy", state.picking);
  sheet.classList.toggle("blocky", scale >= 2);
  overlay.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  const [whole, unit] = [[0, 0, ...size], 1 / scale];
  const { regions: read = [], found = [] } = state.readings.get(state.expression) ?? {};
  const matched = found.flatMap(([, rects]) => rects);
  const named = placesOf(sensors).filter(
    ([, rect]) => !matched.some((other) => String(other) === String(rect)),
  );
  const outlined = [state.rect, ...named.map(([, rect]) => rect)].map(String);
  const typed = found.length ? [] : read.filter((rect) => !outlined.includes(String(rect)));
  update(regions, [named, typed, found, scale], () => [
    named.map(([name, rect]) => [outline("region", "rect", box(rect)), nameTag(name, rect, whole, unit)]),
    !drag && typed.map((rect) => outline("change", "rect", box(rect))),
    found.map(([words, rects]) => matchMarks(matched.length > 1 && words, rects, whole, unit)), // one needs no name
  ]);
  const grip = ([cx, cy]) => svg("circle.grip", { cx, cy, r: 3.5 / scale });
  fill(drawn, state.rect && [outline("point", "rect", box(state.rect)), cornersOf(state.rect).map(grip)]);
}

on("seen", () => {
  if (state.seen.picture) picture.src = state.seen.picture;
  draw();
});
on("rect", draw);
new ResizeObserver(draw).observe(viewport);

export function stage(controls, notes) {
  return h(
    "section.card.stage",
    h("div.line", controls, h("span.line.push", { role: "group", "aria-label": "Zoom" }, zooms)),
    notes,
    viewport,
    h(
      "div.line.soft",
      h("span", "Click a thing, or drag a rectangle"),
      h("span", h("kbd", "←"), " ", h("kbd", "→"), " move it"),
      h("span", h("kbd", "Shift"), " resizes"),
      h("span", h("kbd", "Ctrl"), " by ten"),
      h("span", h("kbd", "Esc"), " clears"),
      h("span.push", pointer),
    ),
  );
}
