"""A web form of plain widgets, as Chromium draws it. The DOM says where each thing is."""

from dataclasses import dataclass

import cv2
import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image

HTML = """
<style>
  body { font: 16px "Liberation Sans"; margin: {margin}px }
  input, button { font: inherit; padding: 4px 8px }
  input[type=checkbox] { width: 16px; height: 16px }
  table { border-collapse: collapse; margin: 16px 0 }
  td, th { border: 1px solid #999; padding: 6px 16px; text-align: left }
  th { background: #e4e4e4 }
</style>
<p><label>Customer: <input id=customer value="{customer}"></label>
<p><label><input id=urgent type=checkbox {urgent}> <span id=urgent_label>Urgent</span></label>
<table>
  <tr><th id=header>Client<th>Amount<th>Note<th>Action
  <tr><td>Acme<td id=amount>{amount}<td>first<td><button>Edit</button>
  <tr><td id=client>Globex<td>99.50<td id=empty><td><button id=edit>Edit</button>
  <tr><td>Initech<td>310.25<td>last<td><button>Edit</button>
</table>
<p><span id=caption>Total:</span> <span id=total>{total}</span>
<p><button id=save>Save</button>
<p><span style="margin-right: 60px">Billing</span> <button>Change</button>
<p><span style="margin-right: 60px">Shipping</span> <button id=change>Change</button>
<p style="margin: 40px 0 0 440px"><button>Later</button> <button id=later>Later</button>
"""
FIRST = {"margin": "20", "customer": "Zoe Adams", "urgent": "checked", "amount": "120.75", "total": "42"}
SECOND = {"margin": "50", "customer": "Ann Lee", "urgent": "", "amount": "18.00", "total": "57"}
PLACES = """Object.fromEntries([...document.querySelectorAll("[id]")].map(each => {
  const { x, y, width, height } = each.getBoundingClientRect();
  return [each.id, [x, y, width, height].map(Math.round)];
}))"""


@dataclass(frozen=True)
class Form:
    image: Image
    places: dict[str, Rect]  # by id


def render(browser, values):
    """`SECOND` has other values than `FIRST`, and everything has moved."""
    html = HTML
    for name, value in values.items():
        html = html.replace(f"{{{name}}}", value)
    with browser.new_context(viewport={"width": 720, "height": 620}) as context:
        page = context.new_page()
        page.set_content(html)
        image = cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), cv2.IMREAD_COLOR)
        return Form(image, {name: Rect(*rect) for name, rect in page.evaluate(PLACES).items()})
