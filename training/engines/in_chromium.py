"""Draws the sheets of job.json in Chromium, and writes where each character lies to places.json."""

import json
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

DRAW = """lines => {
  document.body.replaceChildren();
  document.body.style.margin = 0;
  const cells = lines.map(({text, cell: [x, y, width, height], pen, light, family, weight, italic, size}) => {
    const cell = document.createElement("div");
    cell.style.cssText = `position: absolute; contain: strict; white-space: pre; line-height: 0;
      left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px;
      color: ${light ? "#fff" : "#000"}; background: ${light ? "#000" : "#fff"};
      font-family: "${family}"; font-weight: ${weight}; font-size: ${size}px;
      font-style: ${italic ? "italic" : "normal"}`;
    // An empty inline block stands on the baseline, so its size places the pen.
    const strut = document.createElement("span");
    strut.style.cssText = `display: inline-block; width: ${pen[0] - x}px; height: ${pen[1] - y}px`;
    cell.append(strut, text);
    return document.body.appendChild(cell);
  });
  const range = new Range();
  return cells.map(({lastChild: node}) => Array.from({length: node.length}, (_, index) => {
    range.setStart(node, index);
    range.setEnd(node, index + 1);
    const box = range.getBoundingClientRect();
    return [box.left, box.right];
  }));
}"""

job, places = json.loads(Path("job.json").read_text()), []
with sync_playwright() as playwright:
    hinting = f"--font-render-hinting={job['hintstyle'].removeprefix('hint')}"
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[hinting])
    page = browser.new_page(viewport=dict(zip(("width", "height"), job["size"], strict=True)))
    for index, sheet in enumerate(job["sheets"]):
        script = f"text => JSON.stringify(({DRAW})(JSON.parse(text)))"  # far quicker than passing objects
        places.append(json.loads(page.evaluate(script, json.dumps(sheet))))
        page.screenshot(path=f"{index}.png", timeout=300_000)
Path("places.json").write_text(json.dumps(places))
