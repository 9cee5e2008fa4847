"""What changed between two pictures: a pure function of their elements and their windows.
`compare` is the way in. Whoever calls it says which pixels moved by themselves."""

from tercet.perception.changes.comparison import compare
from tercet.perception.changes.scenes import Difference, Scene

__all__ = ["Difference", "Scene", "compare"]
