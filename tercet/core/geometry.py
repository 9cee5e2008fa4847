"""Points, rectangles and the one transform that every change of coordinates goes through."""

from dataclasses import dataclass
from typing import NamedTuple


class Point(NamedTuple):
    x: int
    y: int

    def __str__(self) -> str:
        return f"[{self.x}, {self.y}]"


class Size(NamedTuple):
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def __str__(self) -> str:
        return f"[{self.x}, {self.y}, {self.width}, {self.height}]"

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def centre(self) -> Point:
        return Point(self.x + self.width // 2, self.y + self.height // 2)

    @property
    def slices(self) -> tuple[slice, slice]:
        """For indexing an image: `image[rect.slices]`."""
        return slice(self.y, self.bottom), slice(self.x, self.right)

    def contains(self, point: Point) -> bool:
        return self.x <= point.x < self.right and self.y <= point.y < self.bottom

    def encloses(self, other: "Rect") -> bool:
        return (
            self.x <= other.x
            and self.y <= other.y
            and other.right <= self.right
            and other.bottom <= self.bottom
        )

    def overlap(self, other: "Rect") -> "Rect | None":
        (x0, y0, w0, h0), (x1, y1, w1, h1) = self, other  # plain numbers: a tick asks this many times
        if x0 + w0 <= x1 or x1 + w1 <= x0 or y0 + h0 <= y1 or y1 + h1 <= y0:
            return None
        x, y = x0 if x0 > x1 else x1, y0 if y0 > y1 else y1
        width, height = min(x0 + w0, x1 + w1) - x, min(y0 + h0, y1 + h1) - y
        return Rect(x, y, width, height) if width > 0 and height > 0 else None

    def union(self, other: "Rect") -> "Rect":
        x, y = min(self.x, other.x), min(self.y, other.y)
        return Rect(x, y, max(self.right, other.right) - x, max(self.bottom, other.bottom) - y)

    def grown(self, margin: int) -> "Rect":
        return Rect(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)

    def moved(self, dx: int, dy: int) -> "Rect":
        return Rect(self.x + dx, self.y + dy, self.width, self.height)


@dataclass(frozen=True, slots=True)
class Transform:
    """A scale, then a shift: declared size to frame, a zoomed crop to frame, or frame to the Hands' space."""

    scale_x: float = 1.0
    scale_y: float = 1.0
    dx: float = 0.0
    dy: float = 0.0

    @staticmethod
    def between(source: Rect, target: Rect) -> "Transform":
        """The transform that lays `source` over `target`."""
        scale_x, scale_y = target.width / source.width, target.height / source.height
        return Transform(scale_x, scale_y, target.x - source.x * scale_x, target.y - source.y * scale_y)

    def point(self, point: Point) -> Point:
        """Maps a pixel by its centre, so that scaling neither way leans toward the top left."""
        return Point(
            int(((point.x + 0.5) * self.scale_x + self.dx) // 1),
            int(((point.y + 0.5) * self.scale_y + self.dy) // 1),
        )

    def rect(self, rect: Rect) -> Rect:
        """Maps the edges, so that rectangles which touch still touch."""
        x, y = round(rect.x * self.scale_x + self.dx), round(rect.y * self.scale_y + self.dy)
        right = round(rect.right * self.scale_x + self.dx)
        bottom = round(rect.bottom * self.scale_y + self.dy)
        return Rect(x, y, max(1, right - x), max(1, bottom - y))

    def then(self, other: "Transform") -> "Transform":
        return Transform(
            self.scale_x * other.scale_x,
            self.scale_y * other.scale_y,
            self.dx * other.scale_x + other.dx,
            self.dy * other.scale_y + other.dy,
        )

    def inverse(self) -> "Transform":
        return Transform(1 / self.scale_x, 1 / self.scale_y, -self.dx / self.scale_x, -self.dy / self.scale_y)


IDENTITY = Transform()
