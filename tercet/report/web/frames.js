// Draws one frame of a film, with the target, the click, the sensors' regions, matches and what changed.

import { box, embedded, grown, matchMarks, nameTag, outline, svg } from "./dom.js";

const ZOOM_MARGIN = 48; // pixels around the marks
const SMALLEST_VIEW = 240; // pixels wide; any nearer, and nothing around the marks would say where they are

let pictures; // parsed on first use, since they are most of the file

export function pictureOf(number) {
  pictures ??= embedded("pictures");
  return pictures[number];
}

function picture(number, rect) {
  return svg("image", { href: pictureOf(number), ...box(rect), preserveAspectRatio: "none" });
}

export function thumbnail(film, frame) {
  const whole = [0, 0, ...frame.size];
  return svg(
    "svg.frame",
    { viewBox: whole.join(" "), "aria-hidden": true },
    !frame.gone && picture(film.base, whole),
    "patch" in frame && picture(frame.patch, frame.place),
  );
}

/** The same on every frame of one size, so that scrubbing does not move the view. */
function nearView(row, [width, height]) {
  const rects = [
    ...(row.points ?? []).map(([x, y]) => [x, y, 1, 1]),
    ...(row.regions ?? []).map(([, rect]) => rect),
    ...(row.matches ?? []).flatMap(([, places]) => places),
    ...(row.target ? [row.target] : []),
  ];
  if (!rects.length) rects.push(...row.film.frames[row.film.after].changed);
  if (!rects.length) return [0, 0, width, height];
  const [[x, across], [y, down]] = [0, 1].map((axis) => {
    const low = Math.min(...rects.map((rect) => rect[axis]));
    const high = Math.max(...rects.map((rect) => rect[axis] + rect[axis + 2]));
    return [(low + high) / 2, high - low + 2 * ZOOM_MARGIN];
  });
  const share = Math.min(1, Math.max(across / width, down / height, SMALLEST_VIEW / width));
  const start = (centre, side) => Math.max(0, Math.min(side * (1 - share), centre - (side * share) / 2));
  return [start(x, width), start(y, height), width * share, height * share];
}

export function crosshair(x, y, unit) {
  const [near, far] = [3 * unit, 12 * unit];
  const arms = `M${x - far} ${y}H${x - near}M${x + near} ${y}H${x + far}M${x} ${y - far}V${y - near}M${x} ${y + near}V${y + far}`;
  const ring = `M${x - 7 * unit} ${y}a${7 * unit} ${7 * unit} 0 1 0 0-0.01z`;
  return outline("point", "path", { d: arms + ring });
}

export function rectangle(kind, rect) {
  return outline(kind, "rect", { ...box(rect), rx: kind === "target" ? 4 : 0 });
}

/** The locator's words give way on the deciding frame to those of the postcondition's matches. */
function targetMarks(row, named, view, unit) {
  const rect = grown(row.target, 5 * unit);
  return svg("g.target", rectangle("target", rect), named && nameTag(row.locator, rect, view, unit));
}

export function markedFrame(row, frame, { marks, zoom }, label) {
  const element = thumbnail(row.film, frame);
  const view = zoom ? nearView(row, frame.size) : [0, 0, ...frame.size];
  const unit = view[2] / 480; // about a pixel of the page
  element.setAttribute("viewBox", view.join(" "));
  element.removeAttribute("aria-hidden");
  element.setAttribute("role", "img");
  element.setAttribute("aria-label", label);
  if (!marks || frame.gone) return element;
  // Things move, so matches are true only of the frame on which they were found.
  const matches = (frame === row.film.frames[row.film.after] && row.matches) || [];
  // The others belong to the window in which the action began.
  const here = !("window" in frame);
  const aimed = here && !frame.aimGone;
  element.append(
    ...frame.changed.map((rect) => rectangle("change", rect)),
    ...((here && row.regions) || []).flatMap(([name, rect]) => [
      rectangle("region", rect),
      nameTag(name, rect, view, unit),
    ]),
    ...(aimed && row.target ? [targetMarks(row, Boolean(row.locator) && !matches.length, view, unit)] : []),
    ...matches.map(([words, rects]) => matchMarks(words, rects, view, unit)),
    ...((aimed && row.points) || []).map(([x, y]) => crosshair(x + 0.5, y + 0.5, unit)),
  );
  return element;
}
