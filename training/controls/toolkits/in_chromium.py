"""Web pages: the browser's own controls, third-party CSS kits, and made-up style sheets."""

import base64
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from training.controls.toolkits.content import COMMON, FONTS, SIZE, coloured_icons, job, save_labels
from training.controls.toolkits.kits import KITS

ORIGIN = "http://kit.test"  # never looked up: every request is answered from node_modules
WIDE = (1600, 512)  # pixels of a page whose fields are wider than the detector sees
PAGES_PER_LOAD = 5  # parsing a kit costs more than drawing a page
SCRIPTS = ("chance.js", "styles.js", "page.js")


def main():
    folder, assets, rng, count = job()
    modules, icons = assets / "node_modules", coloured_icons(assets)
    script = "\n".join((Path(__file__).parent / name).read_text(encoding="utf-8") for name in SCRIPTS)

    def serve(route):
        path = modules / route.request.url.removeprefix(f"{ORIGIN}/").split("?")[0]
        route.fulfill(path=path) if path.is_file() else route.abort()

    with sync_playwright() as driver:
        options = ["--disable-gpu", rng.choice(["--enable-lcd-text", "--disable-lcd-text"])]
        page = driver.chromium.launch(executable_path=shutil.which("chromium"), args=options).new_page()
        page.route("**/*", serve)
        tools = page.context.new_cdp_session(page)
        for first in range(0, count, PAGES_PER_LOAD):
            [(pattern, _, markup)] = rng.choices(KITS, [share for _, share, _ in KITS])
            sheet = pattern and rng.choice(sorted(modules.glob(pattern))).relative_to(modules)
            link = sheet and f"<link rel=stylesheet href='{ORIGIN}/{sheet}'>"
            page.goto("about:blank")
            page.set_content(f"<!doctype html>{link}<style id=own></style><script>{script}</script><body>")
            pictures = [base64.b64encode(Path(path).read_bytes()).decode() for path in rng.sample(icons, 30)]
            content = {"words": rng.sample(rng.WORDS, 500), "common": COMMON, "fonts": FONTS}
            content["icons"] = [f"data:image/png;base64,{picture}" for picture in pictures]
            page.evaluate("(given) => { content = given }", content)
            for number in range(first, first + PAGES_PER_LOAD):
                scale = rng.choice([1, 1, 1, 1, 1, 1.25, 1.25, 1.25, 1.5, 1.5, 2 if rng.chance(0.5) else 1])
                width, height = (round(side / scale) for side in rng.choice([SIZE, WIDE]))
                metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
                tools.send("Emulation.setDeviceMetricsOverride", metrics)
                given = [rng.getrandbits(32), markup | {"styled": bool(sheet)}]
                page.evaluate("async (given) => { await fill(...given) }", given)
                page.mouse.move(rng.randrange(width), rng.randrange(height))
                shot = tools.send("Page.captureScreenshot", {"optimizeForSpeed": True})
                (folder / f"{number}.png").write_bytes(base64.b64decode(shot["data"]))
                save_labels(folder / str(number), page.evaluate("listControls()"))


main()
