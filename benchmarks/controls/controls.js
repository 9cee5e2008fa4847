// Lists the controls that lie wholly in view, with their states and labels.
() => {
  const ROLES = {
    "input[type=checkbox]": "checkbox",
    "input[type=radio]": "radio",
    "button, input:is([type=submit], [type=button], [type=reset]), .btn, .button": "button",
    "input:is([type=range], [type=color], [type=file]), select:is([multiple], [size])": "unknown",
    // Scripts build these from several elements, and the DOM does not say which is the control.
    ".select2, .ts-wrapper, .ui.dropdown, [contenteditable], .custom-file": "unknown",
    "select": "combobox",
    "input, textarea": "textbox",
    "[role=tab], .nav-tabs a": "tab",
    "thead th": "header",
  };
  const shown = (element) => {
    const box = element.getBoundingClientRect();
    if (getComputedStyle(element).clip !== "auto") return false;
    return box.width > 6 && box.height > 6 && element.checkVisibility({opacityProperty: true,
      visibilityProperty: true});
  };
  const drawsIndicator = (label) => {
    const style = getComputedStyle(label, "::before");
    return style.content !== "none" && parseFloat(style.height) > 9 && parseFloat(style.height) < 40;
  };
  return [...document.querySelectorAll(Object.keys(ROLES).join())].flatMap((element) => {
    let role = Object.entries(ROLES).find(([selector]) => element.matches(selector))[1], drawn = element;
    const tick = role === "checkbox" || role === "radio";
    const label = [...(element.labels ?? [])].find(shown);
    if (tick && !shown(element)) {
      drawn = element.nextElementSibling ?? label ?? element;
      if (!drawsIndicator(drawn)) [role, drawn] = ["unknown", element.parentElement];
    }
    if (!shown(drawn) || element.parentElement.closest(".select2, .ts-wrapper, .ui.dropdown")) return [];
    let {left, top, right, bottom} = drawn.getBoundingClientRect();
    if (bottom < 0 || top > innerHeight) return [];
    const onTop = (y) => drawn.parentElement.contains(document.elementFromPoint((left + right) / 2, y));
    const covered = !(onTop(top + 2) && onTop(bottom - 2)) && getComputedStyle(drawn).pointerEvents !==
      "none";
    if (top < 0 || left < 0 || bottom > innerHeight || right > innerWidth || covered) role = "unknown";
    if (drawn !== element) left += Math.min(0, parseFloat(getComputedStyle(drawn, "::before").left) || 0);
    const control = {role, box: [left, top, right, bottom].map((side) =>
      Math.round(side * devicePixelRatio))};
    if (role === "unknown") return [control];
    control.enabled = !element.matches(":disabled, .disabled, .disabled *");
    if (tick && !element.indeterminate) control.checked = element.checked;
    const place = label?.getBoundingClientRect();
    if (place && place.top >= 0 && place.bottom <= innerHeight) control.label =
      label.innerText.trim().split("\n")[0];
    return [control];
  });
}
