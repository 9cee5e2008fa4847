// The first view: blame, outcomes, health, the trend, and where it fails.

import {
  address,
  badge,
  CAUSES,
  card,
  comparing,
  count,
  data,
  fileName,
  OUTCOMES,
  percent,
  plural,
  prose,
  SIDES,
  SIGNS,
  sentence,
  storyAt,
  sum,
  table,
} from "./data.js";
import { fill, h } from "./dom.js";

const BASES = {
  evidence: "what was at hand",
  probe: "a harmless probe",
  recovery: "what worked afterwards",
  model: "a model's opinion",
  default: "nothing pointed anywhere",
};
const MOST_COLUMNS = 60; // in the trend; more runs share columns
const FEW_PLACES = 8; // rows of the table before it is unfolded

const sideOf = (side) => (comparing ? { side } : {});
const sideTag = (side) => comparing && h("span.side", SIDES[side]);

export function overview() {
  return h(
    "div.overview",
    h("div.columns", blame(), h("div.outcomes", OUTCOMES.map(outcomeTile))),
    h("div.columns", trend(), h("div.stack.roomy", health(), undetermined())),
    where(),
  );
}

/** Rows of bars on one scale. With two sets, a bar is the share of its own set's verdicts. */
function barChart(keys, { meaning, parts, filter }) {
  const size = (set, number) => (comparing ? number / (set.total || 1) : number);
  const totalOf = (set, key) => sum(parts(set, key).map(([, number]) => number));
  const most = Math.max(...data.sets.flatMap((set) => keys.map((key) => size(set, totalOf(set, key)))));
  const bar = (key) => (set, side) => {
    const total = totalOf(set, key);
    const split = parts(set, key).filter(([name]) => name in BASES);
    const words = split.map(([name, number]) => `${count(number)} ${name}`).join(", ");
    const pieces = parts(set, key).map(([name, number]) =>
      h(`span.piece.by-${name}`, { title: `${name}: ${count(number)}`, style: { flexGrow: number } }),
    );
    return h(
      total ? "a.bar" : "div.bar",
      total
        ? {
            href: address("verdicts", { [filter]: key, ...sideOf(side) }),
            "aria-label": `${comparing ? `Set ${SIDES[side]}, ` : ""}${key}: ${count(total)}. ${words}`,
          }
        : {},
      sideTag(side),
      h("span.track", h("span.length", { style: { width: percentage(size(set, total), most) } }, pieces)),
      h("span.amount", h("b", count(total)), comparing && h("span.soft", ` ${percent(total, set.total)}`)),
      words && h("span.split.soft", words),
    );
  };
  return h(
    "ul.bars",
    keys.map((key) =>
      h(
        "li",
        h("div", h("b", key), " ", change(key), h("div.soft", meaning[key])),
        h("div", data.sets.map(bar(key))),
      ),
    ),
  );
}

function percentage(part, whole) {
  return `${whole ? (100 * part) / whole : 0}%`;
}

function change(key) {
  return shift(data.differences?.[key], "all verdicts");
}

function shift(difference, ofWhat) {
  if (!difference?.[0]) return null;
  const points = (share) => `${share < 0 ? "−" : "+"}${Math.abs(100 * share).toFixed(1)}`;
  const [by, low, high] = difference;
  const clear = low > 0 || high < 0;
  const title = `B less A, in points of ${ofWhat}; 95% interval ${points(low)} to ${points(high)}`;
  return h(
    clear ? "span.change.clear" : "span.change",
    { title },
    `${clear ? (by > 0 ? "▲" : "▼") : "≈"} ${points(by)}`,
  );
}

function blame() {
  const refuted = sum(data.sets.map((set) => set.outcomes.refuted));
  const chart = barChart(Object.keys(CAUSES), {
    meaning: CAUSES,
    parts: (set, cause) =>
      Object.keys(BASES)
        .filter((basis) => set.bases[cause][basis])
        .map((basis) => [basis, set.bases[cause][basis]]),
    filter: "cause",
  });
  const legend = Object.entries(BASES).map(([basis, title]) =>
    h("span", { title }, h(`span.swatch.by-${basis}`), basis),
  );
  return card(
    "Blame",
    refuted ? `why ${plural(refuted, "action")} failed; open a bar to see them` : "no action was refuted",
    chart,
    h("div.line.soft", "Basis:", legend),
    comparing &&
      h("p.soft", "▲ ▼ B less A in points, where the 95% interval leaves out 0. ≈ It may be chance."),
  );
}

function outcomeTile(outcome) {
  const figure = (set, side) => {
    const [low, high] = set.intervals[outcome];
    return h(
      "a.figure",
      {
        href: address("verdicts", { outcome, ...sideOf(side) }),
        "aria-label": `${outcome}: ${set.outcomes[outcome]}`,
      },
      h("div", sideTag(side), h("span.large", percent(set.outcomes[outcome], set.total))),
      h("div.soft", `${count(set.outcomes[outcome])} of ${count(set.total)}`),
      h("div.soft", `95% interval ${percent(low)} to ${percent(high)}`),
    );
  };
  return h(
    "section.card.tile",
    h("div.line", badge(outcome), change(outcome)),
    h("div.figures", data.sets.map(figure)),
  );
}

function health() {
  const warnings = data.sets.flatMap((set, side) =>
    set.warnings.map((warning) => h("li.note", sideTag(side), h("b", "Warning. "), prose(sentence(warning)))),
  );
  const notes = data.sets.flatMap((set, side) =>
    [
      [set.onlyReacted, "judged by `reacted` alone"],
      [set.lateSuccesses, "confirmed by a late success"],
      [set.lateReverts, "reverted later"],
    ]
      .filter(([number]) => number)
      .map(([number, words]) => h("li.soft", sideTag(side), prose(`${count(number)} ${words}.`))),
  );
  const well = h("li", h("span.confirmed", "✓ "), "No warnings.");
  return card(
    "Health",
    "whether these numbers may mislead",
    h("ul.stack", warnings.length ? warnings : well, notes),
  );
}

function undetermined() {
  const reasons = Object.keys(data.reasons).filter((reason) => data.sets.some((set) => set.reasons[reason]));
  const parts = (set, reason) => (set.reasons[reason] ? [["undetermined", set.reasons[reason]]] : []);
  const shares = data.sets.map((set) => percent(set.outcomes.undetermined, set.total)).join(" and ");
  return card(
    "Undetermined",
    `${shares} of verdicts, by reason`,
    reasons.length
      ? barChart(reasons, { meaning: data.reasons, parts, filter: "reason" })
      : h("p.soft", "The pixels decided every one."),
  );
}

const inWords = (counts) => OUTCOMES.map((outcome, n) => `${count(counts[n])} ${outcome}`).join(", ");
const outcomeLegend = () => OUTCOMES.map((outcome) => h("span", h(`span.swatch.by-${outcome}`), outcome));

function outcomePieces(counts) {
  return OUTCOMES.map(
    (outcome, n) => counts[n] > 0 && h(`span.piece.by-${outcome}`, { style: { flexGrow: counts[n] } }),
  );
}

function trendChart(columns, ends, title) {
  const column = ({ name, counts, href }) => {
    const words = `${name}: ${inWords(counts)}`;
    const [confirmed, refuted, unsure] = outcomePieces(counts);
    return h("a.column", { href, title: words, "aria-label": words }, confirmed, unsure, refuted);
  };
  return h(
    "div.stack.grows",
    title,
    h(
      "div.trend",
      h("div.scale.soft", h("span", "100%"), h("span", "50%"), h("span", "0")),
      h("div.plot", columns.map(column)),
    ),
    h(
      "div.ends.soft",
      [...new Set(ends)].map((end) => h("span.cut", end)),
    ),
  );
}

/** The items in at most MOST_COLUMNS stretches of one length. */
function stretches(items) {
  const each = Math.ceil(items.length / MOST_COLUMNS);
  return Array.from({ length: Math.ceil(items.length / each) }, (_, n) =>
    items.slice(n * each, (n + 1) * each),
  );
}

function trendOfOneRun() {
  const columns = stretches(data.rows).map((rows) => ({
    name: rows.length > 1 ? `verdicts ${rows[0].number} to ${rows.at(-1).number}` : rows[0].step,
    counts: OUTCOMES.map((outcome) => rows.filter((row) => row.outcome === outcome).length),
    href: storyAt(rows.find((row) => row.outcome !== "confirmed") ?? rows[0]),
  }));
  const ends = [data.rows[0], data.rows.at(-1)].map((row) => `${row.time.toFixed(1)} s`);
  return card(
    "Trend",
    "the run's verdicts in order",
    trendChart(columns, ends),
    h("div.line.soft", outcomeLegend()),
  );
}

function trend() {
  if (data.runs.length === 1 && data.rows.length && data.rows.length === data.sets[0].total)
    return trendOfOneRun();
  const charts = data.sets.map((set, side) => {
    const runs = data.runs.map((run, number) => ({ ...run, number })).filter((run) => run.side === side);
    const columns = stretches(runs).map((some) => ({
      name: `${fileName(some[0].path)}${some.length > 1 ? ` and ${some.length - 1} more` : ""}`,
      counts: OUTCOMES.map((_, n) => sum(some.map((run) => run.counts[n]))),
      href: address("verdicts", { runs: `${some[0].number}-${some.at(-1).number}` }),
    }));
    const ends = [runs[0], runs.at(-1)].map((run) => fileName(run.path));
    return trendChart(columns, ends, comparing && h("div.cut", sideTag(side), set.name));
  });
  return card("Trend", "outcomes of each run, in order of name", charts, h("div.line.soft", outcomeLegend()));
}

function where() {
  const body = h("div.stack");
  const groupings = Object.keys(data.where);
  const buttons = groupings.map((grouping) => h("button", { click: () => show(grouping, false) }, grouping));

  function show(grouping, all) {
    for (const button of buttons) button.setAttribute("aria-pressed", button.textContent === grouping);
    const { rows, of: total } = data.where[grouping];
    const link = (name, side, words) =>
      h("a", { href: address("verdicts", { [grouping]: name, ...sideOf(side) }) }, words);
    const mix = (counts) =>
      h("span.length.mix", { role: "img", "aria-label": inWords(counts) }, outcomePieces(counts));
    const alone = ({ name, counts: [counts], causes }) => [
      link(name, 0, name),
      ...counts.map(count),
      mix(counts),
      causes[0] ?? "",
    ];
    const beside = ({ name, counts, causes, change: difference }) => [
      h("a", { href: address("verdicts", { [grouping]: name }) }, name),
      ...counts.flatMap((own, side) =>
        sum(own)
          ? [link(name, side, `${count(own[1])} of ${count(sum(own))}`), causes[side] ?? ""]
          : ["–", ""],
      ),
      shift(difference, grouping === "message" ? "all verdicts" : "its verdicts that are refuted"),
    ];
    const cells = comparing ? beside : alone;
    const heads = comparing
      ? [
          grouping,
          ...SIDES.flatMap((side) => [`${SIGNS.refuted} refuted in ${side}`, "main cause"]),
          "change",
        ]
      : [grouping, ...OUTCOMES.map((outcome) => `${SIGNS[outcome]} ${outcome}`), "share", "main cause"];
    fill(
      body,
      table(heads, rows.slice(0, all ? rows.length : FEW_PLACES).map(cells)),
      !all &&
        rows.length > FEW_PLACES &&
        h("div", h("button", { click: () => show(grouping, true) }, "Show more")),
      all &&
        total > rows.length &&
        h("p.soft", `These are the first ${count(rows.length)} of ${count(total)}.`),
    );
  }

  show(groupings[0], false);
  return h(
    "section.card",
    h("div.line", h("h2", "Where it fails"), h("span.soft.push", "by"), buttons),
    body,
  );
}
