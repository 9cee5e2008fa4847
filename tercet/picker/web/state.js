// What the page knows, and the one loop that asks the server for the picture and the values.

import { embedded, fill, h } from "../../report/web/dom.js";

const [LIVE_PAUSE, STILL_PAUSE] = [250, 1000]; // milliseconds between looks; a still one only follows the file

export const about = embedded("about");
export const state = {
  index: 0,
  frozen: about.frozen,
  seen: { stamp: -1, size: null, sensors: [], atlas: {}, notes: [], errors: [] }, // the last look's answer
  rect: null, // drawn, in the frame's pixels
  picking: false, // a click or a rectangle waits for its proposals
  offer: null, // the server's proposals for it
  expression: "",
  readings: new Map(), // by expression
  ended: null, // why, once the server is gone
};

const events = new EventTarget();
let [wake, again] = [() => {}, false];
let [changing, writes] = [false, 0];

export const on = (name, listener) => events.addEventListener(name, (event) => listener(event.detail));
export const tell = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

export function end(why) {
  state.ended ??= why;
  tell("ended");
}

/** The server's answer, which has an `error` if the user has something to put right. */
export async function ask(verb, request) {
  const headers = { "Tercet-Token": new URLSearchParams(location.search).get("token") };
  try {
    const response = await fetch(`/${verb}`, { method: "POST", headers, body: JSON.stringify(request) });
    if (response.status !== 403)
      return response.ok ? await response.json() : { error: await response.text() };
  } catch {
    // No answer means the same as a refusal: this run of the picker is over.
  }
  end("The picker has ended. What you saved is in the files; run tercet pick again to go on.");
  return { error: state.ended };
}

export function refresh() {
  again = true;
  wake();
}

/** A listener that changes files. Until its request is answered, a second press of any of them does nothing. */
export function changes(listener) {
  return async (event) => {
    event.preventDefault();
    if (changing) return;
    changing = true;
    try {
      await listener();
    } finally {
      [changing, writes] = [false, writes + 1];
    }
  };
}

export async function watch() {
  while (!state.ended) {
    again = false;
    const expressions = [state.expression, ...(state.offer?.proposals ?? []).map((each) => each.expression)];
    const index = state.frozen ? null : state.index;
    const before = writes;
    const seen = await ask("look", { index, stamp: state.seen.stamp, expressions });
    if (writes !== before) continue; // it may list the files as they were
    if (seen.error) {
      state.seen = { ...state.seen, picture: null, notes: [seen.error] };
    } else {
      state.seen = seen;
      state.readings = new Map(expressions.map((text, n) => [text, seen.values[n]]));
    }
    tell("seen");
    if (again) continue;
    await new Promise((resolve) => {
      wake = resolve;
      setTimeout(resolve, about.count === null && !state.frozen ? LIVE_PAUSE : STILL_PAUSE);
    });
  }
}

let drawings = 0;

/** Takes a rectangle. `moved` says that it is the last one adjusted, and not a new one. */
export function drew(rect, moved) {
  state.rect = rect;
  return askForOffer("propose", { rect }, moved);
}

/** Takes a click, which stands for the element there. */
export function clicked(point) {
  return askForOffer("pick", { point }, false);
}

async function askForOffer(verb, request, moved) {
  const [mine, before] = [++drawings, state.rect];
  state.picking = true;
  tell("rect");
  const offer = await ask(verb, { ...request, stamp: state.seen.stamp });
  if (mine !== drawings) return;
  const last = state.offer;
  [state.picking, state.offer] = [false, offer.error ? null : offer];
  if (request.point && state.rect === before) state.rect = offer.drawn ?? null; // unless a drag has begun
  tell("rect");
  tell("offer", { last, moved, error: offer.error });
  refresh();
}

/** Fills the element only if `key` has changed, so that a look does not take away the focus or a selection. */
export function update(element, key, children) {
  if (element.dataset.key === JSON.stringify(key)) return;
  element.dataset.key = JSON.stringify(key);
  fill(element, children());
}

/** The message, and below it the line. The caret hangs on its character, so it stays there if the line wraps. */
export function mistake(error) {
  const [, message = error, line, indent] = error.match(/^([\s\S]*)\n {4}(.*)\n {4}( *)\^$/) ?? [];
  const words = h("span.refuted", `✕ ${message}`);
  if (line === undefined) return words;
  const [characters, at] = [[...line], indent.length];
  const caret = h("span.caret", characters[at] ?? " ");
  return [
    words,
    h("pre.excerpt", characters.slice(0, at).join(""), caret, characters.slice(at + 1).join("")),
  ];
}

export function showReading(element, reading) {
  const { value, why, error } = reading ?? {};
  element.title = value ?? why ?? "";
  update(element, [value, why, error], () => {
    if (error) return mistake(error);
    if (why) return h("span.undetermined", h("b", "? undefined"), h("span.why", `: ${why}`));
    return value === undefined ? h("span.soft", "…") : h("b.value", value);
  });
}

export function showResult(element, answer, words) {
  fill(element, answer.error ? mistake(answer.error) : h("span.confirmed", "✓ ", words()));
  refresh();
}
