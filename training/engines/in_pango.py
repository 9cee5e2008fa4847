"""Draws the sheets of job.json with Pango, as GTK does, and writes each character's place to places.json."""

import json
from pathlib import Path

import cairo
import gi

gi.require_versions({"Pango": "1.0", "PangoCairo": "1.0"})
from gi.repository import Pango, PangoCairo  # noqa: E402

job, places = json.loads(Path("job.json").read_text()), []
options = cairo.FontOptions()
options.set_antialias(cairo.ANTIALIAS_SUBPIXEL if job["rgba"] == "rgb" else cairo.ANTIALIAS_GRAY)
options.set_hint_style(getattr(cairo, "HINT_STYLE_" + job["hintstyle"].removeprefix("hint").upper()))
for index, sheet in enumerate(job["sheets"]):
    surface = cairo.ImageSurface(cairo.FORMAT_RGB24, *job["size"])
    context = cairo.Context(surface)
    context.set_font_options(options)
    layout = PangoCairo.create_layout(context)
    places.append([])
    for line in sheet:
        font, (x, y), text = Pango.FontDescription(), line["pen"], line["text"]
        font.set_family(line["family"])
        font.set_weight(Pango.Weight(min(900, max(100, round(line["weight"], -2)))))
        font.set_style(Pango.Style.ITALIC if line["italic"] else Pango.Style.NORMAL)
        font.set_absolute_size(line["size"] * Pango.SCALE)
        layout.set_font_description(font)
        layout.set_text(text, -1)
        context.set_source_rgb(*[not line["light"]] * 3)
        context.rectangle(*line["cell"])
        context.fill()
        context.set_source_rgb(*[line["light"]] * 3)
        context.move_to(x, y - layout.get_baseline() // Pango.SCALE)
        PangoCairo.show_layout(context, layout)
        boxes = [layout.index_to_pos(len(text[:place].encode())) for place in range(len(text))]
        places[-1].append([(x + box.x / Pango.SCALE, x + (box.x + box.width) / Pango.SCALE) for box in boxes])
    surface.write_to_png(f"{index}.png")
Path("places.json").write_text(json.dumps(places))
