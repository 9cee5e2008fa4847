// The frame of the picker: what it looks at and when, beside the panels.

import { brand, fill, h } from "../../report/web/dom.js";
import { fonts, templates } from "./atlas.js";
import { editor } from "./editor.js";
import { stage } from "./stage.js";
import { about, ask, end, mistake, on, refresh, state, update, watch } from "./state.js";

const DELAY = 3; // seconds to bring a program to the front, or to open its menu

const [caption, notes] = [h("span.soft.cut"), h("div.stack.notes", { role: "status" })];

function liveControls() {
  const set = (frozen) => {
    state.frozen = frozen;
    for (const [n, button] of modes.entries()) button.setAttribute("aria-pressed", frozen === Boolean(n));
    refresh();
  };
  const modes = ["● Live", "Frozen"].map((words, n) => h("button", { click: () => set(Boolean(n)) }, words));
  const countDown = (left) => {
    later.disabled = left > 0;
    fill(later, `Freeze in ${left || DELAY} s`);
    set(!left);
    if (left) setTimeout(countDown, 1000, left - 1);
  };
  const later = h("button", { click: () => countDown(DELAY) }, `Freeze in ${DELAY} s`);
  set(state.frozen);
  return [modes, later];
}

function scrubber() {
  const input = (event) => {
    state.index = Number(event.target.value);
    refresh();
  };
  const slider = { type: "range", max: about.count - 1, value: 0, "aria-label": "Picture", input };
  return about.count > 1 && h("input.scrubber", slider);
}

async function quit() {
  end("The picker has ended. What you saved is in the files, and you can close this tab.");
  await ask("quit", {});
}

const panels = h("div.panels", editor(), templates(), fonts());
// The second click of a double click would repeat the first, or hit a button that has taken its place.
const secondClick = (event) => {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
};
panels.addEventListener("click", secondClick, { capture: true });
const main = h("main", stage([about.count === null ? liveControls() : scrubber(), caption], notes), panels);
const [banner, quitButton] = [h("div", { role: "alert" }), h("button.push", { click: quit }, "Quit")];

on("seen", () => {
  const { label, size } = state.seen;
  const words = [label, size?.join(" × ")].filter(Boolean).join(" · ");
  update(caption, words, () => words);
  update(notes, [state.seen.notes, state.seen.errors], () => [
    state.seen.notes.map((note) => h("p.note", note)),
    state.seen.errors.map((error) => h("div.note", mistake(error))),
  ]);
});
on("ended", () => {
  fill(banner, h("p.note", state.ended));
  [main.inert, quitButton.disabled] = [true, true];
});
document.body.append(
  h("header.top", brand("picker"), h("span.soft.cut", about.source), quitButton),
  banner,
  main,
);
watch();
