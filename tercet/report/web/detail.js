// One verdict: its frames, its film strip, its sensors over time, and its evidence in words.

import {
  address,
  badge,
  CAUSES,
  comparing,
  count,
  data,
  fileName,
  prose,
  SIDES,
  seconds,
  sentence,
  storyAt,
} from "./data.js";
import { fill, h, svg } from "./dom.js";
import { crosshair, markedFrame, rectangle, thumbnail } from "./frames.js";
import { plot } from "./plot.js";

const looks = { marks: true, zoom: false }; // kept from one verdict to the next

/** Returns the element, and what each key does to it. */
export function detail(row) {
  const run = data.runs[row.run];
  const film = row.film?.frames.length ? viewer(row) : null;
  const place = `${comparing ? `Set ${SIDES[run.side]} · ` : ""}${fileName(run.path)} · verdict ${row.number} · `;
  const moment = `at ${row.time.toFixed(1)} s`;
  const played = data.reels.some((reel) => reel.run === row.run);
  const href = address("runs", { show: row.run, at: Math.ceil(row.time * 1000) });
  const element = h(
    "article.card.detail",
    h(
      "div.line",
      h("h2", row.step),
      badge(row.outcome),
      h("span.soft.push", { title: run.path }, place, played ? h("a", { href }, moment) : moment),
    ),
    finding(row),
    film ? film.element : withoutFrames(row, run),
    h("div.accounts", facts(row), followed(row)),
  );
  return { element, keys: film?.keys ?? {} };
}

function finding(row) {
  if (!row.because) return null;
  const hint = data.hints[`${row.cause} ${row.evidence}`];
  const meaning = row.cause ? `${CAUSES[row.cause]}; by ${row.basis}` : data.reasons[row.reason];
  return h(
    `div.finding.finding-${row.outcome}`,
    h("p", h(`b.${row.outcome}`, row.cause ?? row.reason), h("span.soft", ` (${meaning})`)),
    h("p", prose(sentence(row.because))),
    hint && h("p.soft", "To fix: ", prose(hint)),
  );
}

function withoutFrames(row, run) {
  if (row.film) {
    const why = row.film.damage ?? "The recording has no frames from this moment.";
    return [h("p.note", why), row.film.series.length > 0 && plot(row, () => {}).element];
  }
  return h(
    "p.note",
    `This page keeps frames for ${count(data.filmed)} verdicts, and this is not one of them. To get its frames: `,
    h("code", `tercet export ${quoted(run.path)} --verdict ${row.number} -o frames`),
  );
}

function quoted(path) {
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

function legend(row) {
  const key = (mark, words) =>
    h("span", svg("svg.key", { viewBox: "0 0 24 18", "aria-hidden": true }, mark), words);
  const rect = [2, 3, 20, 12];
  return [
    row.points && key(crosshair(12, 9, 0.7), "aimed"),
    row.target && key(rectangle("target", rect), row.foundLater ? "target, as found next" : "target"),
    row.regions && key(rectangle("region", rect), "sensor"),
    row.matches && key(rectangle("match", rect), "found by the postcondition"),
    key(rectangle("change", rect), "changed"),
  ];
}

function viewer(row) {
  const { frames, after } = row.film;
  const [left, right] = [h("figure"), h("figure")];
  const nameOf = (n) => (n === 0 ? "before" : n === after ? "after" : seconds(frames[n].at));
  const slider = h("input", {
    type: "range",
    min: 0,
    max: frames.length - 1,
    "aria-label": "Frame",
    input: () => show(Number(slider.value)),
  });
  const cells = frames.map((frame, n) =>
    h("button.cell", { tabindex: -1, click: () => show(n) }, thumbnail(row.film, frame), nameOf(n)),
  );
  const sensors = plot(row, (ms) =>
    show(
      Math.max(
        0,
        frames.findLastIndex((frame) => frame.at <= ms),
      ),
      ms,
    ),
  );
  const toggles = [
    ["marks", "m", "Marks"],
    ["zoom", "z", "Zoom"],
  ].map(([name, key, words]) => {
    const flip = () => {
      looks[name] = !looks[name];
      button.setAttribute("aria-pressed", looks[name]);
      draw(left, 0);
      draw(right, shown);
    };
    const button = h("button", { "aria-pressed": looks[name], click: flip }, words, " ", h("kbd", key));
    return { key, button, flip };
  });
  let shown = -1;

  function draw(figure, n) {
    const title = n === 0 ? "Before" : n === after ? "After" : n < after ? "Meanwhile" : "Later";
    const same = n > 0 && !frames[n].changed.length && String(frames[n].size) === String(frames[0].size);
    const aside = frames[n].gone
      ? "no picture: the window had closed"
      : "window" in frames[n]
        ? `another window, “${frames[n].window}”`
        : same && "nothing changed";
    const caption = h(
      "figcaption",
      h("b", title),
      h("span.soft", ` ${seconds(frames[n].at)}${aside ? ` · ${aside}` : ""}`),
    );
    fill(figure, caption, markedFrame(row, frames[n], looks, `The frame: ${nameOf(n)}`));
  }

  function show(wanted, ms) {
    const n = Math.max(0, Math.min(frames.length - 1, wanted));
    sensors.point(ms ?? frames[n].at);
    if (n === shown) return;
    shown = n;
    draw(right, n);
    slider.value = n;
    slider.setAttribute("aria-valuetext", nameOf(n));
    for (const cell of cells) cell.setAttribute("aria-pressed", cell === cells[n]);
  }

  draw(left, 0);
  show(after);
  const element = h(
    "div.stack.viewer",
    h("div.pair", left, right),
    h(
      "div.line",
      h("span.line.soft", legend(row)),
      h(
        "span.line.push",
        toggles.map(({ button }) => button),
      ),
    ),
    h("div.strip", h("div.cells", cells), slider),
    row.film.series.length > 0 && sensors.element,
  );
  const keys = { ArrowLeft: () => show(shown - 1), ArrowRight: () => show(shown + 1) };
  return { element, keys: { ...keys, ...Object.fromEntries(toggles.map(({ key, flip }) => [key, flip])) } };
}

function facts(row) {
  // The verdict of a late success has the values with which it had failed. Its film has the later ones.
  const values = row.values?.map(([name, before, judged]) => {
    const after = row.film?.values?.[name] ?? judged;
    const early = row.late && after === judged && !row.film?.values && " (before the late success)";
    return h(
      "div",
      h("code", `${name}: ${before === after ? `${after}, as before` : `${before} → ${after}`}`),
      early,
    );
  });
  const { changes, moreChanges } = row.film ?? {};
  const changed = changes && [
    changes.length ? changes.map((change) => h("div.changed", change)) : "Nothing.",
    moreChanges > 0 && h("div.soft", `and ${count(moreChanges)} more`),
  ];
  const lines = [
    ["Action", `${row.action}${row.route ? ` (route: ${row.route})` : ""}`],
    ["Expected", h("code", row.expect)],
    ["Values", values],
    ["Changed", changed],
    ["Receipt", row.receipts?.map((receipt) => h("div", receipt)) ?? "Nothing was sent."],
    ["Rule", row.evidence && h("code", row.evidence)],
    ["Notes", row.notes?.map((note) => h("div", prose(note)))],
  ];
  return h(
    "section.stack",
    h("h3", "Evidence"),
    h(
      "dl",
      lines.map(([name, value]) => value && [h("dt", name), h("dd", value)]),
    ),
  );
}

function followed(row) {
  const next = data.rows[data.rows.indexOf(row) + 1];
  const rungs = (row.rungs ?? []).map(([rung, name, what]) =>
    h("li", h("b", `Rung ${rung}, ${name}: `), prose(what)),
  );
  const then = next?.run === row.run &&
    next.number === row.number + 1 && [
      "Then ",
      badge(next.outcome),
      " ",
      h("a", { href: storyAt(next) }, next.step),
    ];
  const none = !rungs.length && row.outcome !== "confirmed" && h("li.soft", "No rung was climbed.");
  return h("section.stack", h("h3", "What followed"), h("ol.rungs", rungs, none, then && h("li", then)));
}
