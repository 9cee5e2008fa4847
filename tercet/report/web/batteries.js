// Battery results: each hypothesis with its verdict, the oracle's classes for each arm, and blame against truth.

import { card, count, data, fileName, percent, plural, prose, sentence, sum, table } from "./data.js";
import { fill, h } from "./dom.js";

const RULINGS = {
  held: ["confirmed", "✓"],
  failed: ["refuted", "✕"],
  mixed: ["undetermined", "≈"],
  not_run: ["soft", "–"],
};
const CLASSES = {
  real: ["by-confirmed", "the facts hold the goal"],
  claimed: ["by-refuted", "the agent finished, and the facts do not hold the goal"],
  handed_off: ["by-undetermined", "the agent gave up"],
  open: ["by-default", "there is no goal to hold it to"],
};

const spaced = (name) => name.replaceAll("_", " ");

function measured(name, value) {
  if (value === null || value === undefined) return "–";
  if (Object.hasOwn(CLASSES, name) || /_(accuracy|share)$/.test(name)) return percent(value);
  return value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 1 ? 4 : 2 });
}

export function batteries() {
  return { element: h("div.overview", data.batteries.map(battery)) };
}

function battery(result) {
  const about = [
    plural(result.runs, "run"),
    result.crashed > 0 && `${count(result.crashed)} crashed`,
    result.seed_cap && `at most ${plural(result.seed_cap, "seed")} a case`,
    `registered as ${result.hash.slice(0, 12)}`,
    fileName(result.file),
  ];
  return [
    card(
      `Battery ${result.battery}`,
      about.filter(Boolean).join(" · "),
      h("ul.hypotheses", result.hypotheses.map(hypothesis)),
    ),
    arms(result),
    confusion(result),
  ];
}

/** Such as "real of retries is above that of plain". */
function criterion({ measure, of, test, than, against }) {
  const bound = than.length ? `that of ${than.join(", ")}` : measured(measure, against);
  return `${spaced(measure)} of ${of.join(", ")} is ${spaced(test)} ${against === null && !than.length ? "its bound" : bound}`;
}

function hypothesis(ruling) {
  const { hypothesis: name, verdict, statement, falsifier, measure, value, against, interval } = ruling;
  const [style, sign] = RULINGS[verdict];
  const [low, high] = (interval ?? []).map((end) => measured(measure, end));
  return h(
    "li",
    h("div", h(`span.badge.${style}`, `${sign} ${spaced(verdict)}`)),
    h(
      "div",
      h("p", h("b", name), " ", prose(sentence(statement))),
      ruling.test && h("p.soft", `Test: ${criterion(ruling)}`),
      h("p.soft", "Falsified by: ", prose(falsifier)),
    ),
    h(
      "div",
      value !== null && h("p", h("b", measured(measure, value)), ` against ${measured(measure, against)}`),
      h("p.soft", spaced(measure)),
      interval && h("p.soft", `95% interval of the difference: ${low} to ${high}`),
    ),
  );
}

function arms(result) {
  const body = h("div");
  const classes = Object.keys(CLASSES).filter((name) => name !== "open" || result.classes.open);
  const measures = [...new Set(result.arms.flatMap((arm) => Object.keys(arm.measures)))].filter(
    (name) =>
      result.arms.some((arm) => arm.measures[name]) ||
      result.hypotheses.some((each) => each.measure === name),
  );
  const cells = (title, counts) => {
    const numbers = classes.map((name) => counts.classes[name] ?? 0);
    const words = classes.map((name, n) => `${numbers[n]} ${spaced(name)}`).join(", ");
    const pieces = classes.map(
      (name, n) => numbers[n] > 0 && h(`span.piece.${CLASSES[name][0]}`, { style: { flexGrow: numbers[n] } }),
    );
    return [
      title,
      counts.runs ? h("span.length.mix", { role: "img", "aria-label": words }, pieces) : "not run",
      ...numbers.map(count),
      ...measures.map((name) => measured(name, counts.measures[name])),
    ];
  };
  const toggle = h("button.push", { click: () => show(toggle.ariaPressed === "false") }, "Show the cases");
  toggle.hidden = result.arms.every((arm) => arm.cases.length < 2);

  function show(cases) {
    toggle.setAttribute("aria-pressed", cases);
    const rows = result.arms.flatMap((arm) => [
      cells([h("b", arm.arm), h("span.soft", ` ${arm.world}`)], arm),
      ...(cases && arm.cases.length > 1 ? arm.cases : []).map((each) =>
        cells(h("div.case", each.case, each.held_out && h("span.soft", " (held out)")), each),
      ),
    ]);
    fill(body, table(["arm", "runs", ...[...classes, ...measures].map(spaced)], rows));
  }

  show(false);
  const legend = classes.map((name) =>
    h("span", h(`span.swatch.${CLASSES[name][0]}`), h("b", spaced(name)), `: ${CLASSES[name][1]}`),
  );
  return h(
    "section.card.arms",
    h("div.line", h("h2", "Arms"), h("span.soft", "each run as the oracle saw it"), toggle),
    body,
    h("div.line.soft", legend),
    result.arms.map((arm) => arm.crashes.map((why) => h("p.note", h("b", `${arm.arm} crashed: `), why))),
  );
}

function confusion(result) {
  const total = (matrix) => sum(Object.values(matrix ?? {}).flatMap(Object.values));
  if (!total(result.confusion.final)) return null;
  const matrix = (title, rows) => {
    const heads = Object.keys(Object.values(rows)[0]);
    const lines = Object.entries(rows)
      .filter(([, said]) => sum(Object.values(said)))
      .map(([truth, said]) => {
        const all = sum(Object.values(said)) - (said.undetermined ?? 0);
        const cell = (head) => {
          if (!said[head]) return h("span.soft", "·");
          const [style, sign] = head === truth ? RULINGS.held : RULINGS[head in rows ? "failed" : "mixed"];
          return h(`span.badge.${style}`, `${sign} ${count(said[head])}`);
        };
        return [h("b", truth), ...heads.map(cell), all ? percent(said[truth], all) : "–"];
      });
    return h(
      "div.stack.matrix",
      h("h3", title),
      table(["true cause", ...heads, "right, of the refuted"], lines),
    );
  };
  return card(
    "Blame against the truth",
    "each row is a fault that was put in; each column is what blame said",
    matrix("After recovery", result.confusion.final),
    total(result.confusion.first) > 0 && matrix("At once", result.confusion.first),
  );
}
