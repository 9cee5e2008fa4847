// Makes up a style sheet. `decor` styles what few kits have (tabs, menus, tool bars, cards), and `controls`
// is a whole kit. The random choices come from chance.js.

const mix = (one, other, share) => `color-mix(in srgb, ${other} ${Math.round(share * 100)}%, ${one})`;
const picture = (shape) =>
  `url("data:image/svg+xml,${encodeURIComponent(
    `<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'>${shape}</svg>`)}")`;
const stroke = (path, colour, width) =>
  picture(`<path d='${path}' fill='none' stroke='${colour}' stroke-width='${width}'/>`);

function palette(dark) {
  const hue = between(0, 360), tint = pick([0, 0, 0, 8, 15, 30]);
  const level = dark ? between(5, 24) : pick([100, 100, 100, 98, 97, 96, 94, 92, 86]);
  return {
    dark,
    paper: `hsl(${hue} ${tint}% ${level}%)`,
    ink: `hsl(${hue} ${tint}% ${dark ? between(80, 100) : between(0, 26)}%)`,
    accent: `hsl(${pick([between(195, 230), between(0, 360)])} ${between(50, 95)}% ${between(36, 58)}%)`,
  };
}

function decor({paper, ink, accent, dark}) {
  const shade = (share) => mix(paper, ink, share), line = shade(between(0.08, 0.35));
  const round = pick([0, 0, 3, 4, 6, 10]), pad = `${between(3, 11)}px ${between(7, 20)}px`;
  const lit = () => pick([
    `background:${accent};color:#fff`, `background:${shade(between(0.1, 0.2))}`,
    `background:${mix(paper, accent, between(0.2, 0.4))}`]);
  const raised = `border:1px solid ${line};margin-bottom:-1px;border-radius:${round}px ${round}px 0 0`;
  const [tab, current] = pick([
    [`${raised};background:${shade(0.09)}`, `background:${paper};border-bottom-color:${paper}`],
    [`${raised};border-color:transparent`, `background:${paper};border-color:${line} ${line} ${paper}`],
    ["border-bottom:3px solid transparent", `border-color:${accent};color:${pick([accent, ink])}`],
    ["border-bottom:2px solid transparent", `border-color:${pick([accent, ink])};font-weight:bold`],
    [`background:${shade(0.1)};margin-right:1px`, `background:${paper};box-shadow:inset 0 2px ${accent}`],
  ]);
  const bar = pick([shade(0.05), paper, accent, "#23282d"]);
  return `
    .x-column{flex:1;min-width:0;overflow:hidden;padding:4px}
    .x-row{display:flex;align-items:center;gap:${between(4, 20)}px;flex-wrap:wrap}
    .x-row>*{flex:none}
    .x-part{margin:0 0 ${between(3, 16)}px;position:relative}
    .x-card{border:${pick([0, 1, 1, 1])}px solid ${line};border-radius:${round}px;padding:${between(6, 22)}px;
      background:${pick([paper, paper, shade(0.04), dark ? shade(0.07) : "#fff"])};
      box-shadow:${pick(["none", "0 1px 3px #0003"])}}
    .x-heading{padding:${pad};${pick([lit(), `border-bottom:1px solid ${line};font-weight:bold`])}}
    .x-note{padding:${pad};border-radius:${round}px;background:${mix(paper, accent, 0.15)};
      border-left:${pick([0, 4])}px solid ${accent}}
    .x-faint{color:${shade(between(0.45, 0.7))};font-size:${pick([80, 90, 100])}%}
    .x-title{padding:0 0 10px;margin-bottom:12px;border-bottom:${pick([1, 1, 2])}px solid ${line};
      font-size:${between(100, 130)}%;font-weight:${pick([400, 600])}}
    .x-badge{color:#fff;font-size:75%;font-weight:700;padding:1px 5px;border-radius:${pick([3, 4, 12])}px}
    .x-avatar{display:inline-grid;place-items:center;width:32px;height:32px;border-radius:${pick([4, 16])}px}
    .x-side{background:${bar};color:${bar === accent || bar === "#23282d" ? "#fff" : ink};max-width:260px}
    .x-side>*>:is(i,img){margin-right:${between(0, 10)}px;vertical-align:middle}
    .x-side>*{padding:${pad}} .x-side>.active{${lit()}}
    .x-group{display:flex} .x-group>*{border-radius:0!important}
    .x-addon{display:flex;align-items:center;padding:0 10px;border:1px solid ${line};background:${
      shade(0.07)}}
    .x-rule{border-top:1px solid ${line}}
    .x-tabs{display:flex;border-bottom:1px solid ${
      line};white-space:nowrap;overflow:hidden;padding-bottom:1px}
    .x-tabs>*{padding:${pad};${tab}} .x-tabs>.active{${current}}
    .x-bar{display:flex;white-space:nowrap;overflow:hidden;background:${bar};
      color:${bar === accent || bar === "#23282d" ? "#fff" : ink}}
    .x-bar>*{padding:${between(3, 9)}px ${between(7, 12)}px} .x-bar>.active{background:#8886}
    .x-menu{border:1px solid ${line};background:${pick([paper, shade(0.05)])};border-radius:${round}px;
      box-shadow:${pick(["none", "0 3px 9px #0005"])};padding:${between(0, 6)}px 0;white-space:nowrap;
      width:max-content;min-width:${between(90, 240)}px}
    .x-menu>*{padding:${between(2, 8)}px ${between(8, 30)}px;display:flex;gap:30px;
      justify-content:space-between}
    .x-menu>.active{${lit()}}
    .x-menu>.disabled,.x-tabs>.disabled{color:${shade(between(0.3, 0.48))}}
    .x-tool{display:inline-flex;align-items:center;padding:${between(3, 8)}px;border-radius:${round}px;
      border:1px solid ${pick(["transparent", "transparent", line])};line-height:1}
    .x-tool.active{background:${pick([shade(0.2), mix(paper, accent, 0.3)])};border-color:${line}}
    .x-tool.disabled{opacity:${between(0.25, 0.45)};filter:grayscale(1)}
    .x-icon{font:normal ${between(14, 23)}px/1 "Material Design Icons"}
    .x-table{border-collapse:collapse;width:${pick(["100%", "auto"])}}
    .x-table td,.x-table th{padding:${between(1, 10)}px ${between(3, 14)}px;text-align:left;
      ${pick(["border", "border-bottom"])}:1px solid ${line}}
    .x-table th{background:${pick([paper, shade(0.04), shade(0.12)])};font-weight:${pick([400, 600, 700])};
      ${pick(["", "", "text-align:center", `text-transform:uppercase;font-size:80%;color:${shade(0.65)}`])}}
    .x-table tr:nth-child(even){background:${pick([paper, paper, shade(0.04)])}}
    table tr.x-chosen>td{${lit().replace(";", "!important;")}!important}
    .x-sheet{border-collapse:collapse;table-layout:fixed;font-size:13px;width:100%;display:table;margin:0}
    .x-sheet td,.x-sheet th{border:1px solid ${line};padding:0 2px;height:${between(17, 26)}px;
      overflow:hidden;white-space:nowrap;line-height:1}
    .x-sheet th{background:${shade(between(0.03, 0.14))};text-align:center;font-weight:400;color:${ink}}
    .x-sheet th.active{${lit()}}
    .x-field{position:relative;display:inline-block}
    .x-field>.x-icon{position:absolute;top:50%;transform:translateY(-50%);opacity:.7}`;
}

function controls({paper, ink, accent, dark}) {
  const shade = (share) => mix(paper, ink, share), line = shade(between(0.11, 0.55));
  const round = pick([0, 0, 2, 3, 4, 4, 6, 8, 20]), pad = between(2, 11), side = between(4, 14);
  const well = dark ? pick([paper, mix(paper, "#000", 0.3), shade(0.08)]) : pick(["#fff", "#fff", paper]);
  const framed = `border:${pick([1, 1, 1, 1, 2])}px solid ${line};background-color:${well}`;
  const field = pick([
    framed, framed, framed, framed, `${framed};box-shadow:inset 0 1px 2px #0002`,
    `${framed};box-shadow:0 1px 2px #0001`, `${framed};border-bottom-color:${shade(0.6)}`,
    `border:0;background-color:${shade(between(0.06, 0.14))}`,
    `border:0;border-bottom:1px solid ${shade(0.5)};border-radius:0;background-color:${
      pick([paper, shade(0.06)])}`]);
  const faded = `opacity:${between(0.35, 0.62)}`, grey = shade(between(0.3, 0.5));
  const ring = pick([
    `outline:2px solid ${accent};outline-offset:${pick([-2, -1, 1])}px`,
    `outline:0;border-color:${accent};box-shadow:0 0 0 ${between(2, 4)}px ${mix(paper, accent, 0.3)}`,
    `outline:0;border-color:${accent}`]);
  const pale = dark ? "#ddd" : pick(["#333", "#777"]);
  const arrow = pick([
    stroke("M3 6l5 5 5-5", pale, between(1, 2.2)), stroke("M3 6l5 5 5-5", pale, 1.5),
    picture(`<path d='M3 6h10l-5 6z' fill='${pale}'/>`), picture(`<path d='M4 6h8l-4 4z' fill='${pale}'/>`),
    stroke("M5 6l3-3 3 3M5 10l3 3 3-3", pale, 1.5)]);
  const size = Math.round(between(13, 22)), filled = chance(0.55), mark = filled ? "#fff" : pick([accent,
    ink]);
  const on = filled ? `background-color:${accent};border-color:${accent}` : "";
  const tick = pick([
    ...Array(5).fill(stroke(`M3 8l3.3 ${between(3, 4)}L13 4.5`, mark, between(1.4, 3))),
    stroke("M4 4l8 8M12 4l-8 8", mark, 2)]);
  const dot = picture(`<circle cx='8' cy='8' r='${between(2.2, 5.2)}' fill='${mark}'/>`);
  const knob = (colour, radius) => picture(`<circle cx='8' cy='8' r='${radius}' fill='${colour}'/>`);
  const radius = between(5.5, 7.6);
  const track = pick([
    `background-color:${shade(between(0.12, 0.4))};border:0;background-image:${knob("#fff", radius)}`,
    `background-image:${knob(pick(["#888", "#bbb"]), 5.5)}`,
    `background-image:${knob(pick(["#888", "#ccc", "#ddd"]), 5.5)}`,
    `background-color:${pick([shade(0.25), "#c33", "#d66"])};background-image:${
      knob(pick(["#fff", "#611", "#444"]), radius)}`]);
  return `
    input,select,textarea,button{font:inherit;color:${ink};box-sizing:border-box}
    input,select,textarea{border-radius:${round}px;padding:${pad}px ${side}px;${field}}
    textarea{border-radius:${Math.min(round, 8)}px}
    ::placeholder{color:${shade(between(0.3, 0.6))}}
    select{${chance(0.8) ? `appearance:none;padding-right:30px;background-image:${arrow};
      background-repeat:no-repeat;background-size:${between(11, 18)}px;
      background-position:right ${between(4, 12)}px center` : ""}}
    :is(input,select,textarea,button):focus{${ring}}
    :is(input,select,textarea):disabled{${pick([
      faded, `color:${grey};background-color:${shade(0.07)}`, `${faded};background-color:${shade(0.1)}`,
      `color:${shade(0.55)};background-color:${shade(0.09)}`])}}
    button{border-radius:${round}px;padding:${pad}px ${between(8, 24)}px;font-weight:${pick([400, 500, 700])};
      text-transform:${pick(["none", "none", "none", "uppercase"])};
      border:1px solid ${pick([line, line, "transparent"])};
      background:${pick([shade(between(0.07, 0.16)), `linear-gradient(${shade(0.02)},${shade(0.13)})`])}}
    button.outline{background:${pick([paper, well])};border-color:${pick([line, accent])};
      color:${pick([ink, accent])}}
    button.primary{background:${accent};color:#fff;border-color:transparent}
    button.other{background:hsl(${between(0, 360)} 60% 42%);color:#fff;border-color:transparent}
    button:hover{filter:brightness(${pick([0.92, 1.08])})}
    button:disabled{${pick([faded, faded, `color:${grey}!important;background:${shade(0.08)}!important`])}}
    input:is([type=checkbox],[type=radio]){appearance:none;width:${size}px;height:${size}px;padding:0;
      margin:0 ${between(0, 8)}px 0 0;vertical-align:middle;border-radius:${pick([0, 2, 3, 4, 5])}px;
      border:${pick([1, 1, 1, 2])}px solid ${shade(between(0.15, 0.7))};background:${well} center no-repeat}
    input[type=radio]{border-radius:50%!important}
    input[type=checkbox]:checked{${on};background-image:${tick}}
    input[type=radio]:checked{${on};background-image:${dot}}
    input[type=checkbox]:indeterminate{${on};background-image:${stroke("M4 8h8", mark, 2)}}
    input[type=checkbox].switch{width:${size * between(1.7, 2.4)}px;border-radius:20px;
      background-position:left;background-size:contain;${track}}
    input[type=checkbox].switch:checked{background-color:${accent};background-position:right;
      background-image:${knob("#fff", radius)}}
    input:is([type=checkbox],[type=radio]):disabled{opacity:1;filter:${pick(["none", "grayscale(1)"])}}
    ${pick(["label:has(&)", "label:has(&)", "label:has(&)", "&"]).replace("&",
      "input:is([type=checkbox],[type=radio]):disabled")}{${faded}}
    td>input:disabled{opacity:.45!important}
    a{color:${mix(accent, ink, 0.2)};text-decoration:${pick(["none", "underline"])}}`;
}
