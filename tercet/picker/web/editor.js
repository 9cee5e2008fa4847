// The proposals for a click or a rectangle, the expression being written, and the sensors that the file holds.

import { fill, h } from "../../report/web/dom.js";
import { fitted } from "./stage.js";
import {
  about,
  ask,
  changes,
  drew,
  on,
  refresh,
  showReading,
  showResult,
  state,
  tell,
  update,
} from "./state.js";

const WRITTEN_RECT = /\[\s*\d+\s*,\s*\d+\s*,\s*\d+\s*,\s*\d+\s*,?\s*\]/g;

const INVITATION =
  "Click a field, a check box, a button, a text or a cell. Or drag over a number, a lamp or a bar, " +
  "with a little room around it.";

const field = (label) => ({ "aria-label": label, spellcheck: false, autocomplete: "off", required: true });
const name = h("input.name", { ...field("Name"), placeholder: "name", input: edited });
const expression = h("textarea", {
  ...field("Expression"),
  rows: 2,
  placeholder: "expression",
  input: typed,
});
const reading = h("output.reading", { "aria-label": "Value" });
const [saveButton, saved] = [h("button.primary.cut"), h("div", { role: "status" })];
const renameButton = h("button.cut", { type: "button", click: changes(rename) });
const deleteButton = h("button.cut", { type: "button", click: changes(remove) });
const [offers, missed, listing] = [h("div.stack.offers"), h("div", { role: "status" }), h("div")];
const sides = ["x", "y", "width", "height"].map((side) => h("input", { type: "number", min: 0, name: side }));
let followers = { offers: [], listing: [] }; // the elements that show values, each with how to get its reading
let [taken, offeredName] = [null, ""]; // the last proposal that was put in the editor, and the name it came with
let unsaved = false; // the editor holds what the user typed, which a new rectangle must not take away
let opened = null; // the name and the expression of the file's sensor that was opened or saved last

const typedName = () => name.value.trim();
const sameName = (sensor) => sensor.name.toLowerCase() === typedName().toLowerCase();
const renamable = () =>
  opened !== null &&
  ![opened.name, ""].includes(typedName()) &&
  (sameName(opened) || !state.seen.sensors.some(sameName));
// With another expression too, a new name more likely begins a new sensor, and Enter must not lose the old one.
const onlyRenamed = () => renamable() && state.expression === opened.expression;

function edited() {
  state.expression = expression.value.replace(/\s*\n\s*/g, " ").trim();
  fill(saved);
  show();
  refresh();
}

function typed() {
  unsaved = true;
  edited();
}

function freeName(wanted) {
  const names = state.seen.sensors.map((sensor) => sensor.name.toLowerCase());
  let n = 1;
  while (names.includes(n > 1 ? `${wanted}_${n}` : wanted)) n += 1;
  return n > 1 ? `${wanted}_${n}` : wanted;
}

/** A name that the user typed stays, unless it belongs to a sensor and the rectangle is a new one. */
export function take(proposal, fresh = false) {
  if (!name.value || name.value === offeredName || (fresh && state.seen.sensors.some(sameName))) {
    offeredName = name.value = freeName(proposal.name);
  }
  [taken, unsaved] = [proposal, false];
  if (fresh) opened = null;
  expression.value = proposal.expression;
  edited();
}

/** Takes a proposal that the user did not ask for, unless that would wipe what they typed. */
export function suggest(proposal) {
  if (!unsaved || !state.expression) take(proposal, true);
}

/** Follows a template or a font that was renamed in the file. */
export function followRename(from, to) {
  if (unsaved) return;
  expression.value = expression.value.replaceAll(`"${from}"`, `"${to}"`);
  if (opened) opened.expression = opened.expression.replaceAll(`"${from}"`, `"${to}"`);
  edited();
}

function open(sensor) {
  [name.value, expression.value, offeredName, taken] = [sensor.name, sensor.expression, "", null];
  [unsaved, opened] = [false, { name: sensor.name, expression: sensor.expression }];
  const own =
    sensor.expression.match(WRITTEN_RECT)?.length === 1 &&
    sensor.regions?.length === 1 &&
    !sensor.found.length;
  [state.rect, state.offer] = [null, null];
  if (own && state.seen.size) drew(fitted(sensor.regions[0]), true);
  else tell("rect");
  edited();
  expression.focus();
}

/** Sends the editor's sensor. What was typed while the answer was on its way stays. */
async function store(verb, request, words) {
  const sent = state.expression;
  const answer = await ask(verb, { ...request, expression: sent });
  if (!answer.error) {
    opened = { name: request.to ?? request.name, expression: answer.expression };
    // The list is right at once, so that the next press need not wait for a look.
    const others = state.seen.sensors.filter((each) => each.name !== request.name);
    const place = state.seen.sensors.findIndex((each) => each.name === request.name);
    state.seen.sensors = others.toSpliced(place < 0 ? others.length : place, 0, { ...opened });
    if (state.expression === sent) {
      [expression.value, offeredName, taken, unsaved] = [answer.expression, "", null, false];
    }
    edited();
  }
  showResult(saved, answer, () => `${words} ${answer.wrote.join(" and ")}`);
}

function save() {
  if (onlyRenamed()) return rename();
  const alike = state.seen.sensors.filter(sameName); // more than one if the name is defined twice
  const old = alike.find((each) => each.expression === opened?.expression) ?? alike[0];
  return store("save", { name: old?.name ?? typedName(), replacing: old?.expression ?? null }, "Saved to");
}

function rename() {
  return store("rename", { name: opened.name, replacing: opened.expression, to: typedName() }, "Renamed in");
}

async function remove() {
  const answer = await ask("delete", { name: opened.name, replacing: opened.expression });
  if (!answer.error) [opened, unsaved] = [null, false];
  showResult(saved, answer, () => `Deleted from ${answer.wrote}. Save puts it back.`);
}

function row(title, text, click, group, read) {
  const value = h("span.result.cut");
  const button = h("button.row", { click, title: text }, h("b.cut", title), value, h("code.cut.soft", text));
  followers[group].push(() => {
    showReading(value, read());
    button.setAttribute("aria-pressed", text === state.expression);
  });
  return button;
}

function show() {
  const { sensors, unlisted } = state.seen;
  const proposals = (state.rect && state.offer?.proposals) || [];
  update(offers, proposals, () => {
    followers = { ...followers, offers: [] };
    const read = (proposal) => () => state.readings.get(proposal.expression);
    const group = (title, located) => {
      const rows = proposals
        .filter((each) => each.located === located)
        .map((each) => row(each.kind, each.expression, () => take(each), "offers", read(each)));
      return rows.length > 0 && [h("h3", title), h("div.rows", rows)];
    };
    const crop = () => h("img.crop", { src: state.offer.crop, alt: "The rectangle's pixels" });
    return proposals.length
      ? [crop(), group("By locator", true), group("By rectangle", false)]
      : h("p.soft", INVITATION);
  });
  offers.setAttribute("aria-busy", state.picking);
  update(listing, [sensors.map((sensor) => [sensor.name, sensor.expression]), unlisted], () => {
    followers = { ...followers, listing: [] };
    const now = (n) => () => state.seen.sensors[n];
    const rows = sensors.map((each, n) =>
      row(each.name, each.expression, () => open(now(n)()), "listing", now(n)),
    );
    return [
      rows.length ? h("div.rows", rows) : h("p.soft", "It has no sensors yet."),
      unlisted > 0 && h("p.soft", `And ${unlisted} more.`),
    ];
  });
  for (const follow of Object.values(followers).flat()) follow();
  const known = state.readings.get(state.expression);
  if (!state.expression) update(reading, "", () => h("span.soft", "Its value shows here as you type."));
  else if (known) showReading(reading, known);
  reading.setAttribute("aria-busy", Boolean(state.expression) && !known);
  const replaced = sensors.find((sensor) => sameName(sensor) && sensor.expression !== state.expression);
  const label = (button, words) => {
    button.hidden = !words;
    update(button, words, () => words);
  };
  const replacing = replaced && `Replace ${replaced.name}`;
  label(saveButton, onlyRenamed() ? `Rename ${opened.name}` : (replacing ?? "Save"));
  label(renameButton, renamable() && !onlyRenamed() && `Rename ${opened.name}`);
  label(deleteButton, opened !== null && `Delete ${opened.name}`);
}

on("seen", show);
on("rect", () => {
  for (const [n, input] of sides.entries()) input.value = state.rect?.[n] ?? "";
  show();
});
on("offer", ({ last, moved, error }) => {
  fill(missed, error && h("p.note", error));
  if (error) return;
  const { proposals, rect, first } = state.offer;
  const alike = proposals.filter((each) => each.kind === taken?.kind);
  const untouched = !state.expression || state.expression === taken?.expression;
  if (!moved && (untouched || !unsaved)) return take(proposals[first], true);
  if (untouched)
    return take(alike.find((each) => each.located === taken.located) ?? alike[0] ?? proposals[first]);
  // An expression of the user's own follows the rectangle, and keeps all else.
  const follows = (text) => last && String(text.match(/\d+/g)) === String(last.rect);
  expression.value = expression.value.replace(WRITTEN_RECT, (text) =>
    follows(text) ? `[${rect.join(", ")}]` : text,
  );
  edited();
});

export function editor() {
  const resized = () => {
    if (!state.seen.size || sides.some((input) => input.value === "")) return;
    drew(fitted(sides.map((input) => Math.round(Number(input.value)))), Boolean(state.rect));
  };
  const enter = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  expression.addEventListener("keydown", enter);
  const form = h(
    "form.card",
    { submit: changes(save) },
    h("div.line.naming", name, h("code", "=")),
    expression,
    reading,
    h("div.line.naming.buttons", saveButton, renameButton, deleteButton),
    saved,
  );
  const labels = sides.map((input) => h("label", h("span.soft", input.name), input));
  return [
    form,
    h("section.card", h("h2", "Proposals"), missed, offers, h("div.sides", { change: resized }, labels)),
    h("section.card.file", h("h2.cut", { title: about.sensors }, about.sensors), listing),
  ];
}
