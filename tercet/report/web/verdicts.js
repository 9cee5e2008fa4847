// The verdicts that fit some filters, in groups of their like, beside the chosen one.

import {
  address,
  comparing,
  count,
  data,
  download,
  fileName,
  OUTCOMES,
  plural,
  SIDES,
  SIGNS,
  sum,
} from "./data.js";
import { detail } from "./detail.js";
import { fill, h } from "./dom.js";

const BATCH = 50; // groups, or members of one, that are built at a time
const FILTERS = {
  outcome: (row, value) => row.outcome === value,
  cause: (row, value) => row.cause === value,
  reason: (row, value) => row.reason === value,
  step: (row, value) => row.step === value,
  sensor: (row, value) => row.sensor.includes(value),
  scene: (row, value) => (row.scene ?? "(none)") === value,
  route: (row, value) => (row.route ?? "(none)") === value,
  message: (row, value) => row.message === value,
  side: (row, value) => data.runs[row.run].side === Number(value),
  runs: (row, value) => row.run >= Number(value.split("-")[0]) && row.run <= Number(value.split("-")[1]),
};
const COLUMNS = [
  "number",
  "step",
  "outcome",
  "cause",
  "basis",
  "evidence",
  "reason",
  "because",
  "action",
  "expect",
  "message",
];

const isMessage = (text) => Boolean(text) && !["(none)", "(not read)"].includes(text);
const hasFrames = (row) => Boolean(row.film?.frames.length);

/** A spreadsheet runs a cell that begins with one of these signs, unless an apostrophe stands before it. */
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${(/^\s*[=+\-@]|^[\t\r]/.test(value) ? `'${value}` : value).replaceAll('"', '""')}"`;
}

function csvOf(rows) {
  const lines = rows.map((row) =>
    [data.runs[row.run].path, ...COLUMNS.map((key) => row[key]), row.decided].map(csvCell),
  );
  return `\ufeff${[["run", ...COLUMNS, "decided_ms"], ...lines].map((cells) => `${cells.join(",")}\r\n`).join("")}`;
}

/** Failures first and the largest group first; within a group, those with frames. */
function grouped(rows) {
  const groups = new Map();
  for (const row of rows) groups.get(row.group)?.push(row) ?? groups.set(row.group, [row]);
  const rank = ([row]) => ["refuted", "undetermined", "confirmed"].indexOf(row.outcome);
  for (const members of groups.values()) members.sort((a, b) => hasFrames(b) - hasFrames(a));
  return [...groups.values()].sort((a, b) => rank(a) - rank(b) || b.length - a.length);
}

function chip(filters, name) {
  const { [name]: value, ...rest } = filters;
  const [first, last] = value.split("-").map(Number);
  const words = {
    side: () => `set ${SIDES[value]}`,
    runs: () => (first === last ? fileName(data.runs[first]?.path ?? "") : plural(last - first + 1, "run")),
  };
  const text = words[name]?.() ?? `${name}: ${value}`;
  return h(
    "a.chip",
    { href: address("verdicts", rest), "aria-label": `Remove the filter ${text}` },
    h("span.cut", text),
    "✕",
  );
}

/** A list that builds its items only as they are asked for. `reach(n)` gives the nth's element. */
function unfolding(items, render) {
  const made = [];
  const more = h("button.more", { click: () => reach(made.length).querySelector("button, summary").focus() });
  const list = h("ul");

  function reach(n) {
    if (n >= made.length) {
      for (const item of items.slice(made.length, n + BATCH))
        made.push(list.appendChild(h("li", render(item))));
      more.hidden = made.length === items.length;
      fill(more, `Show more of the ${count(items.length - made.length)} left`);
    }
    return made[n];
  }

  reach(0);
  return { element: h("div", list, more), reach };
}

export function verdicts(query) {
  const filters = Object.fromEntries([...query].filter(([name]) => Object.hasOwn(FILTERS, name)));
  const fitting = data.rows.filter((row) =>
    Object.entries(filters).every(([name, value]) => FILTERS[name](row, value)),
  );
  // One run reads best as a story, in its own order.
  const story = "runs" in filters && fitting.every((row) => row.run === fitting[0].run);
  const [summary, listing, pane] = [h("span.soft", { role: "status" }), h("div.listing"), h("div.pane")];
  let [rows, chosen, reveal, frameKeys] = [[], null, null, {}];

  function member(row) {
    const run = data.runs[row.run];
    const name = story
      ? `${row.number}. ${row.step}`
      : `${comparing ? `${SIDES[run.side]} · ` : ""}${fileName(run.path)} · ${row.number}`;
    const aside = story ? (row.cause ?? row.reason) : !hasFrames(row) && "no frames";
    return h(
      "button.member",
      { click: () => choose(row, true) },
      story && sign(row),
      h("span.cut", name),
      h("span.soft.push", aside),
    );
  }

  function sign(row) {
    return h(`b.sign.${row.outcome}`, { role: "img", "aria-label": row.outcome }, SIGNS[row.outcome]);
  }

  function list(found) {
    if (story) {
      const all = unfolding(found, member);
      reveal = (row) => all.reach(found.indexOf(row));
      return [all.element, found];
    }
    const groups = grouped(found);
    const opened = new Map();
    const all = unfolding(groups, (members) => {
      const [row] = members;
      const why = row.cause
        ? `${row.cause} · ${row.evidence.replaceAll("_", " ")}`
        : (row.reason ?? row.outcome);
      const open = (event) => {
        if (event.currentTarget.parentNode.open) return;
        event.preventDefault();
        choose(row, false);
      };
      const head = h(
        "summary",
        { click: open },
        sign(row),
        h(
          "span",
          h("div.cut", { title: row.step }, row.step),
          h("div.soft.cut", why),
          isMessage(row.message) && h("div.cut.message", { title: row.message }, `“${row.message}”`),
        ),
        h("span.tally.push", count(members.length)),
      );
      return h("details", head);
    });
    reveal = (row) => {
      const n = groups.findIndex((members) => members[0].group === row.group);
      const details = all.reach(n).firstChild;
      if (!opened.has(n)) {
        opened.set(n, unfolding(groups[n], member));
        details.append(opened.get(n).element);
      }
      for (const other of listing.querySelectorAll("details[open]")) other.open = false;
      details.open = true;
      return opened.get(n).reach(groups[n].indexOf(row));
    };
    return [all.element, groups.flat()];
  }

  function choose(row, pressed) {
    if (!row) return;
    chosen = row;
    listing.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const item = reveal(row);
    item.firstChild.setAttribute("aria-current", true);
    if (item.isConnected) item.scrollIntoView({ block: "nearest" });
    const shown = detail(row);
    frameKeys = shown.keys;
    fill(pane, shown.element);
    if (pressed) shown.element.firstChild.scrollIntoView({ block: "nearest" });
    history.replaceState(null, "", address("verdicts", { ...filters, at: data.rows.indexOf(row) }));
  }

  function search(text, wanted) {
    const holds = (row) =>
      [
        ...COLUMNS.map((key) => row[key]),
        data.runs[row.run].path,
        row.scene,
        ...(row.film?.changes ?? []),
      ].some((value) =>
        String(value ?? "")
          .toLowerCase()
          .includes(text.toLowerCase()),
      );
    const [element, found] = list(text ? fitting.filter(holds) : fitting);
    rows = found;
    frameKeys = {};
    fill(summary, `${plural(rows.length, "verdict")}, ${count(rows.filter(hasFrames).length)} with frames`);
    fill(listing, element);
    fill(pane, h("p.card.soft", "No verdict fits."));
    choose(rows.includes(wanted) ? wanted : rows[0], false);
  }

  const field = h("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search",
    input: () => search(field.value),
  });
  const csv = h(
    "button.push",
    { click: () => download("verdicts.csv", "text/csv", csvOf(rows)) },
    "Save as CSV",
  );
  const total = sum(data.sets.map((set) => set.total));
  const outcomes = OUTCOMES.map((outcome) =>
    h(`a.${outcome}`, { href: address("verdicts", { outcome }) }, `${SIGNS[outcome]} ${outcome}`),
  );
  const chips = Object.keys(filters).map((name) => chip(filters, name));
  search("", data.rows[query.get("at")]);
  const element = h(
    "div.explorer",
    h(
      "nav.card.list",
      { "aria-label": "Verdicts" },
      h("div.line", chips.length ? chips : outcomes),
      field,
      summary,
      total > data.rows.length &&
        h(
          "p.note",
          `The page has room for ${count(data.rows.length)} of the ${count(total)} verdicts, failures first.`,
        ),
      listing,
      h(
        "div.line.soft",
        h("span", h("kbd", "j"), " ", h("kbd", "k"), " verdicts"),
        h("span", h("kbd", "←"), " ", h("kbd", "→"), " frames"),
        csv,
      ),
    ),
    pane,
  );
  const step = (by) => () => choose(rows[rows.indexOf(chosen) + by], false);
  return { element, keys: () => ({ ...frameKeys, j: step(1), k: step(-1), "/": () => field.focus() }) };
}
