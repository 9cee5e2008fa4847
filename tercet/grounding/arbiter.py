"""Picks a route by how often each has been confirmed in this kind of scene."""

import hashlib
import json
import math
import os
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from tercet.core.errors import TercetError
from tercet.core.files import read_text
from tercet.core.frame import Frame
from tercet.core.geometry import Point
from tercet.core.recent import Recent
from tercet.core.writing import write_file

FORMAT, VERSION = "tercet-arbiter", 1

SIGNATURE = (8, 6)  # cells across and down, each one mean brightness
SAME_SCENE = 7.0  # levels of 255, on average: typing stays within it, a dialog or another page does not
MAX_SCENES = 256

WEIGHT = 0.4  # of the newest outcome in a route's rate, so that one failure is enough to try another
HEALING = 0.06  # of an unused route's shortfall for each action, so that it gets a new trial after about 16
MARGIN = 0.15  # by which a cheaper route may trail the best and still be picked

SUPPRESSED_FOR = 30.0  # seconds
SUPPRESSED_WITHIN = 4  # pixels


class Arbiter:
    """Its statistics can be kept between runs: `attach(arbiter=Arbiter.load(path))`, then `save(path)`."""

    def __init__(self) -> None:
        self._rates: Recent[str, dict[str, float]] = Recent(2 * MAX_SCENES)
        self._signatures: Recent[str, bytes] = Recent(MAX_SCENES)
        self.suppressed: deque[tuple[str, Point, float]] = deque(maxlen=64)

    def scene_of(self, frame: Frame | None) -> str:
        """The name of the frame's class of scene; a new one if it looks like none before."""
        if frame is None:
            return "none"
        stride = max(1, min(frame.size) // 96)
        grey = cv2.cvtColor(frame.image[::stride, ::stride], cv2.COLOR_BGRA2GRAY)
        signature = cv2.resize(grey, SIGNATURE, interpolation=cv2.INTER_AREA).ravel()
        if self._signatures:
            known = np.frombuffer(b"".join(self._signatures.values()), np.uint8).reshape(-1, signature.size)
            distances = np.abs(known.astype(np.int16) - signature).mean(axis=1)
            if distances.min() <= SAME_SCENE:
                return list(self._signatures)[int(distances.argmin())]
        name = f"scene-{hashlib.sha256(signature.tobytes()).hexdigest()[:6]}"
        self._signatures[name] = signature.tobytes()
        return name

    def order(self, scene: str, routes: Sequence[str]) -> list[str]:
        """`routes`, given cheapest first, in the order in which to try them."""
        known = self._rates.get(scene) or {}
        rate = {route: known.get(route, 1.0) for route in routes}
        good_enough = max(rate.values()) - MARGIN
        return sorted(routes, key=lambda route: -min(rate[route], good_enough))

    def record(self, scene: str, route: str, confirmed: bool) -> None:
        """For an action confirmed, or refuted by its grounding. No other outcome speaks of a route."""
        rates = self._rates[scene] = self._rates.get(scene) or {}
        used = rates.get(route, 1.0)
        rates.update({other: rate + HEALING * (1 - rate) for other, rate in rates.items()})
        rates[route] = used + WEIGHT * (confirmed - used)

    def suppress(self, scene: str, point: Point, now: float) -> None:
        self.suppressed.append((scene, point, now + SUPPRESSED_FOR))

    def is_suppressed(self, scene: str, point: Point, now: float) -> bool:
        return any(
            scene == where and now < until and math.dist(point, refuted) <= SUPPRESSED_WITHIN
            for where, refuted, until in self.suppressed
        )

    def state(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "signatures": {name: signature.hex() for name, signature in self._signatures.items()},
            "rates": {scene: dict(rates) for scene, rates in self._rates.items()},
        }

    @classmethod
    def from_state(cls, state: Any, name: str = "the arbiter's state") -> "Arbiter":
        arbiter = cls()
        try:
            if state["format"] != FORMAT or state["version"] > VERSION:
                raise TercetError(f"{name}: this Tercet reads {FORMAT} files up to version {VERSION}")
            for scene, signature in state["signatures"].items():
                arbiter._signatures[scene] = (
                    np.frombuffer(bytes.fromhex(signature), np.uint8).reshape(SIGNATURE).tobytes()
                )
            for scene, rates in state["rates"].items():
                arbiter._rates[scene] = {
                    route: min(1.0, max(0.0, float(rate))) for route, rate in rates.items()
                }
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise TercetError(f"{name}: not a file that Arbiter.save wrote ({error!r})") from None
        return arbiter

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Arbiter":
        """The statistics in a file, or none yet if it does not exist."""
        if not Path(path).exists():
            return cls()
        try:
            return cls.from_state(json.loads(read_text(Path(path))), str(path))
        except (json.JSONDecodeError, RecursionError) as error:
            raise TercetError(f"{path}: not a file that Arbiter.save wrote ({error})") from None

    def save(self, path: str | os.PathLike[str]) -> None:
        write_file(Path(path), json.dumps(self.state(), indent=1).encode() + b"\n")
