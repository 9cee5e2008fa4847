// Fills the page with random forms, tables, menus and prose in one kit, and lists its controls.

let kit, ids = 0, disabledShare;
const classes = (name) => `class="${pick(kit[name] ?? [""])}"`;
const disabled = () => (chance(disabledShare) ? " disabled" : "");
const row = (inside, style = "") => `<div class=x-row style="${style}">${inside}</div>`;

function icon(attributes = "") {
  if (chance(0.3)) return `<img ${attributes} src="${pick(content.icons)}" width=${pick([16, 20, 24])}>`;
  if (chance(0.45)) {
    return `<i ${attributes} class=x-icon style="font-family:FontAwesome;font-size:${between(12, 19)}px">&#${
      pick([0xf000, 0xf060, 0xf0b0]) + Math.floor(between(0, 60))};</i>`;
  }
  return `<i ${attributes} class=x-icon>&#${0xf002 + Math.floor(between(0, 1500))};</i>`;
}

// An input that is joined to a fixed text, an icon or a button.
function grouped(input, width) {
  const addon = () => `<span class=x-addon>${pick([() => pick([..."@$%€"]), () => words(1), () =>
    icon("data-role=icon")])()}</span>`;
  return `<div class=x-group style="width:${width}">${pick([addon() + input, input + addon(),
    input + button()])}</div>`;
}

const floating = (input, width) => `<span class=x-field style="width:${width}">${input}<span class=x-faint
  style="position:absolute;left:10px;top:3px;font-size:11px">${words()}</span></span>`;

function textbox(width) {
  const type = pick(["text", "text", "text", "text", "text", "password", "number", "search", "date"]);
  const text = {number: number(), date: "2023-11-05"}[type] ?? value();
  const hint = type !== "date" && chance(0.45) ? words(3) : "", side = pick(["left", "right"]);
  const adorned = type === "text" && chance(0.15);
  const input = `<input data-role=textbox type=${type} ${classes("input")} placeholder="${hint}"
    value="${chance(0.55) ? text : ""}" style="width:${adorned ? "100%" : width};
    ${adorned ? `padding-${side}:34px;margin:0;` : ""}${chance(0.06) ? "text-align:right" : ""}" ${
      disabled()}>`;
  if (!adorned && chance(0.1)) return grouped(input.replace(`width:${width}`, "flex:1;min-width:0;margin:0"),
    width);
  if (!adorned && chance(0.05)) return floating(input.replace(`width:${width}`,
    "width:100%;height:52px;padding-top:20px"), width);
  if (!adorned) return input;
  return `<span class=x-field style="width:${width}">${input}<i class=x-icon style="${side}:8px">${
    pick(["&#xf349;", "&#xf349;", "&#xf004;", "&#xf0ed;", "&#xf208;", "&#xf156;"])}</i></span>`;
}

function textarea(width) {
  const text = chance(0.55) ? several(1, 5, () => words(12) + "\n") : "";
  return `<textarea data-role=textbox ${classes(kit.textarea ? "textarea" : "input")} ${disabled()}
    placeholder="${chance(0.4) ? words(4) : ""}" style="width:${width};height:${between(50, pick([120, 200,
      400]))}px;
    resize:${pick(["both", "both", "none"])}">${text}</textarea>`;
}

function combobox(width) {
  const select = `<select data-role=combobox ${classes("select")} style="width:${width}" ${disabled()}>
    <option>${chance(0.1) ? pick(["", "---------"]) : value()}</select>`;
  const around = kit["around select"];
  return around ? `<div class=${around} style="width:${width}">${select.replace(width, "100%")}</div>` :
    select;
}

function button() {
  const text = pick([words(1), words(1), words(2), words(3), `${icon()} ${words(1)}`, icon()]);
  return `<button data-role=button ${classes("button")} style="width:auto" ${disabled()}>${text}</button>`;
}

function check(kind, label = words(pick([1, 3, 6])), off = disabled()) {
  const role = kind === "radio" ? "radio" : "checkbox", id = `c${ids++}`;
  const attributes = `id=${id} type=${role} data-role=${role} ${chance(0.45) ? "checked" : ""} ${off}
    ${kind === "check" && chance(0.03) ? "data-mixed" : ""}`;
  const markup = kit[kind] ?? kit.check ?? "<label><input @> $</label>";
  return `<div class=x-check>${markup.replace("#", id).replace("@", attributes).replace("$", label)}</div>`;
}
const anyCheck = () => pick(["check", "check", "check", "radio", "radio", kit.switch ? "switch" : "check"]);
const link = () => `<a data-role=link href=#>${words(3)}</a>`;

function form() {
  const beside = chance(0.5), labelWidth = between(70, 190), colon = pick(["", ":"]), wide = chance(0.6);
  const style = `font-weight:${pick([400, 400, 600])};text-align:${beside ? pick(["left", "right"]) :
    "left"}`;
  const rule = chance(0.2) ? " x-rule" : "";
  return several(1, 5, () => {
    const width = wide ? (beside ? `calc(100% - ${labelWidth + 24}px)` : "100%") : `${between(50, 300)}px`;
    const lone = () => check(anyCheck(), "&nbsp;");
    const control = pick([textbox, textbox, textbox, textbox, textbox, combobox, combobox, combobox, textarea,
      beside ? lone : textbox, beside ? value : textbox])(width);
    const label = `<div style="${style};width:${beside ? labelWidth + "px" : "auto"}">${words()}${
      colon}</div>`;
    const help = chance(0.15) ? `<div class=x-faint>${words(9)}</div>` : "";
    const after = !wide && chance(0.25) ? pick([button, link, () => icon("data-role=icon"), words])() : "";
    return `<div class="x-part${rule}" style="padding-top:${rule ? 8 : 0}px">${
      beside ? row(label + control + after) : label + row(control + after)}${help}</div>`;
  });
}

function checks() {
  const kind = anyCheck();
  if (chance(0.12)) {
    return several(1, 4, () => row(`<div>${words(4)}</div>${check(kind, "&nbsp;")}`,
      "justify-content:space-between;margin-bottom:6px"));
  }
  const all = several(1, 5, () => check(kind));
  return chance(0.3) ? row(all) : all;
}

function entries(role, own, markup, count, text) {
  const current = Math.floor(between(0, count * (role === "tab" ? 1 : 2)));
  const all = several(count, count, (index) => {
    const state = index === current ? "active" : chance(role === "tab" || own === "x-bar" ? 0 : 0.25) ?
      "disabled" : "";
    if (!markup) return `<div data-role=${role} class="${state}">${text()}</div>`;
    return `<li class="${markup[1]} ${state}"><a href=# data-role=${role} class="${markup[2]} ${state}">${
      words()}</a></li>`;
  });
  if (!markup) return `<div class=${own}>${all}</div>`;
  return `<ul class="${markup[0]}" style="position:static;float:none;${
    role === "tab" ? "" : "display:block;width:max-content"}">${all}</ul>`;
}
const tabs = () => entries("tab", "x-tabs", kit.tabs, pick([2, 3, 4, 5]), words);
const menuBar = () => entries("menuitem", "x-bar", null, pick([3, 5, 7]), () => words(1));
const menu = () => entries("menuitem", "x-menu", kit.menu, pick([3, 4, 6, 8]),
  () => `<span>${words(3)}</span>${chance(0.2) ? "<span>Ctrl+" + pick([..."ASDFQ"]) + "</span>" : ""}`);
const tools = () => row(several(3, 12, () =>
  `<span data-role=button class="x-tool ${chance(0.12) ? "active" : disabled()}">${icon()}</span>`),
    "gap:2px");

function table() {
  const cells = [...Array(pick([2, 3, 4, 5]))].map(() => pick([words, words, value, number, number, link,
    badge]));
  if (chance(0.35)) cells.unshift(() => check("check", "&nbsp;"));
  if (chance(0.3)) cells.push(pick([button, () => icon("data-role=icon"), () => textbox("80px")]));
  const head = cells.map(() => `<th data-role=header>${words()}${chance(0.1) ? " ▾" : ""}</th>`).join("");
  const body = several(2, 7, () => `<tr ${chance(0.1) ? "class=x-chosen data-role=item" : ""}>${
    cells.map((cell) => `<td>${cell()}</td>`).join("")}</tr>`);
  return `<table ${kit.table ? classes("table") : "class=x-table"}><thead><tr>${head}</thead>${body}</table>`;
}

function sheet() {
  const columns = pick([3, 5, 7, 10]), filled = pick([0, 0.2, 0.9]), first = pick([65, 65, 72, 80]);
  const current = Math.floor(between(0, 2 * columns));
  const head = several(columns, columns, (index) =>
    `<th data-role=header ${index === current ? "class=active" : ""}>&#${first + index};</th>`);
  const cell = () =>
    `<td style="${chance(0.01) ? "outline:2px solid" : ""}">${chance(filled) ? value() : ""}</td>`;
  const body = several(4, 14, (index) => `<tr><th>${index + 1}</th>${several(columns, columns, cell)}</tr>`);
  return `<table class=x-sheet><tr><th style="width:36px">${head}</tr>${body}</table>`;
}

const prose = () => several(1, 4, () => `${words(14, 3)}. ${chance(0.5) ? link() : ""} `);
const badge = () => `<span class=x-badge style="background:hsl(${between(0, 360)} 70% ${between(35, 55)}%)">${
  pick([Math.floor(between(1, 30)), Math.floor(between(1, 9)), words(1)])}</span>`;
const avatar = () => `<span data-role=icon class=x-avatar style="background:hsl(${between(0, 360)} 40% ${
  between(40, 90)}%)">${pick([icon(), words(1).slice(0, 2).toUpperCase()])}</span>`;
const sideList = () => `<div class=x-side>${several(3, 7, () => `<div ${chance(0.15) ?
  "class=active data-role=item" : ""}>${
  pick([icon("data-role=icon"), icon("data-role=icon"), ""])} ${words()} <span style="float:right">${
  pick([badge(), "‹", "›", "", "", ""])}</span></div>`)}</div>`;
const titleBar = () => `<div class=x-heading style="display:flex;gap:4px"><span style="flex:1">${
  words(3)}</span>${
  several(0, 2, () => `<span data-role=button class=x-tool style="border:0;padding:4px"><i class=x-icon>${
    pick(["&#xf374;", "&#xf156;", "&#xf415;", "&#xf1d9;"])}</i></span>`)}</div>`;
const plain = () => pick([
  titleBar,
  titleBar,
  () => row(several(2, 6, () => pick([badge, badge, avatar, words, () => icon("data-role=icon")])())),
  () => `<div class=x-card style="padding:${between(6, 16)}px">${pick([words, prose, () => words(2,
    2)])()}</div>`,
  () => `<div class=x-card style="padding:0">${several(2, 4, (index) =>
    `<div class="${index ? "x-rule" : ""}" style="padding:8px 14px">${words(5)}</div>`)}</div>`,
  () => `<div class=x-rule style="padding:8px"><b>${words(3)}</b></div><div class=x-rule></div>`,
  () => `<div style="font-size:${between(110, 240)}%;font-weight:${pick([300, 700])}">${words(3)}</div>`,
  () => `<div class=x-heading>${words(3)}</div>`,
  () => `<div class=x-note>${icon("data-role=icon")} ${words(12, 3)}</div>`,
  () => `<div class=x-rule></div><div class=x-faint>${words(12)}</div>`,
  () => `<div style="font:13px monospace;white-space:pre;overflow:hidden;${pick(["",
    "background:#111;color:#ccc"])}">${
    several(2, 8, () => `${pick(["$", "[x]", "0", "o", "#"])} ${words(8)} ${number()}\n`)}</div>`,
  () => `<ul style="list-style:${pick(["disc", "circle", "square"])};padding-left:24px">${
    several(2, 4, () => `<li>${pick([words, link])(5)}</li>`)}</ul>`,
  () => `<progress value=${random()}></progress> <input type=range style="width:40%">`,
  () => several(2, 5, () => `<div style="margin:6px">${icon("data-role=icon")} ${pick([words,
    link])()}</div>`),
])();
const segments = () => `<div class=x-group>${several(2, 5, button)}</div>`;
const flatButtons = () => row(several(2, 4, () =>
  `<span data-role=button class="x-tool ${disabled()}" style="gap:5px">${icon()}${words()}</span>`),
    "gap:2px");
const buttons = () => row(several(1, 4, button));
const inline = () => row(several(2, 4, () =>
  pick([textbox, combobox, button, () => words(), () => check(anyCheck())])(`${between(50, 200)}px`)));
const PARTS = [
  form, form, form, form, form, form, checks, checks, checks, checks, inline, inline, buttons, buttons,
  segments, flatButtons, tools, tabs, menuBar, menu, table, table, sheet, sideList, prose,
  plain, plain, plain,
];

function part() {
  const inside = () => `<div class=x-part>${pick(PARTS)()}</div>`;
  if (chance(0.05)) return `<fieldset class=x-part><legend>${words()}</legend>${several(1, 2,
    inside)}</fieldset>`;
  const title = chance(0.5) ? `<div class=x-title>${words(3)}</div>` : "";
  return chance(0.22) ? `<div class="x-part x-card">${title}${several(1, 3, inside)}</div>` : inside();
}

function fill(seed, markup) {
  state = seed, kit = {...markup}, disabledShare = pick([0.05, 0.2, 0.35]);
  const root = document.documentElement, body = document.body, sheet = document.getElementById("own");
  let colours = palette(chance(0.35));
  sheet.textContent = "";
  for (const [name, text] of Object.entries(kit.root ?? {})) root.setAttribute(name, text);
  if (kit.dark) root.setAttribute(kit.dark, colours.dark ? "dark" : "light");
  body.className = kit.body ?? "";
  let own = `*,::before,::after{transition:none!important;animation:none!important}
    body{margin:0!important;padding:${between(2,
      24)}px!important;max-width:none!important;display:block!important}
    html{overflow:hidden} td,th{white-space:${pick(["nowrap", "nowrap", "nowrap", "normal"])}}`;
  if (kit.styled) {
    const papers = [body, root].map((each) => getComputedStyle(each).backgroundColor);
    const paper = kit.paper ? pick(kit.paper) : papers.find((each) => !each.endsWith(", 0)")) ?? "#fff";
    colours = {...colours, paper, ink: getComputedStyle(body).color, dark: parseInt(paper.slice(4)) < 100};
    own += `body{background-color:${paper}} html{font-size:${pick([100, 100, 87.5])}%}`;
    if (chance(0.6)) own += `body,input,select,button,textarea{font-family:"${
      pick(content.fonts)}"!important}`;
  } else {
    own += `html{color-scheme:${colours.dark ? "dark" : "light"}} body{background:${colours.paper};
      color:${colours.ink};font:${Math.round(between(12, 17))}px/${between(1.2, 1.6)} "${
        pick(content.fonts)}"}
      .x-check{margin:${between(0, 8)}px 0}`;
    if (!kit.random && chance(0.5)) own += controls(colours).split("input:is([type=checkbox]")[0]
      .replaceAll(/\binput(?=[,)])/g, "input[data-role=textbox]");
  }
  if (kit.random) {
    own += controls(colours);
    kit.button = ["", "", "outline", "primary", "other"];
    kit.switch = "<label><input class=switch @> $</label>";
  }
  sheet.textContent = own + decor(colours);
  const columns = Math.max(1, Math.round(innerWidth / pick([330, 400, 500, 700, 900, 1400])));
  body.innerHTML = `<div style="display:flex;gap:${between(10, 36)}px;align-items:start">${
    several(columns, columns, () => "<div class=x-column></div>")}</div>`;
  for (const column of document.querySelectorAll(".x-column")) {
    while (column.offsetHeight < innerHeight) column.insertAdjacentHTML("beforeend", part() + part());
  }
  for (const box of document.querySelectorAll("[data-mixed]")) box.indeterminate = true;
  const shown = [...document.querySelectorAll("input,select,textarea,button")].filter(
    (each) => !each.disabled && each.getBoundingClientRect().bottom < innerHeight);
  const focused = pick(shown);
  focused?.focus({preventScroll: true});
  if (chance(0.3)) focused?.select?.();
  return Promise.all([document.fonts.ready, ...[...document.images].map((each) => each.decode().catch(() =>
    0))]);
}

// Some kits draw a disabled control like any other. Its state then teaches nothing.
function looksDisabled(element) {
  const parts = [element, element.closest("label"), element.nextElementSibling].filter(Boolean);
  const look = () => parts.map((each) => getComputedStyle(each)).map(
    (style) => [style.color, style.backgroundColor, style.opacity]).join();
  const before = look();
  element.disabled = false;
  const differs = look() !== before;
  element.disabled = true;
  return differs || (/checkbox|radio/.test(element.type) && getComputedStyle(element).appearance === "auto");
}

function describe(element) {
  const role = element.dataset.role, has = (name) => element.classList.contains(name);
  const control = {role, enabled: !element.disabled && !has("disabled")};
  let {left, top, right, bottom} = element.getBoundingClientRect();
  if (element.getClientRects().length > 1) control.role = "unknown";
  if (element.matches("input,select,textarea,button")) control.focused = element === document.activeElement;
  if (role === "checkbox" || role === "radio") {
    if (!element.indeterminate) control.checked = element.checked;
    else control.mixed = true;
    const style = getComputedStyle(element);
    if (right - left < 9 || style.opacity === "0" || style.clip !== "auto" || left < 0) {
      ({left, top, right, bottom} = element.closest(".x-check").getBoundingClientRect());
      [left, top, right, bottom] = [left - 2, top - 1, Math.min(right, left + 70), Math.min(bottom + 1,
        top + 34)];
      control.loose = true;
    }
  }
  if (role === "textbox") {
    control.masked = element.type === "password" && element.value !== "";
    if (element.type !== "date" || element.value) control.empty = element.value === "";
  }
  if (role === "button") control.checked = has("active");
  if (role === "tab" || role === "menuitem" || role === "item") control.selected = has("active") || role ===
    "item";
  const edge = element.closest(".x-column").getBoundingClientRect().right;
  const limit = Math.min(edge, element.closest(".x-tabs,.x-bar")?.getBoundingClientRect().right ?? edge);
  if (top > innerHeight || left >= limit || right === left) return [];
  if (right > limit + 1) control.role = "unknown";
  if (element.disabled && !looksDisabled(element)) delete control.enabled;
  control.box = [left, top, Math.min(right, limit), bottom].map((side) =>
    Math.round(side * devicePixelRatio));
  return [control];
}

const listControls = () => [...document.querySelectorAll("[data-role]")].flatMap(describe);
