"""The ratios against other tools, as bars on a logarithmic scale."""

import math
from html import escape

from benchmarks.performance.rows import Faster, Row

LEFT, DECADE, LINE, TOP = 470, 76, 24, 50  # pixels


def chart(rows: list[Row]) -> str:
    rows = [row for row in rows if isinstance(row, Faster) and row.unit == "ms"]
    decades = math.ceil(math.log10(max(row.ratio for row in rows)))
    width, height = LEFT + DECADE * decades + 70, TOP + LINE * len(rows) + 26
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        'font-family="sans-serif" font-size="13" fill="#1c2128">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        '<text x="12" y="26" font-size="16" font-weight="bold">Times faster, by the medians</text>',
    ]
    for power in range(decades + 1):
        x = LEFT + DECADE * power
        parts.append(f'<path d="M{x} {TOP - 6}V{height - 24}" stroke="#d5d9e0"/>')
        parts.append(f'<text x="{x}" y="{height - 8}" text-anchor="middle">{10**power:,}</text>')
    for number, row in enumerate(rows):
        y, length = TOP + LINE * number, max(1, round(DECADE * math.log10(row.ratio)))
        label = escape(f"{row.work}: {row.beside}".replace("`", ""))
        parts.append(f'<text x="{LEFT - 8}" y="{y + 12}" text-anchor="end">{label}</text>')
        parts.append(f'<rect x="{LEFT}" y="{y}" width="{length}" height="16" fill="#2757d6"/>')
        parts.append(f'<text x="{LEFT + length + 6}" y="{y + 12}">{row.ratio:,.{row.ratio < 100:d}f}</text>')
    return "\n".join([*parts, "</svg>\n"])
