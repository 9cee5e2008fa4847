// Checking by eye: steps through the sample, takes one key for each failure, and saves the labels.

import { CAUSES, card, comparing, count, data, percent, plural, sum, table } from "./data.js";
import { detail } from "./detail.js";
import { fill, h } from "./dom.js";
import { clearLabels, labelled, labelOf, loadLabels, saveLabels, setLabel } from "./labels.js";

const sample = data.sample.map((index) => data.rows[index]);

/** The second click of a double click would fall on a failure that nobody has seen yet. */
const once = (act) => (event) => event.detail > 1 || act();

function results() {
  const labels = labelled();
  const rows = Object.keys(CAUSES).flatMap((cause) => {
    const given = labels.filter(([row]) => row.cause === cause).map(([, label]) => label);
    const agreed = given.filter((label) => label === cause).length;
    const others = [...new Set(given)].filter((label) => label !== cause);
    const instead = others.map((other) => `${given.filter((label) => label === other).length} ${other}`);
    return given.length
      ? [[cause, count(given.length), count(agreed), percent(agreed, given.length), instead.join(", ")]]
      : [];
  });
  return card(
    "Agreement",
    `${count(sample.filter(labelOf).length)} of ${plural(sample.length, "failure")} labelled`,
    rows.length > 0 && table(["blamed on", "labelled", "agreed", "share", "you chose instead"], rows),
    h("p", "Save the labels, then run ", h("code", "tercet blame RECORDINGS --labels labels.json"), "."),
  );
}

export function check() {
  if (!sample.length) {
    return { element: card("Check by eye", null, h("p", "The sample holds no refuted action with frames.")) };
  }
  const [dots, buttons, pane, status] = [h("div.dots"), h("div.line"), h("div"), h("b", { role: "status" })];
  let [at, frameKeys] = [0, {}];

  const label = (cause) => {
    if (at === sample.length) return;
    setLabel(sample[at], cause ?? sample[at].cause);
    go(at + 1);
  };
  const choices = [
    ["a", "Agree", null],
    ...Object.keys(CAUSES).map((cause, n) => [String(n + 1), cause, cause]),
    ["0", "it worked", "none"],
  ].map(([key, words, cause]) => {
    const button = h(
      cause ? "button" : "button.primary",
      { click: once(() => label(cause)), title: CAUSES[cause] },
      h("kbd", key),
      " ",
      words,
    );
    return { key, cause, button };
  });

  function go(wanted) {
    at = Math.max(0, Math.min(sample.length, wanted));
    const row = sample[at];
    const shown = row ? detail(row) : { element: results(), keys: {} };
    frameKeys = shown.keys;
    fill(pane, shown.element);
    fill(
      status,
      row ? `${at + 1} of ${sample.length}: is the cause ${row.cause}?` : "That was the whole sample.",
    );
    for (const { cause, button } of choices) {
      button.disabled = !row;
      if (cause) button.setAttribute("aria-pressed", Boolean(row) && labelOf(row) === cause);
    }
    fill(dots, sample.map(dot));
  }

  function dot(row, n) {
    const [kind, mark, words] = !labelOf(row)
      ? ["soft", "·", "not labelled"]
      : labelOf(row) === row.cause
        ? ["confirmed", "✓", "agreed"]
        : ["refuted", "≠", `labelled ${labelOf(row)}`];
    const attributes = {
      tabindex: -1,
      click: () => go(n),
      "aria-pressed": n === at,
      "aria-label": `${n + 1}: ${words}`,
      title: words,
    };
    return h(`button.dot.${kind}`, attributes, mark);
  }

  const others = [
    ["k", "Back", () => go(at - 1)],
    ["j", "Skip", () => go(at + 1)],
    ["s", "Save labels", saveLabels],
  ];
  const said = h("span.soft", { role: "alert" });
  const restart = (words) => {
    fill(said, words);
    const unlabelled = sample.findIndex((row) => !labelOf(row));
    go(unlabelled < 0 ? sample.length : unlabelled);
  };
  const file = h("input", {
    type: "file",
    accept: ".json",
    hidden: "",
    change: async () => {
      const words = loadLabels(await file.files[0].text());
      file.value = "";
      restart(words);
    },
  });
  const reallyClear = h(
    "button",
    {
      click: once(() => {
        clearLabels();
        restart("The labels are cleared.");
      }),
    },
    "Yes, clear them",
  );
  const askToClear = () => fill(said, `Clear ${plural(labelled().length, "label")}? `, reallyClear);
  window.onstorage = () => dots.isConnected && fill(dots, sample.map(dot));
  fill(
    buttons,
    choices.map(({ button }) => button),
    h(
      "span.line.push",
      others.map(([key, words, click]) => h("button", { click }, h("kbd", key), " ", words)),
      h("button", { click: () => file.click() }, "Load"),
      h("button", { click: askToClear }, "Clear"),
      file,
    ),
  );
  restart(null);
  const refuted = sum(data.sets.map((set) => set.outcomes.refuted));
  const about = `a random sample of ${count(sample.length)} from ${plural(refuted, "refuted action")}${comparing ? " of both sets" : ""}, seed ${data.seed}`;
  const keys = Object.fromEntries([
    ...choices.map(({ key, cause }) => [key, () => label(cause)]),
    ...others.map(([key, , act]) => [key, act]),
  ]);
  return {
    element: h(
      "div.stack.roomy.checking",
      h("section.card.question", h("div.line", status, h("span.soft", about)), buttons, dots, said),
      pane,
    ),
    keys: () => ({ ...frameKeys, ...keys }),
  };
}
