// Cuts templates and teaches fonts into the atlas, and renames and deletes them.

import { fill, h } from "../../report/web/dom.js";
import { followRename, suggest } from "./editor.js";
import { about, ask, changes, on, showResult, state, update } from "./state.js";

const NO_RECTANGLE = { error: "draw a rectangle first" };

const drawnOffer = () => state.rect && state.offer;
const nameField = (label) => h("input.name", { "aria-label": label, placeholder: "name", required: true });

/** A template or a font of the atlas: its name, to be edited, and a button that asks before it deletes. */
function entry(kind, name, status) {
  const edit = () => {
    renaming.hidden = input.value.trim() === name;
  };
  const input = h("input.name", {
    "aria-label": `Name of ${name}`,
    value: name,
    required: true,
    input: edit,
  });
  const rename = changes(async () => {
    const to = input.value.trim();
    if (to === name) return;
    const answer = await ask("rename_file", { kind, name, to });
    if (!answer.error) followRename(name, to);
    showResult(status, answer, () => `Wrote ${answer.wrote.join(" and ")}`);
  });
  const remove = changes(async () => {
    const answer = await ask("delete_file", { kind, name });
    showResult(status, answer, () => `Deleted ${answer.deleted}`);
  });
  const toggle = () => {
    confirming.hidden = !confirming.hidden;
    asking.setAttribute("aria-expanded", !confirming.hidden);
  };
  const renaming = h("button", { hidden: true }, "Rename");
  const asks = {
    type: "button",
    click: toggle,
    "aria-label": `Delete the ${kind} ${name}`,
    "aria-expanded": false,
  };
  const asking = h("button", asks, "Delete…");
  const file = `${name}${kind === "font" ? ".font.json" : ".png"}`;
  const confirming = h("button.refuted.cut", { click: remove, hidden: true }, `Delete ${file} for good`);
  return h("li.stack", h("form.line.naming", { submit: rename }, input, renaming, asking), confirming);
}

function section(title, kind, submit, ...body) {
  const [entries, status] = [h("div.stack.entries"), h("div", { role: "status" })];
  on("seen", () => {
    const all = state.seen.atlas[kind] ?? [];
    const items = () => all.map((name) => entry(kind, name, status));
    update(
      entries,
      all,
      () => all.length > 0 && [h("p.soft.cut", `In ${about.atlas}`), h("ul.stack", items())],
    );
  });
  const form = h("form.stack", { submit: changes(submit) }, body);
  return h("details.card", h("summary", title), form, entries, status);
}

export function templates() {
  const [name, status] = [nameField("Template's name"), h("div", { role: "status" })];

  async function cut() {
    const wanted = name.value.trim();
    const request = { name: wanted, rect: state.rect, stamp: state.seen.stamp };
    const answer = state.rect ? await ask("cut", request) : NO_RECTANGLE;
    const sensor = wanted.replaceAll("-", "_").replace(/^\d/, "_$&");
    if (!answer.error) suggest({ name: sensor, expression: `template_present("${wanted}")` });
    showResult(status, answer, () => [
      `Wrote ${answer.wrote}. A plan can click {image: ${wanted}}.`,
      h("img.crop", { src: answer.crop, alt: "The template" }),
    ]);
  }

  const purpose = h(
    "p.soft",
    "Saves the rectangle's pixels from the picture in view, to be found again anywhere.",
  );
  return section(
    "Cut a template",
    "template",
    cut,
    purpose,
    h("div.line.naming", name, h("button", "Cut")),
    status,
  );
}

export function fonts() {
  const [name, status, list] = [nameField("Font's name"), h("div", { role: "status" }), h("ul.stack")];
  const crops = new Map(); // each one's label, by the number of its cut

  function add() {
    if (!drawnOffer()) return showResult(status, NO_RECTANGLE);
    const { rect } = state;
    // Cut again, since a counter that is being taught changes under a rectangle that stays.
    return ask("propose", { rect, stamp: state.seen.stamp }).then((offer) => {
      if (offer.error) return showResult(status, offer);
      const label = h("input", { "aria-label": "What it says", placeholder: "what it says", required: true });
      const remove = () => {
        crops.delete(offer.cut);
        item.remove();
      };
      const item = h(
        "li.lesson",
        h("img.crop", { src: offer.crop, alt: "A crop" }),
        label,
        h("button", { type: "button", click: remove, "aria-label": "Remove this crop" }, "✕"),
      );
      crops.set(offer.cut, label);
      list.append(item);
      fill(status);
      label.focus();
    });
  }

  async function teach() {
    const font = name.value.trim();
    const labelled = [...crops].map(([cut, label]) => [cut, label.value]);
    const answer = await ask("teach", { name: font, crops: labelled });
    if (!answer.error && drawnOffer()) {
      const kind = /\p{L}/u.test(answer.characters) ? "text" : "number";
      const call = `region_${kind === "text" ? kind : "integer"}([${state.offer.rect.join(", ")}], font="${font}")`;
      suggest({ name: kind, expression: call });
    }
    showResult(status, answer, () => {
      const changed = Object.entries(answer.relabelled).map(([was, now]) => `'${was}' is now '${now}'`);
      const knows = `Wrote ${answer.wrote}, which knows ${answer.characters}`;
      return changed.length ? `${knows}. Changed: ${changed.join(", ")}` : knows;
    });
  }

  return section(
    "Teach a font",
    "font",
    teach,
    h(
      "p.soft",
      "For digits that stay undefined: add crops of one line each, until every character is in one.",
    ),
    list,
    h("div", h("button", { type: "button", click: add }, "Add the rectangle as a crop")),
    h("div.line.naming", name, h("button", "Teach")),
    status,
  );
}
